import sys

import pytest
import tomli_w

import axibench
from axibench.analyses.audit import RULES
from axibench.execution import programs, sandbox
from tests.support import ROOT, cli, needs_sandbox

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
    def run(declared=SCENARIOS):
        monkeypatch.setenv("FAULTS", "")
        monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
        scenarios = [
            {"kind": kind, "command": [*TODO, *words.split()], "run_hints": "view" in words} for kind, words in declared
        ]
        return axibench.audit(config=write("axibench.toml", tomli_w.dumps({"command": TODO, "scenario": scenarios})))

    return run


@pytest.fixture
def tool(write):
    """It starts at once, and has no help."""
    source = 'case "$*" in list) printf "a\\nb\\n2 tasks\\n";; none) ;; *) echo "no database" >&2; exit 1;; esac'
    return ["sh", str(write("tool.sh", source))]


def with_status(report, status):
    return {row["rule"] for row in report.tables["findings"] if row["status"] == status}


def test_every_rule_passes_on_a_good_cli(audit, tmp_path):
    report = audit()
    assert with_status(report, "pass") == NAMES and report.ok
    assert (tmp_path / "calls").read_text().count("task close 1\n") == 2  # as declared, and never as a hint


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


def test_another_tools_scenarios_and_waivers_do_not_apply(tool, write, tmp_path):
    scenario = '[[scenario]]\nkind = "mutation"\ncommand = "touch ran"'
    write("axibench.toml", f'command = "touch"\nwaive = ["says-zero"]\n{scenario}')
    done = cli("audit", "--scenario", "empty=none", "--", *tool, cwd=tmp_path)
    assert done.returncode == 3 and "says-zero,5,fail" in done.stdout and not (tmp_path / "ran").exists()


def test_a_failing_help_leaves_the_scenarios_to_be_judged(tool):
    report = axibench.audit(tool, scenario=["list=list", "empty=none"])
    assert "states-total" in with_status(report, "pass")
    assert {"says-zero", "flags-and-examples"} <= with_status(report, "fail")
    assert "--help exited 1" in report.result.findings["help_not_read"]
    with pytest.raises(axibench.AxibenchError, match="--help exited 1"):
        axibench.audit(tool)
    with pytest.raises(axibench.AxibenchError, match="no-such-program"):
        axibench.audit("no-such-program", scenario="list=list")


def test_waiving_each_failed_rule_passes_the_run(tool, write):
    failed = with_status(axibench.audit(tool, scenario="empty=none"), "fail")
    config = write("axibench.toml", tomli_w.dumps({"waive": sorted(failed)}))
    report = axibench.audit(tool, scenario="empty=none", config=config)
    assert failed and with_status(report, "waived") == failed and report.ok


def test_an_unknown_rule_cannot_be_waived(write):
    with pytest.raises(axibench.AxibenchError, match="unknown rule 'errors-on-stdot' in waive"):
        axibench.audit(TODO, config=write("axibench.toml", 'waive = ["errors-on-stdot"]'))


def test_a_file_stands_for_a_command(tool, write, tmp_path):
    write("sample.txt", "Elapsed 0.2s")
    write("axibench.toml", '[[scenario]]\nkind = "empty"\nfile = "sample.txt"')
    assert "says-zero" in with_status(axibench.audit(tool, config=tmp_path), "fail")
