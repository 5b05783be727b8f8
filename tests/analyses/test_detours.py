"""Which calls are avoidable, and to which command a poll's output is credited."""

import json
from typing import NamedTuple

import pytest

import axibench
from axibench.analyses import cost
from axibench.analyses.session.detours import detours
from axibench.analyses.session.hints import hint_blocks
from axibench.model.findings.session import Detour
from axibench.model.session import Request, Voice
from axibench.readers.transcripts.context import Context
from axibench.readers.transcripts.log import read_log
from tests.logs import assistant, bash, claude_log, codex, lines, result
from tests.support import CORPUS, by, needs_shared

PROMPT, COMPACTION = "the user speaks", "a compaction"


class Step(NamedTuple):
    tool: str
    arguments: object
    output: str
    failed: bool = False


def sh(line, output="text", failed=False):
    return Step("Bash", {"command": line}, output, failed)


def tool(name, output="text", **arguments):
    return Step(name, arguments, output)


def session_of(steps):
    context = Context()
    for index, step in enumerate(steps):
        if step == PROMPT:
            context.passage(Voice.PROMPT, "go on")
        elif step == COMPACTION:
            context.epoch += 1
        else:
            context.call(str(index), step.tool, step.arguments, len(context.requests))
            context.requests.append(Request(str(index), epoch=context.epoch))
            context.result(str(index), step.output, failed=step.failed)
    return context.session("s", "Some")


READ = tool("Read", file_path="a.py")
SAVED = "<persisted-output>\nOutput too large (90KB). Full output saved to: /t/r.txt\n"


@pytest.mark.parametrize(
    "read",
    [
        READ,
        tool("read_file", path="a.py"),
        tool("str_replace_editor", command="view", path="a.py"),
        tool("mcp__files__read_text_file", path="a.py"),
        sh("cat a.py"),
        sh("sed -n '1,40p' a.py 2>&1"),
        sh("git -C sub status"),
    ],
)
def test_a_re_read_by_any_tool_is_a_repeat(read):
    between = [sh("rg 'a > b' . | head"), tool("TodoWrite", todos=[]), tool("Grep", pattern="x"), sh("gh pr view 1")]
    assert list(detours(session_of([read, *between, read]))) == [None, None, None, None, None, Detour.REPEAT]


@pytest.mark.parametrize(
    "between",
    [
        PROMPT,
        COMPACTION,
        tool("Edit", file_path="a.py"),
        tool("Agent", prompt="fix it"),
        tool("mcp__db__get_or_create", id="1"),
        *map(sh, ["sed -i s/a/b/ a.py", "echo x >> a.py", "cat b | tee a.py", "git checkout .", "make", "cd b && ls"]),
    ],
)
def test_no_repeat_once_something_could_have_changed(between):
    assert not any(detours(session_of([sh("git status"), between, sh("git status")])))


FILE_READS = [
    tool("Read", file_path="/src/a.py"),
    tool("str_replace_editor", command="view", path="a.py"),
    tool("mcp__files__read_text_file", path="a.py"),
    sh("head -n 40 src/a.py"),
    sh("nl -ba a.py | sed -n '1,40p'"),
]


@pytest.mark.parametrize("read", FILE_READS)
def test_a_file_read_again_is_a_repeat_whatever_else_ran(read):
    between = [sh("make -j 40"), tool("Edit", file_path="data.py"), sh("git commit -m x")]
    steps = [tool("Edit", file_path="a.py"), read, *between, read]
    assert list(detours(session_of(steps))) == [None] * 5 + [Detour.REPEAT]


@pytest.mark.parametrize("read", FILE_READS)
@pytest.mark.parametrize(
    "between",
    [
        PROMPT,
        COMPACTION,
        tool("Edit", file_path="/src/a.py"),
        tool("apply_patch", input="*** Update File: src/a.py\n-a\n+b"),
        sh("ruff format ./a.py"),
    ],
)
def test_a_file_may_be_read_again_after_its_edit(read, between):
    assert not any(detours(session_of([read, between, read])))


@pytest.mark.parametrize("line", ["rg old a.py", "cat *.py", "cat $file"])
def test_a_search_or_a_read_of_unknown_files_may_check_an_edit(line):
    assert not any(detours(session_of([sh(line), tool("Edit", file_path="b.py"), sh(line)])))


def test_the_same_name_in_another_folder_is_another_file():
    assert not any(detours(session_of([sh("cat a.py"), sh("cd b && git pull"), sh("cat a.py")])))


