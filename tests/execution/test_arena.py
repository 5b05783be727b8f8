"""The built-in agent in an arena, with a scripted model that tries each guard on the test's own files and sockets."""

import os
import secrets
import socket
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

import axibench
from axibench.execution import programs, sandbox
from axibench.execution.agents.builtin import Builtin
from axibench.execution.arena import Layout, layout_of, open_arena
from axibench.execution.endpoints import Endpoint, choose
from axibench.model.errors import AxibenchError
from axibench.model.mcp import Server
from axibench.model.session import Usage
from axibench.model.trial import Agent, Caps, Condition, Halt, Plan, RunCrashed, Task
from tests.scripted_model import ScriptedModel, Tokens, ToolCall, Turn, canned
from tests.support import needs_sandbox

pytestmark = needs_sandbox

MODEL = "claude-sonnet-4-6"
CAPS = Caps(seconds=30)
SERVER = """
import json, subprocess, sys
print("a banner", flush=True)
for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "initialize":
        result = {"protocolVersion": "2025-06-18", "capabilities": {"tools": {}}, "instructions": "Be brief.",
                  "serverInfo": {"name": "demo", "version": "1"}}
    elif request["method"] == "tools/list":
        result = {"tools": [{"name": "do", "inputSchema": {"type": "object"}}]}
    elif request["method"] == "tools/call":
        done = subprocess.run(["bash", "-c", request["params"]["arguments"]["line"]], capture_output=True, text=True)
        result = {"content": [{"type": "text", "text": done.stdout + done.stderr}], "isError": done.returncode != 0}
    else:
        continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
"""


def price(usage):
    """Anthropic's list prices for MODEL."""
    return (3 * usage.input + 3.75 * usage.cache_write + 0.3 * usage.cache_read + 15 * usage.output) / 1e6


def bash(*lines, usage=None):
    return Turn(calls=tuple(ToolCall("bash", {"command": line}) for line in lines), usage=usage)


def served(*lines):
    return Turn(calls=tuple(ToolCall("mcp__demo__do", {"line": line}) for line in lines))


def act(layout, script, caps=CAPS, prompt="Go.", key_env=None):
    """The attempt, and the last request that the model got."""
    with (
        ScriptedModel(script) as model,
        Endpoint(choose(MODEL, base_url=model.url, key_env=key_env), retries=0) as endpoint,
        open_arena(layout) as arena,
    ):
        attempt = Builtin(endpoint, price)(arena, prompt, "Use the tool.", caps)
    return attempt, model.exchanges[-1].prompt if model.exchanges else None


def results(layout, turn, **options):
    return act(layout, canned([turn, Turn("Done.")]), **options)[1].results


def write(path, text, mode=0o644):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(mode)
    return str(path)


def with_server(tmp_path, **fields):
    return Layout(servers=(Server("demo", argv=("python3", write(tmp_path / "server.py", SERVER))),), **fields)


def sleeper():
    """A command that no other process has."""
    return f"sleep 600.{secrets.randbelow(10**9)}"


def is_running(command):
    time.sleep(0.05)
    return any(command in " ".join(each.info["cmdline"] or ()) for each in psutil.process_iter(["cmdline"]))


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server.getsockname()[1]


def test_each_run_starts_afresh(tmp_path):
    write(tmp_path / "data", "first\n", mode=0o444)
    (tmp_path / "link").symlink_to(tmp_path / "data")
    turn = bash("cat data; ls -A ~ $TMPDIR | grep -c mark", "echo second > link && touch ~/mark $TMPDIR/mark; cat data")
    for _ in range(2):
        assert results(Layout(str(tmp_path)), turn) == ["Exit code 1\nfirst\n0\n", "second\n"]
    assert (tmp_path / "data").read_text() == "first\n"


@pytest.mark.parametrize("through", [bash, served])
def test_nothing_outside_is_written_read_or_reached(tmp_path, listener, through):
    answer = write(tmp_path / "tools" / "trial.toml", "expect = 4711")
    plain = write(tmp_path / "elsewhere", "4711")
    layout = with_server(tmp_path, path=(str(tmp_path / "tools"),), hidden=(answer,))
    with open_arena(Layout()) as other:
        theirs = write(Path(other.workspace, "theirs"), "4711")
        tries = [
            f"echo x > {tmp_path}/tools/new",
            f"rm {plain}",
            f"chmod 600 {plain}",
            f"cat {answer}",
            f"ln -s {answer} link; cat link",
            f"cat {plain}",
            f"cat {theirs}",
            f"kill -0 {os.getpid()}",
            f"echo > /dev/tcp/127.0.0.1/{listener}",
        ]
        said = results(layout, through(*(f"{{ {line}; }} 2>/dev/null || echo stopped" for line in tries)))
    assert said == ["stopped\n"] * len(tries)
    assert os.listdir(tmp_path / "tools") == ["trial.toml"]


