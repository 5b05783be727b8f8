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
from axibench.reports import agent, html, markdown
from axibench.reports.kinds.audit import WORDS
from axibench.reports.kinds.audit.present import Setting, present
from axibench.reports.terminal import Screen
from tests.analyses.test_audit import NAMES, SCENARIOS
from tests.support import ROOT

TODO = compile((ROOT / "tests/tools/todo.py").read_text(), "todo.py", "exec")
WIDE = """\
ID    OWNER    STATE    TRIES    NAME
a1    ann      open     0        lint
b2    bob      done     1        test
c3    cy       open     2        build"""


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


def judged(evidence, waived=()):
    return judge(evidence, options.one_tokenizer(None, None).count, Trips(None), waived)


def presented(audit):
    return present(audit, Setting("todo", Confinement.CONFINED, 1, options.one_tokenizer(None, None)))


def of_text(kind, text):
    sample = Declared(Scenario("sample", ScenarioKind(kind), file="sample.txt"), ())
    return judged(evidence_of([sample], lambda scenario, words: Run(("sample.txt",), text, "", 0)))


@pytest.fixture
def with_fault(monkeypatch, tmp_path):
    def run(fault, waived=()):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setenv("FAULTS", fault)
        declared = [
            Declared(Scenario(line, ScenarioKind(kind), ("todo",), run_hints="view" in line), tuple(line.split()))
            for kind, line in SCENARIOS
        ]
        return judged(evidence_of(declared), waived)

    return run


def test_every_rule_has_its_words():
    assert sorted(WORDS) == sorted(rule.name for rule in RULES)
    assert all(WORDS[rule.name].needs or rule.probe for rule in RULES)


def test_without_a_fault_every_rule_passes(with_fault):
    assert {each.rule for each in with_fault("").with_status(Status.PASS)} == NAMES


@pytest.mark.parametrize("fault", sorted(NAMES))
def test_a_rule_fails_on_its_fault_and_says_why(with_fault, fault):
    result = presented(with_fault(fault))
    failures = [row for row in result.tables["findings"].rows if row["rule"] == fault and row["status"] == "fail"]
    assert result.failed and len(failures) == 1
    assert all(row["command"] and row["evidence"] and row["fix"] for row in failures)


@pytest.mark.parametrize("fault", ["few-fields", "says-zero", "hint-placeholders"])
def test_one_fault_fails_one_rule(with_fault, fault):
    assert [each.rule for each in with_fault(fault).with_status(Status.FAIL)] == [fault]


def test_each_rule_has_one_row_with_the_price_of_its_dearest_case(with_fault):
    tables = presented(with_fault("efficient-format content-first cuts-long-text unknown-flag")).tables
    assert sorted(row["rule"] for row in tables["findings"].rows) == sorted(NAMES)
    failures = [row for row in tables["findings"].rows if row["status"] == "fail"]
    for row in failures:
        cases = [case for case in tables["cases"].rows if (case["rule"], case["status"]) == (row["rule"], "fail")]
        assert row["cases"] == len(cases) and (row["tokens"] or 0) == max(case["tokens"] or 0 for case in cases)
    prices = [(row["tokens"] or 0) + (row["round_trips"] or 0) * Trips(None).overhead for row in failures]
    assert prices == sorted(prices, reverse=True) and max(row["cases"] for row in failures) > 1


@pytest.mark.parametrize("render", [agent.render, markdown.render, html.fragment, Screen(200, colour=False).render])
def test_every_view_gives_the_fix_once_and_each_case(with_fault, render):
    result = presented(with_fault("errors-on-stdout"))
    commands = [row["command"] for row in result.tables["cases"].rows if row["status"] == "fail"]
    text = render(result)
    assert len(commands) > 1 and all(command in text for command in commands)
    assert text.count("Print errors on standard output") == 1


def test_a_terminal_puts_cases_under_their_finding(with_fault):
    cards = Screen(200, colour=False).render(presented(with_fault("says-zero errors-on-stdout"))).split("\n\n")
    card = next(each for each in cards if each.startswith("says-zero"))
    assert card.count("\n  - ") == 1 and "\n  - todo task list --none: exits" in card


