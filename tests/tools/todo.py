"""A CLI that keeps every AXI principle, or breaks those named in FAULTS (separated by spaces)."""

import json
import os
import sys
from pathlib import Path

FAULTS = os.environ.get("FAULTS", "").split()
words = sys.argv[1:]
if "CALLS" in os.environ and "close" in words and "--help" not in words:
    with open(os.environ["CALLS"], "a") as log:
        print(*words, file=log)

VERBS = [*"list view count find stat info diff log top tree".split()]
TREE = {
    noun: dict.fromkeys(VERBS[: 2 if "variant-flat-when-small" in FAULTS else 9]) for noun in ("task", "note", "tag")
}
TREE["task"] |= {"close": None}
TREE["hooks"] = None
if "variant-same-verbs" in FAULTS:
    TREE["tag"] = {"ls": None, **dict.fromkeys(VERBS[1:9])}
if "variant-third-level" in FAULTS:
    TREE["tag"]["colour"] = {"list": None}
if "variant-depth" in FAULTS:
    TREE["tag"]["colour"] = {"shade": {"view": None}}
if "variant-no-whole-surface" in FAULTS:
    TREE = {**dict.fromkeys(f"word{number}" for number in range(40)), "task": {"list": None}}


def either(fault, good, bad):
    return bad if fault in FAULTS else good


def finish(*lines, status=0):
    print(*lines, sep="\n", file=either("errors-on-stdout", sys.stdout, sys.stderr) if status else sys.stdout)
    sys.exit(status)


def hints(*lines):
    return "\n  ".join([f"help[{len(lines)}]:", *(f"Run `todo {line}`" for line in lines)])


node, path = TREE, []
while node and words[len(path) :] and words[len(path)] in node:
    path.append(words[len(path)])
    node = node[path[-1]]
rest = words[len(path) :]
flags = ["--limit", either("fields-option", "--fields", "--sort"), "--full", "--none"] if path else ["--version"]
page = [
    f"usage: todo {' '.join(path)} [flags]",
    *([f"commands[{len(node)}]:", "  " + ", ".join(node) + ","] if node else []),
]
page += ["flags:", "  " + ", ".join(flags), *either("flags-and-examples", ["examples:", "  todo task list"], [])]
unknown = [word for word in rest if word.startswith("-") and word not in flags]

if (
    "--help" in rest
    or (not words and "content-first" in FAULTS)
    or (words == ["task"] and "variant-bare-group" in FAULTS)
):
    finish(*page)
if words in (["--version"], ["-V"], ["-v"]):
    finish(either("bare-version", "1.2.3", "todo, version 1.2.3"))
if unknown:
    advice = either("more-than-see-help", f"Valid flags: {', '.join(flags)}", "See --help")
    finish(f"error: unknown flag {unknown[0]}", f"help: {advice}", status=either("unknown-flag", 2, 1))
if node and rest:
    finish(
        either("unknown-command", f"error: unknown command {rest[0]}\nhelp: Try {', '.join(node)}", "error: no"),
        status=2,
    )
if not words:
    finish(*either("home-identity", ["bin: todo", "description: Keeps tasks"], []), "open: 2", hints("task list"))
if words == ["task"]:
    finish("open: 2", "verbs: " + " ".join(node))
if words == ["hooks", "session"]:
    finish("open: 2" + either("small-hook", "", " word" * 900))
if path in (["hooks"], ["task", "close"]):
    marker = Path("done-" + path[-1])
    again = marker.exists() and either("hook-installs-twice" if path == ["hooks"] else "repeat-exits-0", False, True)
    marker.touch()
    finish("error: already done" if again else "ok: done", status=int(again))
if rest == ["--none"]:
    finish(either("says-zero", "tasks: 0 open tasks", "[]"))
if path == ["task", "list"]:
    title = either("no-long-text-in-lists", "Fix it", "word " * 60 + "end")
    rows = [
        {"id": number, "title": title} | either("few-fields", {}, dict.fromkeys("abc", 1)) for number in range(1, 10)
    ]
    if "efficient-format" in FAULTS:
        finish(json.dumps({"count": 9, "tasks": rows}, indent=2))
    finish(
        *either("states-total", ["count: 9 of 40 total"], []),
        f"tasks[{either('true-lengths', 9, 12)}]{{{','.join(rows[0])}}}:",
        *("  " + ",".join(map(str, row.values())) for row in rows),
        hints(
            either("hints-exist", "task view ", "task open ") + either("hint-placeholders", "<id>", "777"),
            *either("reveals-cut-list", ["task list --limit 40"], []),
        ),
    )
if rest == ["404"]:
    if "no-stack-trace" in FAULTS:
        raise KeyError(404)
    finish(either("no-prompt", "error: no task 404", "Make it? [y/N]"), status=either("error-exits-1", 1, 0))
body = "word " * 400
if "cuts-long-text" in FAULTS or (rest[-1:] == ["--full"] and "full-returns-all" not in FAULTS):
    finish("id: 404", f"body: {body}")
steps = [
    *either("full-hint", ["task view 1 --full"], []),
    either("hints-succeed", "task list", "task view 404"),
    "task close 1",
]
finish("id: 404", f"body: {body[:600]}... (truncated, 2000 chars total)", hints(*steps))
