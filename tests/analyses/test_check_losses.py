"""What `check` must not take for a gain or for growth, and what it must keep to itself."""

import json
import shlex
import sys

import pytest

import axibench
from tests.support import cli, needs_sandbox, posix_only, python

ROWS = [
    {"file": f"a{number}.py", "message": "unused name", "tags": [{"name": "x"}], "by": {"login": "al"}}
    for number in range(6)
]
FLAT = [{"file": row["file"], "line": 3, "message": row["message"]} for row in ROWS]
PYTHON = 'Traceback (most recent call last):\n  File "l.py", line 1, in <module>\n    run()\nKeyError: 1\n'
TRACES = [
    PYTHON,
    '  File "l.py", line 1\n    def (\n        ^\nSyntaxError: invalid syntax\n',
    "/l.js:1\nrun()\n^\n\nReferenceError: run is not defined\n    at Object.<anonymous> (/l.js:1:1)\n",
    "TypeError: no\n    at /l.js:1:1\n",
    "panic: no\n\ngoroutine 1 [running]:\nmain.main()\n\t/l.go:4 +0x25\n",
    "\nthread 'main' (71) panicked at src/main.rs:2:5:\nno\n",
    'Exception in thread "main" java.lang.IllegalStateException: no\n\tat Lint.main(Lint.java:3)\n',
]


def scenario(**keys):
    return "[[scenario]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def printing(out="", err="", code=0):
    return [
        sys.executable,
        "-c",
        f"import sys; print(end={out!r}); print(end={err!r}, file=sys.stderr); sys.exit({code})",
    ]


def first_row(folder, **options):
    report = axibench.check(folder, **options)
    offered = any("--update" in step.command for step in report.result.next_steps)
    return report.tables["budgets"][0] | {"update_helps": offered}


def as_schema_1(folder, edit=lambda readings: readings):
    path = folder / "axibench.snapshot.json"
    document = json.loads(path.read_text("utf-8"))
    readings = {
        name: {key: each.get(key) for key in ("tokens", "parts", "rows")}
        for name, each in document["scenarios"].items()
    }
    path.write_text(json.dumps(document | {"schema": 1, "scenarios": edit(readings)}))


@pytest.fixture
def change(write, tmp_path):
    def judge(old, new, schema_1=False, **keys):
        write("axibench.toml", scenario(name="lint", kind="list", file="out", **keys))
        write("out", old if type(old) is str else json.dumps(old))
        axibench.check(tmp_path, update=True)
        if schema_1:
            as_schema_1(tmp_path)
        write("out", new if type(new) is str else json.dumps(new))
        return first_row(tmp_path)

    return judge


@pytest.mark.parametrize("trace", TRACES)
@pytest.mark.parametrize(("stream", "code"), [("out", 0), ("out", 1), ("err", 0), ("err", 1)])
def test_a_crash_fails_even_on_an_update(write, tmp_path, trace, stream, code):
    command = printing(**{stream: trace}, code=code)
    write("axibench.toml", scenario(name="lint", kind="detail", command=command, exit_code=code))
    row = first_row(tmp_path, update=True)
    assert row["status"] == "fail" and "crashed" in row["cause"] and not row["update_helps"]
    assert not (tmp_path / "axibench.snapshot.json").exists()


@pytest.mark.parametrize(
    ("out", "code", "keys", "status"),
    [
        ("starting\n" + PYTHON + "retried\n", 0, {}, "pass"),
        (json.dumps([{"log": each} for each in TRACES], indent=1), 1, {}, "pass"),
        ("- log: |\n" + "".join(f"    {line}\n" for line in PYTHON.splitlines()), 1, {}, "pass"),
        ("unused name\n    at src/a.js:3:4\n", 1, {}, "pass"),
        (PYTHON, 1, {"allow_trace": True}, "pass"),
        ("checking: a.py\n" + PYTHON, 1, {}, "fail"),
        (json.dumps({"error": PYTHON}), 1, {}, "fail"),
    ],
)
def test_a_trace_that_is_data(write, tmp_path, out, code, keys, status):
    write("axibench.toml", scenario(name="a", kind="list", command=printing(out, code=code), exit_code=code, **keys))
    assert first_row(tmp_path, update=True)["status"] == status


