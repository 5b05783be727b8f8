import sys

import pytest
import tomli_w

import axibench
from axibench.analyses.audit import RULES
from axibench.execution import programs, sandbox
from tests.support import ROOT, cli, needs_sandbox, on_terminal, posix_only

pytestmark = needs_sandbox

TODO = [sys.executable, "-S", "-E", str(ROOT / "tests/tools/todo.py")]
SCENARIOS = [
    ("list", "task list"),
    ("detail", "task view 1"),
    ("detail", "task"),
    ("empty", "task list --none"),
    ("error", "task view 404"),
    ("mutation", "task close 1"),
    ("mutation", "hooks install"),
    ("hook", "hooks session"),
]
NAMES = {rule.name for rule in RULES}


@pytest.fixture
def audit(write, monkeypatch, tmp_path):
    def run(*faults, declared=SCENARIOS):
        monkeypatch.setenv("FAULTS", " ".join(faults))
        monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
        scenarios = [
            {"kind": kind, "command": [*TODO, *words.split()], "run_hints": "view" in words} for kind, words in declared
        ]
        return axibench.audit(config=write("axibench.toml", tomli_w.dumps({"command": TODO, "scenario": scenarios})))

    return run


def with_status(report, status):
    return {row["rule"] for row in report.tables["findings"] if row["status"] == status}


def test_every_rule_passes_on_a_good_cli(audit, tmp_path):
    report = audit()
    assert [row for row in report.tables["findings"] if row["status"] != "pass"] == []
    assert with_status(report, "pass") == NAMES and report.ok
    assert (tmp_path / "calls").read_text().count("task close 1\n") == 2  # as declared, and never as a hint


def test_faults_are_found_and_the_dearest_comes_first(audit):
    faults = {"efficient-format", "content-first", "cuts-long-text", "no-stack-trace", "variant-flat-when-small"}
    report = audit(*faults)
    assert faults <= with_status(report, "fail")
    failures = [row for row in report.tables["findings"] if row["status"] == "fail"]
    assert all(row["command"] and row["evidence"] and row["fix"] for row in failures)
    prices = [row["usd"] or 0 for row in failures]
    assert prices == sorted(prices, reverse=True)


def test_unasked_it_runs_no_subcommand_and_passes_nothing_unseen(audit, monkeypatch):
    started, confined = [], sandbox.run
    monkeypatch.setattr(
        sandbox, "run", lambda argv, *rest, **named: started.append(argv) or confined(argv, *rest, **named)
    )
    monkeypatch.delattr(programs, "run")  # nothing runs unconfined
    report = audit(declared=[])
    calls = {" ".join(argv[len(TODO) :]) for argv in started if {"help", "--help"}.isdisjoint(argv)}
    assert calls == {"", "--version", "-V", "-v", "--no-such-flag-zq", "no-such-command-zq"}
    assert {"few-fields", "says-zero", "repeat-exits-0"} <= with_status(report, "not-checked")
    assert all(row["fix"].startswith("Needs a") for row in report.tables["findings"] if row["status"] == "not-checked")


def test_another_tools_scenarios_are_not_run(write, tmp_path):
    write("axibench.toml", '[[scenario]]\nkind = "mutation"\ncommand = "touch ran"')
    done = cli("audit", "--scenario", "list=task list", "--", *TODO, cwd=tmp_path, env={"FAULTS": "few-fields"})
    assert done.returncode == 3 and "few-fields,2,fail" in done.stdout and not (tmp_path / "ran").exists()


@posix_only
def test_on_a_terminal(monkeypatch):
    monkeypatch.setenv("FAULTS", "content-first")
    assert "  evidence: prints help in place of content" in on_terminal("audit", "--", *TODO)


def test_a_file_stands_for_a_command(write, tmp_path):
    write("sample.txt", "Elapsed 0.2s")
    write("axibench.toml", '[[scenario]]\nkind = "empty"\nfile = "sample.txt"')
    assert "says-zero" in with_status(axibench.audit(TODO, config=tmp_path), "fail")
