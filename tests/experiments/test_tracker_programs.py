"""The tracker as real programs: under the audit, under the official MCP client, and called side by side."""

import json
import os
import subprocess
import sys

import pytest

from axibench.execution import supervised
from axibench.execution.mcp.client import connect
from axibench.experiments import FOLDERS
from axibench.model.mcp import Server

GRADE = f"{FOLDERS['tracker']}/example/grade"
TRACKER = f"{FOLDERS['tracker']}/example/tool/tracker"


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("AXIBENCH_PYTHON", sys.executable)
    monkeypatch.setenv("PATH", os.path.dirname(TRACKER), prepend=os.pathsep)


def grade(*words):
    return subprocess.run([GRADE, *words], capture_output=True).returncode


def test_the_official_client_solves_a_task():
    assert grade("seed", "mcp") == 0
    with connect(Server("tracker", argv=(TRACKER, "serve")), timeout=30) as connection:
        assert len(connection.listing().tools) == 15
        assert connection.call("task_close", {"id": 204})["isError"]
        assert grade("check", "close-open") == 1
        assert not connection.call("task_start", {"id": 204})["isError"]
        assert not connection.call("task_close", {"id": 204})["isError"]
    assert grade("check", "close-open") == 0
    assert grade("check", "no-such-task") == 2


def test_changes_made_side_by_side_are_all_kept():
    grade("seed", "json")
    calls = [
        subprocess.Popen([TRACKER, "task", "comment", "201", text], stdout=subprocess.DEVNULL) for text in "abcdef"
    ]
    assert [call.wait() for call in calls] == [0] * len(calls)
    assert sorted(json.loads(subprocess.check_output([TRACKER, "task", "view", "201"]))["comments"]) == list("abcdef")


def test_the_axi_cli_passes_the_audit_but_for_the_groups_that_folding_needs():
    if not supervised.available():
        pytest.skip("nothing can confine the audit's runs")
    grade("seed", "axi")
    scenarios = ["list=task list", "detail=task view 261", "empty=task list --search zebra"]
    scenarios += ["error=task view 404", "mutation=task close 210"]
    options = [f"--scenario={scenario}" for scenario in scenarios]
    audit = subprocess.run(
        [sys.executable, "-m", "axibench", "audit", "--json", *options, "--", "tracker"], capture_output=True
    )
    findings = json.loads(audit.stdout)["tables"]["findings"]
    assert [each["rule"] for each in findings if each["status"] == "fail"] == ["variant-flat-when-small"]
    assert sum(each["status"] == "pass" for each in findings) >= 28