def without(rows, key):
    return [{name: value for name, value in row.items() if name != key} for row in rows]


@pytest.mark.parametrize("schema_1", [False, True])
@pytest.mark.parametrize("form", ["json", "csv", "toon", "yaml"])
def test_a_lost_column_fails_until_an_update(change, tmp_path, form, schema_1):
    old, new = (axibench.encode(rows, format=form) for rows in (FLAT, without(FLAT, "message")))
    row = change(old, new, schema_1)
    assert (row["status"], row["cause"], row["update_helps"]) == ("fail", "it lost the field `[].message`", True)
    assert axibench.check(tmp_path, update=True).ok and axibench.check(tmp_path).ok


@pytest.mark.parametrize(
    ("new", "cause"),
    [
        (without(ROWS, "by"), "it lost the field `[].by`"),
        ([row | {"tags": []} for row in ROWS], "it lost the field `[].tags[].name` (`[].tags` is now empty)"),
        ([row | {"by": None} for row in ROWS], "it lost the field `[].by.login` (`[].by` is now empty)"),
        ([], "`lint` 6 → no rows: it printed an empty list or an error"),
        ([ROWS[0], *without(ROWS[1:], "by")], "it shrank; --update would lower its limit"),
    ],
)
def test_the_cause_of_a_loss_is_true(change, new, cause):
    assert change(ROWS, new)["cause"] == cause


def test_a_map_that_gains_or_loses_an_entry_has_lost_no_field(change):
    def packages(count):
        return {name: {"version": 1} for name in "abcde"[:count]}

    assert change(packages(5), packages(4), tolerance=50)["status"] == "pass"
    assert change(packages(4), packages(5), tolerance=50)["status"] == "pass"


@pytest.mark.parametrize("schema_1", [False, True])
def test_a_change_of_format_is_the_cause(change, schema_1):
    cause = change(ROWS, json.dumps(ROWS, indent=2), schema_1)["cause"]
    assert cause.endswith("tokens: the format changed from json to json-pretty")
    row = change({"found": FLAT}, axibench.encode(FLAT, format="csv"))
    assert (row["status"], row["cause"]) == ("fail", "the format changed from json to csv")
    row = change(FLAT, "six unused names were found", schema_1)
    assert row["status"] == "fail" and row["cause"].endswith("to text") and "field" not in row["cause"]


def test_a_new_format_hides_no_lost_column(change):
    cause = change(FLAT, axibench.encode(without(FLAT, "message"), format="csv"))["cause"]
    assert cause == "the format changed from json to csv; it lost the field `[].message`"


def test_must_contain(change, tmp_path):
    assert change(FLAT, FLAT, must_contain="unused")["status"] == "pass"
    row = change(FLAT, FLAT, must_contain=["unused", "total"])
    assert row["cause"] == "it lacks the must_contain text `total`" and not row["update_helps"]


def test_the_hint_offers_an_update_only_where_it_helps(change, tmp_path):
    change(FLAT, FLAT * 2)
    assert "--update" in cli("check", cwd=tmp_path).stdout
    assert "over max_tokens of 200" in change(FLAT, FLAT * 9, max_tokens=200)["cause"]
    assert "--update" not in cli("check", cwd=tmp_path).stdout


