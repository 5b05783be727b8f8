"""`axibench trial` as a user runs it, against a scripted model on localhost."""

import json
import os
import signal
import subprocess
import sys
import time
from itertools import groupby

import psutil
import pytest

import axibench
from axibench.execution import sandbox, supervised
from tests.scripted_model import ScriptedModel, Tokens, ToolCall, Turn

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the tools are shell scripts")

FREEDOM = [] if supervised.available() else ["--unconfined"]
A_CENT = Tokens(input=10_000)  # at the prices below
PRICES = ["--prices", "1,1,1,1"]
SERVER = """
import json, sys
for line in sys.stdin:
    asked = json.loads(line)
    results = {
        "initialize": {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}},
                       "serverInfo": {"name": "tasks", "version": "1"}},
        "tools/list": {"tools": [{"name": "count", "description": "Counts", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": "140"}]},
    }
    if "id" in asked:
        found = results.get(asked["method"])
        body = {"result": found} if found else {"error": {"code": -32601, "message": "no such method"}}
        print(json.dumps({"jsonrpc": "2.0", "id": asked["id"], **body}), flush=True)
"""
CLI = '[[condition]]\nname = "cli"\ninstructions = "Use the tasks command."\npath = ["old/bin"]\n'
MCP = f'[[condition]]\nname = "mcp"\nmcp = {{ tasks = {{ command = [{json.dumps(sys.executable)}, "server.py"] }} }}\n'
COUNT = '[[task]]\nname = "count"\nprompt = "How many are open?"\nexpect = "14"\nworkspace = "fixtures/small"\n'
# An agent that runs its prompt.
ECHO = """agent = ["sh", "-c", 'eval "$0"', "{prompt}", "{instructions}"]\nrepeats = 1\n"""


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_", "CLAUDE_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    monkeypatch.chdir(tmp_path)
    script(tmp_path / "old/bin/tasks", 'echo listed >> "$AXIBENCH_COUNTERS"; cat open')
    (tmp_path / "fixtures/small").mkdir(parents=True)
    (tmp_path / "fixtures/small/open").write_text("14\n")
    (tmp_path / "server.py").write_text(SERVER)
    return tmp_path


def configure(*parts):
    with open("trial.toml", "w") as file:
        file.write("\n".join(parts))


def task(name, prompt, grading):
    return f"[[task]]\nname = {json.dumps(name)}\nprompt = {json.dumps(prompt)}\n{grading}\n"


def argv(model, *words):
    served = ["--model", "scripted", "--base-url", f"{model.url}/v1", *PRICES]
    return ["trial", "trial.toml", "--runs", "runs.jsonl", "--json", *served, *FREEDOM, *words]


@pytest.fixture
def cli(capfd):
    from axibench.cli.main import run

    def call(*words):
        code = run(list(words))
        return code, capfd.readouterr().out

    return call


def rows(output, table="conditions"):
    return {row["condition"]: row for row in json.loads(output)["tables"][table]}


def saved():
    with open("runs.jsonl") as file:
        return [json.loads(line) for line in file]


def shell(prompt, command):
    return Turn(calls=(ToolCall(prompt.tools[0], {"command": command}),), usage=A_CENT)


def diligent(prompt):
    if prompt.results:
        return Turn(f"I looked at 3 places.\nAnswer: {prompt.results[-1].strip()}", usage=A_CENT)
    counting = [name for name in prompt.tools if name.endswith("count")]
    return Turn(calls=(ToolCall(counting[0], {}),), usage=A_CENT) if counting else shell(prompt, "tasks")


def running(marker):
    return [each for each in psutil.process_iter(["cmdline"]) if each.info["cmdline"] == ["sleep", marker]]


def locally(**options):
    return axibench.trial("trial.toml", runs="runs.jsonl", unconfined=bool(FREEDOM), **options)


