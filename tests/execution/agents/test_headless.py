"""Agents that are programs of their own, played by small fakes. scripts/try_agents.py runs the real ones."""

import json
import os
import sys
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest

import axibench
from axibench.execution import supervised
from axibench.execution.agents.choice import open_agent
from axibench.execution.agents.logs import Lines
from axibench.execution.arena import Layout, open_arena
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.mcp import Server
from axibench.model.trial import Agent, AgentKind, Caps, Halt, RunCrashed
from tests.scripted_model import ScriptedModel, Turn, canned

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the fakes are scripts")

FAKE = Path(__file__).parents[2] / "tools" / "fake_agent.py"
KEY = "-".join(["made", "up", "key", "0123456789"])
CLAUDE = Agent(AgentKind.CLAUDE_CODE, model="claude-sonnet-4-6", base_url="http://127.0.0.1:8099", key_env="TRIAL_KEY")
CODEX = CLAUDE._replace(kind=AgentKind.CODEX, model="gpt-5.5")
ODD = "--x \"$(touch ran)\" 'é'\n{model}"
both = pytest.mark.parametrize("agent", [CLAUDE, CODEX], ids=["claude", "codex"])


@pytest.fixture(autouse=True)
def fakes(tmp_path, monkeypatch):
    for name in ("claude", "codex"):
        (tmp_path / name).write_text(f"#!{sys.executable}\n{FAKE.read_text()}")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", os.pathsep.join([str(tmp_path), "/usr/bin", "/bin"]))
    monkeypatch.setenv("TRIAL_KEY", KEY)
    monkeypatch.setenv("OPENAI_API_KEY", "not-for-this-agent")


def attempt(agent, prompt, instructions="", servers=(), **caps):
    layout = Layout(servers=servers, confined=supervised.available())
    with open_agent(agent, lambda usage: usage.output / 1000) as act, open_arena(layout) as arena:
        return act(arena, prompt, instructions, Caps(**{"seconds": 20} | caps))


def python(code, *words, **settings):
    return Agent(AgentKind.COMMAND, (sys.executable, "-c", code, *(words or ["{prompt}"])), **settings)


def totals(done, tmp_path):
    path = tmp_path / f"log{done.suffix}"
    path.write_text(done.transcript)
    return json.loads(axibench.session(path).to_json())["tables"]["totals"][0]


@both
def test_an_answer_in_the_last_turn_counts_and_session_reads_the_same_usage(agent, tmp_path):
    done = attempt(agent, ODD, turns=2)
    assert (done.halt, done.turns, done.usd) == (Halt.ANSWERED, 2, 0.1)
    read = totals(done, tmp_path)
    assert (read["requests"], read["input"], read["output"]) == (2, 2000, 100)
    seen = json.loads(done.answer)
    assert seen["argv"][-2:] == ["--", ODD]
    assert "OPENAI_API_KEY" not in seen["env"]
    assert KEY not in done.answer + done.transcript


def test_codex_gets_instructions_and_servers_as_toml():
    server = Server("my.tasks", argv=("/bin/cat", ODD), env={"A": "\x7f😀"})
    argv = json.loads(attempt(CODEX, "go", ODD, (server,)).answer)["argv"]
    settings = tomllib.loads("\n".join(value for flag, value in pairwise(argv) if flag == "-c"))
    assert settings["developer_instructions"] == ODD
    given = settings["mcp_servers"]["my.tasks"]
    assert (given["args"], given["env"]) == ([ODD], server.env)


@both
def test_a_loop_is_stopped_at_the_dollar_cap(agent):
    done = attempt(agent, "loop", usd=0.1)
    assert done.halt is Halt.USD
    assert 2 <= done.turns < 8


@both
def test_a_loop_is_stopped_at_the_turn_cap(agent):
    done = attempt(agent, "loop", turns=2)
    assert done.halt is Halt.TURNS
    assert 2 <= done.turns < 8


@both
def test_a_crash_is_an_error_that_keeps_what_was_spent(agent):
    with pytest.raises(RunCrashed, match="out of memory") as crash:
        attempt(agent, "crash")
    assert (crash.value.usd, crash.value.is_fatal) == (0.05, False)