@posix_only
@pytest.mark.parametrize(
    ("added", "schema_1", "cause"),
    [
        ("", True, None),
        ("", False, None),
        ("report", True, "new page `report`"),
        ("purge", True, "new page `purge`"),
        ("purge", False, "new page `purge`"),
    ],
)
@needs_sandbox
def test_a_page_that_the_snapshot_did_not_read_is_not_growth(write, tmp_path, added, schema_1, cause):
    def tool(*names):
        listing = "".join(f"  {name}    Work on the items\n" for name in names if name)
        root = f"Usage: tool <command>\n\nCommands:\n{listing}"
        page = f"Usage: tool $1\n\n{'Some words. ' * 20}"
        cases = f'case "$1" in --help|"") echo "{root}";; *) echo "{page}";; esac'
        write("tool", f'#!/bin/sh\n[ "$1" = help ] && shift\n{cases}\n').chmod(0o755)

    tool("list", "delete")
    write("axibench.toml", 'command = "./tool"\n[help]')
    axibench.check(tmp_path, update=True)
    path = tmp_path / "axibench.snapshot.json"
    document = json.loads(path.read_text())
    tree = document["scenarios"]["(help)"]
    tree["tokens"] -= tree["parts"].pop("delete")
    tree["unread"] = ["delete"]
    path.write_text(json.dumps(document))
    if schema_1:
        as_schema_1(tmp_path)
    tool("list", "delete", added)
    row = first_row(tmp_path)
    if cause:
        assert row["status"] == "fail" and cause in row["cause"] and "delete" not in row["cause"]
    else:
        assert row["status"] == "pass" and "delete" in row["cause"]


def test_secrets_stay_out_and_old_names_still_match(write, tmp_path):
    first, second = "hunter" + "-one", "hunter" + "-two"
    write("t.py", "import json, sys; print(json.dumps({sys.argv[2]: 1, 'a': 'b ' * 20 * sys.argv[2].count('w')}))")
    commands = [[sys.executable, "t.py", "--token", each] for each in (first, second)]
    write("axibench.toml", "".join(scenario(kind="detail", command=each) for each in commands))
    report = axibench.check(tmp_path, update=True)
    assert len({row["name"] for row in report.tables["budgets"]}) == 2
    path = tmp_path / "axibench.snapshot.json"
    assert "hunter" not in report.to_json() + path.read_text()

    def unmasked(readings):
        for each, secret in zip(readings.values(), (first, second), strict=True):
            each["parts"][secret] = each["parts"].pop("*")
        return dict(zip(map(shlex.join, commands), readings.values(), strict=True))

    as_schema_1(tmp_path, unmasked)
    report = axibench.check(tmp_path)
    assert report.ok and "hunter" not in report.to_json()
    assert all(row["tokens"] == row["snapshot"] for row in report.tables["budgets"])
    write("t.py", "import sys; print('{}' if 'w' in sys.argv[2] else 1 / 0)")
    assert "hunter" not in axibench.check(tmp_path).to_json()
    axibench.check(tmp_path, update=True)
    assert "hunter" not in path.read_text()


@pytest.mark.parametrize(
    "words",
    [
        "./ops destroy",
        "./ops --env prod db tables nuke",
        "./ops release v2",
        "./ops lint --fix",
        "./deploy.sh",
        "sh -c ./ops;./wipe",
        "./ops list --token " + "hunter2",
    ],
)
def test_init_refuses_before_it_runs_anything(tmp_path, words):
    with pytest.raises(axibench.UsageError, match="was not run") as raised:
        axibench.check(tmp_path, init=True, command=words.split())
    assert "hunter2" not in str(raised.value) and not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "command",
    [
        printing("[1]", "a long warning " * 20),
        printing(err="all\non standard\nerror\n"),
        [*python("import json; print([1])"), "release", "list", "--format", "json", "--no-update", "new.json"],
    ],
)
def test_init_passes_its_own_budget(tmp_path, command):
    assert axibench.check(tmp_path, init=True, command=command).ok and axibench.check(tmp_path).ok


def test_init_saves_no_crash(tmp_path):
    with pytest.raises(axibench.AxibenchError, match="crashed"):
        axibench.check(tmp_path, init=True, command=python("print(1 / 0)"))
    assert not list(tmp_path.iterdir())