def test_a_cli_and_an_mcp_condition_are_run_graded_resumed_and_explained(cli):
    configure('repeats = 2\ncounters = ["listed"]', CLI, MCP, COUNT)
    with ScriptedModel(diligent) as model:
        code, output = cli(*argv(model))
        assert code == 0, output
        found = rows(output)
        assert (found["cli"]["success"], found["mcp"]["success"]) == (100, 0)  # 140 is not 14
        assert (found["cli"]["runs"], found["cli"]["turns"], found["cli"]["usd"]) == (2, 2, pytest.approx(0.02))
        assert {(line["condition"], line["count.listed"]) for line in saved()} == {("cli", 1), ("mcp", 0)}
        assert rows(cli(*argv(model))[1]) == found
        assert len(model.exchanges) == 8
        assert "axibench session runs-transcripts/cli runs-transcripts/mcp --group" in "".join(
            cli(*[word for word in argv(model) if word != "--json"])[1]
        )
    assert rows(cli("trial", "--runs", "runs.jsonl", "--json")[1]) == found
    explained = axibench.session(["runs-transcripts/cli", "runs-transcripts/mcp"], group=True)
    assert explained.tables["totals"][0]["requests"] == 8


def test_a_hang_and_a_runaway_loop_fail_at_their_caps_and_leave_no_process(cli):
    marker = f"900.{os.getpid()}"
    hang, loop = task("hang", "hang", 'expect = "1"'), task("loop", "loop", 'expect = "1"')
    configure("repeats = 1\nmax_seconds = 2\nmax_turns = 3", CLI, hang, loop)

    def stubborn(prompt):
        hangs = prompt.messages[1].text == "hang"
        return shell(prompt, f"setsid sleep {marker} & sleep {marker}" if hangs else "true")

    with ScriptedModel(stubborn) as model:
        assert cli(*argv(model))[0] == 0
        asked = len(model.exchanges)
        assert cli(*argv(model))[0] == 0
        assert len(model.exchanges) == asked
    assert {line["task"]: (line["success"], line["halt"]) for line in saved()} == {
        "hang": (False, "time cap"),
        "loop": (False, "turn cap"),
    }
    assert not running(marker)


def test_the_budget_stops_a_trial_without_failing_a_run_and_it_resumes(cli):
    configure("repeats = 4", CLI, COUNT)
    with ScriptedModel(diligent) as model:
        assert rows(cli(*argv(model, "--budget", "0.005"))[1])["cli"]["runs"] == 0  # stopped half-way through a run
        code, output = cli(*argv(model, "--budget", "0.045"))
        assert (code, rows(output)["cli"]["runs"], rows(output)["cli"]["success"]) == (0, 2, 100)
        assert "at the budget, with 2 runs left" in output
        assert len(model.exchanges) == 5
        assert rows(cli("trial", "--runs", "runs.jsonl", "--json")[1]) == rows(output)
        assert rows(cli(*argv(model))[1])["cli"]["runs"] == 4
        assert len(model.exchanges) == 9


def test_ctrl_c_leaves_no_process_and_no_failure_and_the_trial_resumes(cli):
    marker = f"901.{os.getpid()}"
    configure("repeats = 2", CLI, COUNT)

    def hangs_once(prompt):
        return shell(prompt, f"sleep {marker}") if len(model.exchanges) == 2 else diligent(prompt)

    with ScriptedModel(hangs_once) as model:
        command = [sys.executable, "-m", "axibench", *argv(model, "--concurrency", "1")]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
            while not running(marker) and process.poll() is None:
                time.sleep(0.05)
            process.send_signal(signal.SIGINT)
            output, errors = process.communicate(timeout=20)
        assert (process.returncode, errors, running(marker)) == (130, "", [])
        assert "by an interrupt, with 1 run left" in output
        resumed = rows(cli(*argv(model))[1])["cli"]
    assert (resumed["runs"], resumed["success"], len(model.exchanges)) == (2, 100, 5)


def test_a_broken_endpoint_is_retried_and_is_no_failure(cli):
    configure("repeats = 1", CLI, COUNT)
    with ScriptedModel(lambda prompt: diligent(prompt) if model.exchanges else Turn(raw="{}")) as model:
        assert rows(cli(*argv(model))[1])["cli"]["success"] == 100
    assert ["error" in line for line in saved()] == [True, False]


def test_a_check_passes_fails_or_crashes(project):
    script(project / "verify", 'test -f made && test "$(cat)" = done')
    script(project / "broken", "exit 7")
    (project / "throws.py").write_text("import not_a_module")
    configure(
        ECHO,
        CLI,
        task("does", "touch made; echo done", 'check = ["./verify"]'),
        task("idles", "echo done", 'check = ["./verify"]'),
        task("broken", "echo done", 'check = ["./broken"]'),
        task("throws", "echo done", f'check = [{json.dumps(sys.executable)}, "throws.py"]'),
    )
    (condition,) = locally().tables["conditions"]
    assert (condition["runs"], condition["success"], condition["errors"]) == (2, 50, 2)
    assert [line["error"] for line in saved() if line["task"] == "broken"] == ["the check exited with 7"] * 3