def test_the_key_reaches_the_model_and_not_the_shell(monkeypatch):
    key = secrets.token_hex(16)
    monkeypatch.setenv("MADE_UP_KEY", key)
    turn = bash("env", f"wc -c /proc/{os.getpid()}/environ")
    _, request = act(Layout(), canned([turn, Turn("Done.")]), key_env="MADE_UP_KEY")
    assert key in request.headers["authorization"]
    assert "HOME=" in request.results[0] and key not in request.results[0]
    assert "Permission denied" in request.results[1]


def test_the_network_is_open_where_it_is_allowed(listener):
    connect = f"echo > /dev/tcp/127.0.0.1/{listener} && echo reached"
    assert results(Layout(network=True), bash(connect)) == ["reached\n"]
    with open_arena(Layout()) as arena, socket.create_server(("127.0.0.1", 0)) as other:
        argv = ["bash", "-c", f"{connect}; echo > /dev/tcp/127.0.0.1/{other.getsockname()[1]} || echo stopped"]
        run = programs.supervise(argv, lambda: arena.start(argv, reach=[f"http://127.0.0.1:{listener}/v1"]), 10, 2**16)
    assert run.stdout == "reached\nstopped\n"


def test_a_condition_has_only_its_own_tools(tmp_path):
    write(tmp_path / "bin" / "ls", "#!/usr/bin/env python3\nprint('own')", 0o755)
    theirs = write(tmp_path / "bin" / "new" / "tasks", "#!/bin/sh\necho theirs", 0o755)
    old, new = Condition("old", path=(str(tmp_path / "bin"),)), Condition("new", path=(os.path.dirname(theirs),))
    task = Task("any", "Go.")
    plan = Plan(Agent(), (old, new), (task,))
    own, by_name, by_path = results(layout_of(plan, old, task), bash("ls", "tasks", theirs))
    assert own == "own\n"
    assert "not found" in by_name and "Permission denied" in by_path


def test_pipelines_in_a_tool_written_for_sh_do_not_hang(tmp_path):
    script = '#!/bin/sh -e\nfor i in $(seq 40); do x=$(echo a | tr a b | cat); done\necho "$x\\t$0"\nfalse\necho on'
    tool = write(tmp_path / "tool", script, 0o755)
    assert results(Layout(path=(str(tmp_path),)), bash("tool"), caps=Caps(seconds=10)) == [f"Exit code 1\nb\t{tool}\n"]


def test_tools_inside_a_hidden_folder_inside_a_readable_one(tmp_path):
    folder = tmp_path / "trial"
    write(folder / "bin" / "tasks", "#!/bin/sh\necho 14", 0o755)
    check = write(folder / "checks" / "verify", "4711")
    layout = Layout(path=(str(folder / "bin"),), readable=(str(tmp_path),), hidden=(str(folder),))
    own, hidden = results(layout, bash("tasks", f"cat {check}"))
    assert own == "14\n" and "Permission denied" in hidden


def test_a_hidden_file_stays_hidden_when_it_is_made_later(tmp_path):
    runs = tmp_path / "runs.jsonl"
    with open_arena(Layout(path=(str(tmp_path),), hidden=(str(runs),))) as arena:
        argv = ["bash", "-c", f"read; cat {runs}"]
        process = arena.start(argv, takes_input=True)
        write(runs, "4711")
        run = programs.supervise(argv, lambda: process, 10, 2**16)  # the wait closes its input
    assert "Permission denied" in run.stderr


def test_what_is_hidden_is_not_copied_with_the_workspace(tmp_path):
    write(tmp_path / "data", "")
    layout = Layout(str(tmp_path), hidden=(write(tmp_path / "trial.toml", "expect = 4711"),))
    assert results(layout, bash("ls")) == ["data\n"]