@pytest.mark.parametrize(
    ("first", "between", "second", "kind"),
    [
        ("Timeout after 30.001s", "t report", "Timeout after 30s", Detour.POLL),
        ("1 of 3 ready\ntimed out", "t report", "2 of 3 ready\ntimed out", None),
        ("condition met", "t report", "condition met", None),
        ("timed out", "t restart", "timed out", None),
    ],
)
def test_a_wait_that_times_out_as_before_is_an_empty_poll(first, between, second, kind):
    steps = [sh("t job await-event", first), sh(between), sh("t job await-event", second)]
    assert list(detours(session_of(steps))) == [None, None, kind]


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        (READ, READ._replace(output="File unchanged since last read."), Detour.REPEAT),
        (READ, READ._replace(output="other"), None),
        (sh("cd a && git status"), sh("cd b && git status"), None),
        (tool("mcp__web__click", ref="next"), tool("mcp__web__click", ref="next"), None),
        (sh("t get 1", "timed out", True), sh("t get 1", "timed out", True), None),
        (sh("sleep 20; gh pr checks", "pending"), sh("sleep 60; gh pr checks", "pending"), Detour.POLL),
        (sh("sleep 20; gh pr checks", "pending"), sh("sleep 60; gh pr checks", "pass"), None),
        (sh("t view 1", "a... (truncated, 900 chars)"), sh("t view 1 --raw"), Detour.REFETCH),
        (sh("t view 1", "a... (truncated, use --full)"), sh("t view 1 --comments"), None),
        (sh("t view 1", "Packets are truncated at times"), sh("t view 1 --comments"), None),
        (sh("sed -n 1,9p a.md", "it prints (truncated)"), sh("sed -n 9,20p a.md"), None),
        (sh("sed -n 1,900p a.md", "a\n... [80 lines truncated] ...\nb"), sh("sed -n 9,90p a.md"), Detour.REFETCH),
        (sh("sed -n 1,900p a.md", "a\n... [80 lines truncated] ...\nb"), sh("sed -n 9,90p b.md"), None),
        (sh("t dump", SAVED), tool("Read", file_path="/t/r.txt"), Detour.REFETCH),
        (sh("t list --offset 20"), sh("t list --offset 40"), Detour.PAGING),
        (sh("gh api 'x?per_page=9'", '[{"id": 1}]'), sh("gh api 'x?per_page=9&page=2'"), Detour.PAGING),
        (sh("t list", "next: Y3Vy"), sh("t list --after Y3Vy"), Detour.PAGING),
        (tool("mcp__t__list", page=1, q="a"), tool("mcp__t__list", page=2, q="a"), Detour.PAGING),
        (sh("t list --page 2"), sh("t list --page 1"), None),
        (sh("t list a"), sh("t list b --page 2"), None),
        (sh("git log", "2026-02-05 a"), sh("git log --after=2026-02-05"), None),
        (sh("t list --state open", "[]"), sh("t list --state all"), Detour.PROBE),
        (sh("t search a", "[]"), sh("t search b"), None),
        (sh("git diff", ""), sh("git diff --cached"), None),
        (sh("t ls -x", "flag provided but not defined: -x", True), sh("t ls"), Detour.RETRY),
        (sh("go build", "a.go:3:1: missing argument in call", True), sh("go vet"), None),
        (READ, sh("t -h", "Usage: t"), Detour.HELP),
        (READ, sh("sensors -h", "41 C"), None),
        (READ, sh("rg -- --help docs"), None),
        (READ, sh("make && t --help"), None),
    ],
)
def test_the_second_of_two_calls(first, second, kind):
    assert list(detours(session_of([first, second]))) == [None, kind]


@pytest.mark.parametrize(
    "steps",
    [
        [sh("mkdir help", ""), sh("cd help", "")],
        [sh("./tool --help > docs/cli.txt", "")],
        [tool("Edit", "ok", file_path="/p/cli.py", old_string="a"), sh("python cli.py --help", "usage: cli.py")],
        [sh("curl -X POST localhost/counter", "ok")] * 2,
        [sh("curl -d n=1 localhost/counter", "ok")] * 2,
        [sh("git push --foo", "error: unknown option `foo'", failed=True), sh("git status")],
        [sh("trim --offset 10 a.mp4", "ok"), sh("trim --offset 20 a.mp4", "done")],
    ],
)
def test_work_that_only_looks_avoidable(steps):
    assert not any(detours(session_of(steps)))


def test_a_file_gives_no_hints():
    block = "help[1]:\n  Run `t view <id>`"
    session = session_of([sh("t list", block), sh("cat a.toon", block), READ._replace(output=block)])
    assert [bool(hint_blocks(call)) for call in session.calls] == [True, False, False]