@pytest.mark.parametrize("changed", ["fixtures/small/open", "old/bin/tasks", "prompt", "instructions", "model"])
def test_a_change_never_reuses_a_run(project, changed):
    original = "\n".join([ECHO, 'model = "a"', CLI, COUNT.replace("How many are open?", "tasks")])
    configure(original)
    assert locally().tables["conditions"][0]["success"] == 100
    assert locally(dry_run=True).tables["plan"][0]["missing"] == 0
    edits = {"prompt": ('"tasks"', '"tasks;"'), "instructions": ("Use", "Try"), "model": ('"a"', '"b"')}
    if changed in edits:
        configure(original.replace(*edits[changed]))
    else:
        (project / changed).write_text((project / changed).read_text() + "\n")
    assert locally(dry_run=True).tables["plan"][0]["missing"] == 1


def test_a_trials_own_files_are_no_change_to_a_folder_that_holds_them():
    configure(ECHO, CLI.replace("old/bin", "."), task("a", "echo 1", "expect = 1"))
    locally()
    assert [row["saved"] for row in locally(dry_run=True, repeats=2).tables["plan"]] == [1]


def test_a_command_that_logs_no_usage_is_not_stopped_by_the_budget():
    configure(ECHO, CLI, task("a", "echo 1", "expect = 1"))
    report = locally(model="a", prices="1,1,1,1", budget=1, repeats=3)
    assert report.tables["conditions"][0]["runs"] == 3
    assert report.findings["spent"].startswith("unknown")


def test_the_order_is_shuffled_in_blocks():
    from axibench.api.trial_order import slots_of
    from axibench.readers.trial_config import read_plan

    configure(CLI, MCP, *(task(name, "?", "expect = 1") for name in "abcdef"))
    slots = slots_of(read_plan("trial.toml"), None, seed=0)
    by_block = groupby(slots, lambda slot: (slot.repeat, slot.task.name))
    blocks = [tuple(slot.condition.name for slot in block) for _, block in by_block]
    assert (len(blocks), set(blocks)) == (18, {("cli", "mcp"), ("mcp", "cli")})
    assert len({slot.key for slot in slots}) == 36


def test_it_does_not_start_where_nothing_can_confine(cli, monkeypatch):
    monkeypatch.setenv(sandbox.SWITCH, "unavailable")
    configure(ECHO, CLI, task("a", "echo 1", "expect = 1"))
    code, output = cli("trial")
    assert (code, "--unconfined" in output) == (1, True)
    assert rows(cli("trial", "--unconfined", "--json")[1])["cli"]["success"] == 100


def test_init_writes_a_trial_that_can_be_planned_and_overwrites_nothing(cli, project):
    assert cli("trial", "--init", "mine")[0] == 0
    code, output = cli("trial", "mine", "--model", "scripted", "--dry-run", "--json")
    assert (code, len(rows(output, "plan"))) == (0, 5)
    assert os.access("mine/example/grade", os.X_OK)
    assert not (project / "state").exists()
    assert cli("trial", "--init", "mine")[0] == 2


@pytest.mark.parametrize(
    ("parts", "said"),
    [
        ([CLI], "task is missing"),
        ([CLI, CLI, COUNT], "two conditions are named 'cli'"),
        ([CLI, COUNT, "repeats = 2"], "Move it to the top"),
        (["repeat = 2", CLI, COUNT], "repeats = 3"),
        (['agent = ["my-agent"]', CLI, COUNT], "{prompt}"),
        (['baseline = "new"', CLI, COUNT], "unknown baseline"),
        ([CLI.replace("old/bin", "new/bin"), COUNT], "not a folder"),
        ([CLI, COUNT.replace("fixtures/small", ".")], "would see the answers"),
        ([CLI, task("a", "?", "")], "nothing grades"),
        ([CLI, task("a", "?", 'check = ["./missing"]')], "no file outside the workspace"),
        ([CLI, COUNT], "no model was named"),
        (["[[task"], "broken TOML"),
    ],
)
def test_a_wrong_configuration_names_its_cause(cli, parts, said):
    configure(*parts)
    code, output = cli("trial")
    assert (code, said in output) == (2, True), output