def test_time_that_runs_out_is_a_failure_unless_the_endpoint_was_failing():
    assert attempt(CLAUDE, "hang", seconds=1.5).halt is Halt.SECONDS
    with pytest.raises(RunCrashed, match="500"):
        attempt(CODEX, "status 500", seconds=1.5)


def test_a_refused_key_ends_the_trial():
    with pytest.raises(RunCrashed, match="401") as crash:
        attempt(CLAUDE, "status 401")
    assert crash.value.is_fatal


def test_a_server_that_did_not_start_is_an_error():
    with pytest.raises(RunCrashed, match="'tasks' did not start"):
        attempt(CLAUDE, "dead-server")


def test_an_agent_that_is_not_installed_is_named(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(AxibenchError, match="'codex' was not found"):
        attempt(CODEX, "go")


def test_a_template_gets_the_prompt_as_one_argument(tmp_path):
    echo = "import sys, json; print(json.dumps(sys.argv[1:]))"
    done = attempt(python(echo), ODD, "Be brief.")
    assert json.loads(done.answer) == [f"Be brief.\n\n{ODD}"]
    assert (done.turns, done.usd) == (None, None)
    assert totals(done, tmp_path)["requests"] == 1
    apart = attempt(python(echo, "--ask={prompt}", "{instructions}"), ODD, "Be brief.")
    assert json.loads(apart.answer) == [f"--ask={ODD}", "Be brief."]


def test_a_template_needs_no_key_and_gets_no_other_providers(monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_BASE_URL"):
        monkeypatch.delenv(name, raising=False)
    keys = python("import os; print([name for name in os.environ if 'KEY' in name])", model="claude-sonnet-4-6")
    assert attempt(keys, "go").answer == "[]"


def test_a_prompt_inside_a_shell_line_is_refused():
    with pytest.raises(UsageError, match="a shell could run it"):
        attempt(Agent(AgentKind.COMMAND, ("sh", "-c", "echo {prompt}")), "go")


def test_a_template_gets_servers_or_says_that_it_cannot():
    servers = (Server("tasks", argv=("/bin/cat", "-u")),)
    reads = python("import sys; print(open(sys.argv[1]).read())", "{mcp_config}", "{prompt}")
    assert json.loads(attempt(reads, "go", servers=servers).answer)["mcpServers"]["tasks"]["args"] == ["-u"]
    with pytest.raises(RunCrashed, match="mcp_config"):
        attempt(python("pass"), "go", servers=servers)


def test_a_template_is_capped_by_its_log(tmp_path):
    line = json.dumps({"command": "ls", "output": "a", "usage": {"input": 10, "output": 50}})
    code = f"import os, time; print({line!r}, file=open(os.environ['AXIBENCH_LOG'], 'a'), flush=True); time.sleep(60)"
    done = attempt(python(code), "go", usd=0.05)
    assert (done.halt, done.turns, done.usd) == (Halt.USD, 1, 0.05)
    assert totals(done, tmp_path)["tool_calls"] == 1


@pytest.mark.skipif(not supervised.available(), reason="nothing can confine here")
def test_a_template_reaches_its_endpoint_and_no_other_server():
    code = """
import os, sys, urllib.request as web
for url in os.environ["OPENAI_BASE_URL"], sys.argv[1]:
    headers = {"x-key": os.environ["OPENAI_API_KEY"]}
    try:
        print(web.urlopen(web.Request(url + "/responses", b'{"model": "m", "input": "hi"}', headers)).status)
    except OSError:
        print("refused")
"""
    with ScriptedModel(canned([Turn("hi")])) as model, ScriptedModel(canned([Turn("hi")])) as other:
        done = attempt(python(code, model="m", base_url=model.url, key_env="TRIAL_KEY"), other.url)
    assert done.answer.split() == ["200", "refused"]
    assert model.exchanges[0].prompt.headers["x-key"] == KEY


def test_lines_are_read_however_they_are_cut():
    data = '{"a": "é"}\nwarning\n[1]\n{"b": 2}\n{"c"'.encode()
    for size in range(1, len(data) + 1):
        lines = Lines()
        events = [event for start in range(0, len(data), size) for event in lines.events(data[start : start + size])]
        assert events == [{"a": "é"}, {"b": 2}]