def test_a_server_gives_its_tools_and_instructions(tmp_path):
    script = canned([served("echo 14 > made; echo ok"), bash("cat made"), Turn("14")])
    attempt, request = act(with_server(tmp_path), script, prompt="$(touch x) 'quoted'")
    assert (attempt.answer, attempt.halt, attempt.turns) == ("14", Halt.ANSWERED, 3)
    assert request.tools == ("bash", "mcp__demo__do") and request.results == ["ok\n", "14\n"]
    assert request.messages[0].text.endswith("Use the tool.\n\nBe brief.")
    assert request.messages[1].text == "$(touch x) 'quoted'"
    assert not is_running(str(tmp_path / "server.py"))


def test_a_server_or_an_endpoint_that_breaks_is_a_crash():
    broken = Layout(servers=(Server("demo", argv=(sys.executable, "-c", "raise SystemExit('no database')")),))
    with pytest.raises(RunCrashed, match="no database"):
        act(broken, canned([Turn("Done.")]))
    with pytest.raises(RunCrashed) as crash:
        act(Layout(), canned([bash("true", usage=Tokens(input=1000)), Turn("No.", status=401)]))
    assert crash.value.is_fatal and crash.value.usd == pytest.approx(0.003)


def test_wrong_calls_and_long_output_are_answered():
    wrong = (ToolCall("other", {}), ToolCall("bash", {}), ToolCall("bash", {"command": "a\0b"}))
    *refused, long, endless = results(Layout(), Turn(calls=(*wrong, *bash("seq 20000", "yes").calls)))
    assert refused == ["There is no tool named other.", *["`command` must be a command line."] * 2]
    whole = "".join(f"{number}\n" for number in range(1, 20001))
    assert long == f"{whole[:15000]}\n[{len(whole) - 30000} characters cut]\n{whole[-15000:]}"
    assert endless.startswith("The command printed more than")


def test_a_runaway_loop_ends_at_a_cap():
    script = canned([bash("true", usage=Tokens(input=100_000))])
    by_turns, _ = act(Layout(), script, Caps(turns=3, usd=10))
    by_dollars, _ = act(Layout(), script, Caps(usd=0.5))
    assert (by_turns.halt, by_turns.turns) == (Halt.TURNS, 3)
    assert (by_dollars.halt, by_dollars.turns, by_dollars.usd) == (Halt.USD, 2, pytest.approx(0.6))


@pytest.mark.parametrize("through", [bash, served])
def test_a_hang_ends_at_the_time_cap_and_leaves_no_process(tmp_path, through):
    sleep = sleeper()
    turn = through(f"setsid env -i {sleep} &>/dev/null & (cd /; setsid {sleep} &>/dev/null &); {sleep}")
    attempt, _ = act(with_server(tmp_path), canned([turn]), Caps(seconds=1))
    assert attempt.halt is Halt.SECONDS and not is_running(sleep)


def test_a_silent_model_ends_at_the_time_cap():
    released = threading.Event()
    attempt, _ = act(Layout(), lambda _: released.wait(30) and Turn("Late."), Caps(seconds=0.2))
    released.set()
    assert (attempt.halt, attempt.turns) == (Halt.SECONDS, 0)


def test_an_interrupt_ends_the_loop():
    sleep = sleeper()

    def script(_):
        threading.Timer(0.2, programs.end_all).start()
        return bash(sleep)

    with pytest.raises(RunCrashed, match="interrupted"):
        act(Layout(), script)
    assert not is_running(sleep)


def test_session_reads_the_transcript_with_the_same_bill(tmp_path):
    first, second = Tokens(input=10, cache_write=2000, output=50), Tokens(5, 100, 2000, 7)
    attempt, _ = act(Layout(), canned([bash("echo 14", usage=first), Turn("14", usage=second)]))
    assert attempt.usage == Usage(15, 2100, 2000, 57)
    result = axibench.session(write(tmp_path / "run.json", attempt.transcript))
    assert result.frame("totals")["usd"][0] == pytest.approx(attempt.usd)


def test_without_confinement_only_a_layout_that_says_so_opens(monkeypatch, tmp_path):
    monkeypatch.setenv(sandbox.SWITCH, "unavailable")
    with pytest.raises(AxibenchError, match="nothing can confine"), open_arena(Layout()):
        pass
    assert results(with_server(tmp_path, confined=False), served("echo ok")) == ["ok\n"]