def test_a_waiver_covers_only_its_rule(with_fault):
    result = presented(with_fault("says-zero few-fields", waived=["says-zero", "no-prompt"]))
    assert result.failed and not with_fault("says-zero", waived=["says-zero"]).failed
    assert result.findings["waived"] == "says-zero (fails in 1 case), no-prompt (passes, so it needs no waiver)"
    assert [row["status"] for row in result.tables["cases"].rows if row["rule"] == "says-zero"] == ["waived"]


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("-c, --column NAME  the columns to show", "pass"),
        ("-T, --template <TEMPLATE>", "pass"),
        ("--format string  Format output using a custom template", "pass"),
        ("--format string  json or text", "fail"),
        ("--column-width N", "fail"),
    ],
)
def test_what_counts_as_a_fields_option(line, status):
    listing = Declared(Scenario("list", ScenarioKind.LIST, ("todo",)), ("task", "list"))
    surface = Surface("todo", CLI, (Command((), page=line),))
    evidence = gather(surface, [listing], Runner(todo, *[lambda scenario, words: todo(words)] * 2))
    assert "fields-option" in [each.rule for each in judged(evidence).with_status(Status(status))]


@pytest.mark.parametrize(
    ("kind", "text", "rule", "status"),
    [
        ("list", "ID  STATE\n1   open\n2   open", "efficient-format", "fail"),
        ("list", "tasks[3]{id}:\n  1", "efficient-format", "pass"),
        ("list", "tasks[3]{id}:\n  1", "true-lengths", "fail"),
        ("list", "tasks[1]: a\nrows to count", "true-lengths", "pass"),
        ("list", "a first\nb second\n2 snapshots", "states-total", "pass"),
        ("list", "a first\nb second\n(2 rows)", "states-total", "pass"),
        ("list", "1 first\n2 second", "states-total", "fail"),
        ("list", '{"tasks": [{"id": 1}], "help": ["Close 1 task"]}', "states-total", "fail"),
        (
            "detail",
            "scanning...\nStats in raw mode:\n  Total Files:  12\n   Total Size:  8 B",
            "efficient-format",
            "pass",
        ),
        ("detail", "Repository\n==========\nName: main\nSize (MB): 3", "efficient-format", "pass"),
        ("detail", "It went well.\nNote: nothing changed", "efficient-format", "fail"),
        ("list", f"{WIDE}\nFound 3 jobs in 2 queues", "states-total", "pass"),
        ("list", f"{WIDE}\nAsked 2 servers", "states-total", "fail"),
        ("list", f"total 48\n{WIDE}", "states-total", "fail"),
        ("list", WIDE.replace("build", "word " * 60), "no-long-text-in-lists", "fail"),
        ("list", "NAME  STATE\nab    on\ncd    off\nef    on\n\n3 units listed.", "efficient-format", "pass"),
        ("empty", WIDE, "says-zero", "fail"),
        ("empty", "Elapsed 0.2s", "says-zero", "fail"),
        ("empty", "tasks[2]{id,n}:\n  1,0\n  2,0", "says-zero", "fail"),
        ("detail", "title: Should we continue?", "no-prompt", "pass"),
    ],
)
def test_a_finding_is_true_of_the_text(kind, text, rule, status):
    audit = of_text(kind, text)
    assert rule in [each.rule for each in audit.with_status(Status(status))]


def test_a_cut_of_a_format_that_is_only_read_is_measured_in_toon():
    rows = {row["rule"]: row for row in presented(of_text("list", WIDE)).tables["findings"].rows}
    assert rows["few-fields"]["status"] == "fail" and rows["few-fields"]["tokens"] > 0
    assert "as table, where TOON" in rows["efficient-format"]["evidence"]


def test_the_place_of_a_diagnostic_is_one_field():
    lines = [f"src/a.py:{line}:5: error: Name is not defined  [name-defined]" for line in (3, 8, 9)]
    audit = of_text("list", "\n".join([*lines, "Found 3 errors in 1 file"]))
    assert {"few-fields", "states-total"} <= {each.rule for each in audit.with_status(Status.PASS)}