def claude_rows(index, step):
    use = {"type": "tool_use", "id": f"t{index}", "name": step.tool, "input": step.arguments}
    return [assistant(f"m{index}", [use]), result(f"t{index}", step.output)]


def copilot_rows(index, step):
    request = {"toolCallId": f"t{index}", "name": step.tool, "arguments": step.arguments}
    done = {"toolCallId": f"t{index}", "result": {"content": step.output}}
    return [
        {"type": "assistant.message", "parentId": None, "data": {"messageId": f"m{index}", "toolRequests": [request]}},
        {"type": "tool.execution_complete", "parentId": None, "data": done},
    ]


def codex_rows(index, step):
    id, arguments = f"t{index}", json.dumps(step.arguments)
    return [
        codex("response_item", type="function_call", call_id=id, name=step.tool, arguments=arguments),
        codex("response_item", type="function_call_output", call_id=id, output=step.output),
    ]


STARTED = sh("cargo test", "Command running in background with ID: b1. Output is being written to: /t/b1.output")
TASK = "<retrieval_status>not_ready</retrieval_status>\n\n<status>running</status>\n\n<output>\n1 ok\n</output>"
SHELL = "<status>running</status>\n\n{}<timestamp>2026-01-01T00:00:00Z</timestamp>"
STILL = "<command with shellId: 3 is still running after 30 seconds. Use read_bash to wait.>"
RUNS = "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n"
POLLS = {
    "TaskOutput": (
        claude_rows,
        [STARTED, *[tool("TaskOutput", TASK, task_id="b1")] * 2, tool("Read", "2 ok", file_path="/t/b1.output")],
    ),
    "BashOutput": (
        claude_rows,
        [
            STARTED,
            tool("BashOutput", SHELL.format("<stdout>\n1 ok\n</stdout>\n\n"), bash_id="b1"),
            tool("BashOutput", SHELL.format(""), bash_id="b1"),
            tool("BashOutput", "<status>completed</status>", bash_id="b1"),
        ],
    ),
    "read_bash": (
        copilot_rows,
        [
            tool("bash", STILL, command="cargo test"),
            tool("read_bash", f"1 ok\n{STILL}", shellId="3"),
            tool("read_bash", STILL, shellId="3"),
            tool("read_bash", "<shellId: 3 completed with exit code 0>", shellId="3"),
        ],
    ),
    "write_stdin": (
        codex_rows,
        [
            tool("exec_command", RUNS, cmd="cargo test"),
            tool("write_stdin", RUNS, session_id=7, chars="y\n"),
            tool("write_stdin", RUNS, session_id=7, chars=""),
            tool("write_stdin", "Wall time: 1 seconds\nProcess exited with code 0\nOutput:\n", session_id=7),
        ],
    ),
}


@pytest.mark.parametrize("name", POLLS)
def test_polls_are_credited_and_only_the_empty_one_is_flagged(write, name):
    rows, steps = POLLS[name]
    records = [row for index, step in enumerate(steps) for row in rows(index, step)]
    (session,) = read_log(str(write("a.jsonl", lines(records)))).sessions
    assert [call.invocation.name for call in session.calls] == ["cargo test"] * 4
    assert list(detours(session)) == [None, None, Detour.POLL, None]


def test_the_page_that_was_wanted_is_no_waste(write):
    log = claude_log([("t list", "a"), ("t list --page 2", "word " * 900)], model="gpt-5")
    report = axibench.session(write("a.jsonl", lines(log)))
    assert by(report, "avoidable", "kind") == {"paging": cost.CALL + cost.FRAMING}


def test_a_request_that_also_did_needed_work_is_not_saved(write):
    def saved(*commands):
        calls = [bash(str(index), command) for index, command in enumerate(commands)]
        log = [assistant("m", calls, read=1_000_000, model="gpt-5"), *(result(call["id"], "a") for call in calls)]
        report = axibench.session(write("a.jsonl", lines(log)), prices="3,3.75,0.30,15")
        return by(report, "avoidable", "kind", "usd")["help look-up"]

    assert saved("t --help", "u --help") == pytest.approx(0.30, abs=0.01)
    assert saved("t --help", "make") < 0.01


@needs_shared
@pytest.mark.parametrize(
    ("name", "kinds"), [("word", {}), ("turn", {}), ("paging", {}), ("reread", {"identical repeat": 1})]
)
def test_logs_with_known_flags(name, kinds):
    report = axibench.session(CORPUS.parent / "faults" / "logs" / f"{name}.jsonl")
    assert by(report, "avoidable", "kind", "calls") == kinds
