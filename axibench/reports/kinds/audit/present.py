"""An audit's findings as a Result: a row for each rule, and under it a row for each case."""

from collections import defaultdict
from typing import Any, NamedTuple

from axibench.model.columns import Usd
from axibench.model.config import ScenarioKind
from axibench.model.evidence import Probe, Sample
from axibench.model.findings.audit import AuditFindings, Finding, PricedCase, Status
from axibench.model.result import NextStep, Result, View, table_of
from axibench.model.run import Confinement
from axibench.model.text import plural
from axibench.reports.kinds.audit import WORDS
from axibench.reports.kinds.audit.words import ending, telling_line
from axibench.tokenizers.base import Tokenizer, provenance

_COMMANDS_SHOWN = 4  # of those that one case covers: what fits in a cell
_OF_A_FINDING = ("rule", "principle", "status", "cases", "fix", "tokens", "round_trips")
_OF_A_CASE = ("rule", "command", "evidence")
_DECLARE_A_LIST = NextStep("to have a list checked too", ("audit", "--scenario", "list=<arguments>"), same_source=True)


class Setting(NamedTuple):
    """What was audited, and how."""

    tool: str
    confinement: Confinement
    scenarios: int
    tokenizer: Tokenizer
    help_error: str | None = None  # why the root help page could not be read


class FindingRow(NamedTuple):
    """A rule's verdict. Its command, evidence and price are those of its dearest case."""

    principle: int
    rule: str
    status: Status
    command: str
    evidence: str
    fix: str
    tokens: int | None = None
    round_trips: int | None = None
    usd: Usd | None = None
    cases: int = 0  # that break the rule or, if none does, that keep it


class CaseRow(NamedTuple):
    rule: str
    status: Status
    command: str
    evidence: str
    tokens: int | None
    round_trips: int | None
    usd: Usd | None


def present(audit: AuditFindings, setting: Setting) -> Result:
    failed = audit.with_status(Status.FAIL)
    cases = [_case_row(finding, each) for finding in audit.findings for each in finding.cases]
    cases.sort(key=lambda row: row.status.rank)
    return Result(
        kind="audit",
        provenance={"tokenizers": provenance([setting.tokenizer])},
        tables={"findings": table_of(FindingRow, map(_finding_row, audit.findings)), "cases": table_of(CaseRow, cases)},
        about={
            "tool": setting.tool,
            "ran": setting.confinement.value,
            "scenarios": setting.scenarios,
            "tokenizer": setting.tokenizer.label,
        },
        views=[
            View("findings", _OF_A_FINDING, len(failed), title="Failed rules, most expensive first", cards=True),
            View(
                "cases",
                _OF_A_CASE,
                sum(len(each.faults) for each in failed),
                title="The commands that broke them",
                cards=True,
            ),
        ],
        findings=_closing_lines(audit, setting),
        failed=audit.failed,
        next_steps=[] if setting.scenarios else [_DECLARE_A_LIST],
    )


def _finding_row(finding: Finding) -> FindingRow:
    if not finding.cases:
        command, reason = "", "there was nothing to judge"
        if finding.hindered:
            command, reason = finding.hindered[0].command, _hindrance(finding.hindered[0])
        return FindingRow(finding.principle, finding.rule, finding.status, command, reason, f"Needs {_needs(finding)}")
    dearest = _case_row(finding, finding.cases[0])
    return FindingRow(
        finding.principle,
        finding.rule,
        finding.status,
        command=dearest.command,
        evidence=dearest.evidence,
        fix=WORDS[finding.rule].fix if finding.faults else "",
        tokens=dearest.tokens,
        round_trips=dearest.round_trips,
        usd=dearest.usd,
        cases=len(finding.faults or finding.cases),
    )


def _case_row(finding: Finding, priced: PricedCase) -> CaseRow:
    return CaseRow(
        finding.rule,
        priced.status,
        command="; ".join([priced.case.command, *priced.case.also][:_COMMANDS_SHOWN]),
        evidence=WORDS[finding.rule].evidence(priced.case),
        tokens=priced.price.tokens,
        round_trips=priced.price.round_trips,
        usd=priced.price.usd,
    )


def _hindrance(probe: Sample) -> str:
    if probe.run.denied is None:
        return ending(probe)
    return f"run confined, it was denied {probe.run.denied.value}, {ending(probe)} and prints {telling_line(probe)}"


def _needs(finding: Finding) -> str:
    if not finding.hindered:
        return WORDS[finding.rule].needs
    probe = finding.hindered[0]
    if probe.kind is ScenarioKind.HOME:
        return "a home scenario: --scenario home"
    if probe.kind is Probe.VERSION:
        options = " ".join(f"--scenario detail={each.words[0]}" for each in finding.hindered)
        return f"a detail scenario for each flag: {options}"
    return f"an error scenario: --scenario error={probe.words[0]}"


def _why_it_did_not_run(sample: Sample) -> str:
    return ending(sample) if sample.run.stopped else f"{ending(sample)}, {telling_line(sample)}"


def _waiver(finding: Finding) -> str:
    if finding.faults:
        return f"{finding.rule} (fails in {plural(len(finding.faults), 'case')})"
    return f"{finding.rule} ({'passes, so it needs no waiver' if finding.cases else 'not checked'})"


def _tally(audit: AuditFindings) -> str:
    number = {status: len(audit.with_status(status)) for status in Status}
    counts = [f"{number[Status.FAIL]} failed", f"{number[Status.PASS]} passed"]
    if number[Status.WAIVED]:
        counts.append(f"{number[Status.WAIVED]} waived")
    return f"of {len(audit.findings)} rules, {', '.join(counts)} and {number[Status.NOT_CHECKED]} were not checked"


def _closing_lines(audit: AuditFindings, setting: Setting) -> dict[str, Any]:
    unchecked = audit.with_status(Status.NOT_CHECKED)
    needing: dict[str, list[str]] = defaultdict(list)
    for finding in unchecked:
        needing[_needs(finding)].append(finding.rule)
    lines = {
        "help_not_read": setting.help_error,
        "did_not_run": [f"{each.command}: {_why_it_did_not_run(each)}" for each in audit.did_not_run],
        "not_judged": [f"{each.command}: {_hindrance(each)}" for each in audit.denied],
        "waived": ", ".join(map(_waiver, audit.with_status(Status.WAIVED))),
        "passed": ", ".join(each.rule for each in audit.with_status(Status.PASS)),
        "not_checked": [f"{', '.join(names)} (needs {needs})" for needs, names in needing.items()],
        "result": _tally(audit),
    }
    return {key: line for key, line in lines.items() if line}
