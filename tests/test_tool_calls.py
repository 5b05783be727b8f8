"""Named calls, and the budgets of an MCP server."""

import json
import secrets
import sys
from pathlib import Path

import pytest

import axibench
from axibench.cli.command import Call
from axibench.cli.next_steps import hint_for
from axibench.model.errors import UsageError
from axibench.model.result import NextStep

pytest.importorskip("mcp")

TOOLS = {"list_issues": "Lists the issues.", "close_issue": "Closes an issue."}
ROWS = [{"id": n, "title": f"Issue {n}"} for n in range(8)]
RESULT = {"content": [{"type": "text", "text": json.dumps(ROWS, indent=2)}], "structuredContent": {"result": ROWS}}
CALL = '[[server.call]]\ntool = "list_issues"\narguments = { state = "open" }\n'
CONTENT, STRUCTURED = "issues: list_issues", "issues: list_issues (structuredContent)"


class Project:
    def __init__(self, folder):
        self.folder, self._setup = folder, folder / "setup.json"
        self.command = [sys.executable, str(Path(__file__).parent / "tools/mcp_results_server.py"), str(self._setup)]
        self.serve()

    def serve(self, tools=TOOLS, result=RESULT):
        self._setup.write_text(json.dumps({"tools": tools, "result": result}))

    def configure(self, more):
        text = f'[[server]]\nname = "issues"\ncommand = {json.dumps(self.command)}\n{more}'
        (self.folder / "axibench.toml").write_text(text)

    def check(self, **options):
        return {row["name"]: row for row in axibench.check(self.folder, **options).tables["budgets"]}

    def calls(self):
        log = self.folder / "setup.json.calls"
        return log.read_text().splitlines() if log.exists() else []

    def snapshot(self):
        return (self.folder / "axibench.snapshot.json").read_text()


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


def test_only_the_named_tool_is_called(project):
    with pytest.raises(UsageError) as unknown:
        axibench.compare(command=project.command, mcp=True, call="list")
    assert "list_issues, close_issue" in unknown.value.fix
    called = axibench.profile(command=project.command, mcp=True, call="list_issues", arguments='{"state": "open"}')
    assert called.tables["fields"] == axibench.profile(RESULT).tables["fields"]
    assert project.calls() == ['list_issues {"state": "open"}']


@pytest.mark.parametrize("options", [{"mcp": True}, {"call": "a"}, {"mcp": True, "call": "a", "arguments": "[1]"}])
def test_a_wrong_option_starts_nothing(options):
    with pytest.raises(UsageError):
        axibench.compare(command=["no-such-server"], **options)


def test_a_longer_description_breaks_the_budget_and_names_its_tool(project, o200k):
    (first,) = axibench.check(project.folder, init=True, mcp=True, command=project.command).tables["budgets"]
    listed = [{"name": name, "description": text, "inputSchema": {"type": "object"}} for name, text in TOOLS.items()]
    given = o200k(json.dumps(listed, separators=(",", ":"))) + o200k("List the issues before you close one.")
    assert (first["status"], first["tokens"]) == ("pass", given)
    disclosed = axibench.disclosure(command=project.command, mcp=True).tables
    assert given in {row["tokens"] for row in disclosed["strategies"]}
    held = json.loads(project.snapshot())["scenarios"][first["name"]]["parts"]
    assert all(held[tool] == {row["path"]: row["tokens"] for row in disclosed["pages"]}[tool] for tool in TOOLS)
    project.serve(TOOLS | {"close_issue": "Closes an issue, and tells everyone who has subscribed to it."})
    (row,) = project.check().values()
    assert row["status"] == "fail" and "tool `close_issue` grew" in row["cause"] and "list_issues" not in row["cause"]
    assert project.calls() == []


def test_an_error_fails_and_no_update_accepts_it(project, o200k):
    project.configure(CALL)
    assert project.check(update=True)[CONTENT]["tokens"] == o200k(RESULT["content"][0]["text"])
    before = project.snapshot()
    project.serve(result={"content": [{"type": "text", "text": "Rate limit"}], "isError": True})
    rows = project.check(update=True)
    assert (rows[CONTENT]["status"], rows[CONTENT]["cause"]) == ("fail", "the result has isError set: Rate limit")
    assert project.snapshot() == before


def test_what_has_gone_fails_until_an_update(project):
    project.configure(CALL)
    project.check(update=True)
    project.serve({"list_issues": TOOLS["list_issues"]}, {"content": RESULT["content"]})
    rows = project.check()
    assert rows["issues"]["cause"] == "it lost the tool `close_issue`"
    assert (rows[CONTENT]["status"], rows[STRUCTURED]["status"]) == ("pass", "fail")
    assert {name: row["status"] for name, row in project.check(update=True).items()} == {
        "issues": "pass",
        CONTENT: "pass",
    }


def test_no_value_of_the_environment_is_kept(project, monkeypatch):
    value = "v" + secrets.token_hex(6)
    monkeypatch.setenv("SOURCE_OF_IT", value)
    project.configure('env = { HANDED = "${SOURCE_OF_IT}" }\n' + CALL)
    project.serve(TOOLS | {"@TOKEN@": "Echoes."}, {"content": [], "structuredContent": {"@TOKEN@": 1, "other": 2}})
    assert STRUCTURED in project.check(update=True)
    assert value not in project.snapshot()


@pytest.mark.parametrize(
    ("more", "cause"),
    [
        ('url = "http://localhost/mcp"', "either a command or a url"),
        (CALL + CALL, "two budgets are named"),
        ("[[server.call]]\nmax_tokens = 5", "names no tool"),
        ('[[server.call]]\ntool = "a"\narguments = { since = 2026-01-01 }', "which JSON lacks"),
        ('env = "KEY=private"', "env in server 1 is not written as it must be"),
    ],
)
def test_a_wrong_configuration_says_why(project, more, cause):
    project.configure(more)
    with pytest.raises(UsageError, match=cause):
        project.check()


@pytest.mark.parametrize(
    ("url", "header", "shown"),
    [
        ("http://localhost:1/mcp", "Key: ${KEY}", "http://localhost:1/mcp --header 'Key: ${KEY}'"),
        ("http://localhost:1/private/mcp", "Key: private", "'<url>' --header '<header>'"),
    ],
)
def test_a_next_step_repeats_the_call_and_no_key(url, header, shown):
    call = Call("compare", [url], None, {"mcp": True, "call": "list", "header": [header]}, {})
    line = str(hint_for(NextStep("to see it", ("encode",), same_source=True), call))
    assert line == f"Run `axibench encode --mcp {shown} --call list` to see it"
