"""The rules and their words, on the evidence of a tool that runs in this process."""

import io
import sys
from contextlib import redirect_stderr, redirect_stdout
from traceback import print_exc

import pytest

from axibench.analyses.audit import RULES
from axibench.analyses.audit.judge import judge
from axibench.analyses.cost import Trips
from axibench.api import options
from axibench.api.evidence import Declared, Runner, gather
from axibench.model.config import Scenario, ScenarioKind
from axibench.model.findings.audit import Status
from axibench.model.run import Confinement, Run
from axibench.model.surface import CLI, Command, Surface
from axibench.reports.kinds.audit import WORDS
from axibench.reports.kinds.audit.present import Setting, present
from tests.analyses.test_audit import NAMES, SCENARIOS
from tests.support import ROOT

TODO = compile((ROOT / "tests/tools/todo.py").read_text(), "todo.py", "exec")


def todo(words, names=None):
    out, err, status = io.StringIO(), io.StringIO(), 0
    with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
        patch.setattr(sys, "argv", ["todo", *words])
        try:
            exec(TODO, {} if names is None else names)
        except SystemExit as end:
            status = end.code
        except KeyError:
            print_exc()
            status = 1
    return Run(("todo", *words), out.getvalue(), err.getvalue(), status)


def commands_under(path):
    names = {}
    page = todo([*path, "--help"], names).stdout
    yield Command(path, flags=tuple(names["flags"]), page=page)
    for child in names["node"] or ():
        yield from commands_under((*path, child))


def evidence_of(declared, answer=lambda scenario, words: todo(words)):
    return gather(Surface("todo", CLI, tuple(commands_under(()))), declared, Runner(todo, answer, answer))


def judged(evidence):
    return judge(evidence, options.one_tokenizer(None, None).count, Trips(None))


@pytest.fixture
def with_fault(monkeypatch, tmp_path):
    def run(fault):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("FAULTS", fault)
        declared = [
            Declared(Scenario(line, ScenarioKind(kind), ("todo",), run_hints="view" in line), tuple(line.split()))
            for kind, line in SCENARIOS
        ]
        return judged(evidence_of(declared))

    return run


def test_every_rule_has_its_words():
    assert sorted(WORDS) == sorted(rule.name for rule in RULES)
    assert all(WORDS[rule.name].needs or rule.probe for rule in RULES)


def test_without_a_fault_every_rule_passes(with_fault):
    assert {each.rule for each in with_fault("").with_status(Status.PASS)} == NAMES


@pytest.mark.parametrize("fault", sorted(NAMES))
def test_a_rule_fails_on_its_fault_and_says_why(with_fault, fault):
    result = present(with_fault(fault), Setting("todo", Confinement.CONFINED, 1, options.one_tokenizer(None, None)))
    failures = [row for row in result.tables["findings"].rows if row["rule"] == fault and row["status"] == "fail"]
    assert result.failed and failures
    assert all(row["command"] and row["evidence"] and row["fix"] for row in failures)


@pytest.mark.parametrize("fault", ["few-fields", "says-zero", "hint-placeholders"])
def test_one_fault_fails_one_rule(with_fault, fault):
    assert [each.rule for each in with_fault(fault).with_status(Status.FAIL)] == [fault]


@pytest.mark.parametrize(
    ("kind", "text", "rule", "status"),
    [
        ("list", "ID  STATE\n1   open\n2   open", "efficient-format", "fail"),
        ("list", "tasks[3]{id}:\n  1", "efficient-format", "pass"),
        ("list", "tasks[3]{id}:\n  1", "true-lengths", "fail"),
        ("list", "tasks[1]: a\nrows to count", "true-lengths", "pass"),
        ("empty", "Elapsed 0.2s", "says-zero", "fail"),
        ("empty", "tasks[2]{id,n}:\n  1,0\n  2,0", "says-zero", "fail"),
        ("detail", "title: Should we continue?", "no-prompt", "pass"),
    ],
)
def test_a_finding_is_true_of_the_text(kind, text, rule, status):
    sample = Declared(Scenario("sample", ScenarioKind(kind), file="sample.txt"), ())
    audit = judged(evidence_of([sample], lambda scenario, words: Run(("sample.txt",), text, "", 0)))
    assert rule in [each.rule for each in audit.with_status(Status(status))]
