"""An audit's findings as a Result: a row for each case, and for each rule that had none."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from axibench.model.columns import Usd
from axibench.model.config import ScenarioKind
from axibench.model.evidence import Probe, Sample
from axibench.model.findings.audit import AuditFindings, Finding, Status
from axibench.model.result import NextStep, Result, View, table_of
from axibench.model.run import Confinement
from axibench.reports.kinds.audit import WORDS
from axibench.reports.kinds.audit.words import ending, telling_line
from axibench.tokenizers.base import Tokenizer, provenance

_COMMANDS_SHOWN = 4  # of those that one case covers: what fits in a cell
_COLUMNS = ("rule", "principle", "status", "command", "evidence", "fix", "tokens", "round_trips")
_DECLARE_A_LIST = NextStep("to have a list checked too", ("audit", "--scenario", "list=<arguments>"), same_source=True)


class Setting(NamedTuple):
    """What was audited, and how."""

    tool: str
    confinement: Confinement
    scenarios: int
    tokenizer: Tokenizer


class FindingRow(NamedTuple):
    principle: int
    rule: str
    status: Status
    command: str
    evidence: str
    fix: str
    tokens: int | None = None
    round_trips: int | None = None
    usd: Usd | None = None
    occupancy: int = 0  # no column: it orders the faults that have no price in dollars


def present(audit: AuditFindings, setting: Setting) -> Result:
    rows = sorted((row for finding in audit.findings for row in _rows(finding)), key=_dearest_first)
    failures = [row for row in rows if row.status is Status.FAIL]
    return Result(
        kind="audit",
        provenance={"tokenizers": provenance([setting.tokenizer])},
        tables={"findings": table_of(FindingRow, rows, without=["occupancy"])},
        about={
            "tool": setting.tool,
            "ran": setting.confinement.value,
            "scenarios": setting.scenarios,
            "tokenizer": setting.tokenizer.label,
        },
        views=[View("findings", _COLUMNS, len(failures), title="Findings, dearest first", cards=True)],
        findings=_closing_lines(audit),
        failed=audit.failed,
        next_steps=[] if setting.scenarios else [_DECLARE_A_LIST],
    )


def _dearest_first(row: FindingRow) -> tuple[float, ...]:
    return list(Status).index(row.status), -(row.usd or 0), -row.occupancy, row.principle


def _rows(finding: Finding) -> Iterator[FindingRow]:
    if finding.status is Status.NOT_CHECKED:
        command, reason = "", "there was nothing to judge"
        if finding.hindered:
            command, reason = finding.hindered[0].command, _hindrance(finding.hindered[0])
        yield FindingRow(finding.principle, finding.rule, finding.status, command, reason, f"Needs {_needs(finding)}")
    words = WORDS[finding.rule]
    for each in finding.cases:
        yield FindingRow(
            finding.principle,
            finding.rule,
            each.status,
            command="; ".join([each.case.command, *each.case.also][:_COMMANDS_SHOWN]),
            evidence=words.evidence(each.case),
            fix=words.fix if each.status is Status.FAIL else "",
            tokens=each.price.tokens,
            round_trips=each.price.round_trips,
            usd=each.price.usd,
            occupancy=each.price.occupancy,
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


def _closing_lines(audit: AuditFindings) -> dict[str, Any]:
    failed, passed = audit.with_status(Status.FAIL), audit.with_status(Status.PASS)
    unchecked = audit.with_status(Status.NOT_CHECKED)
    needing: dict[str, list[str]] = defaultdict(list)
    for finding in unchecked:
        needing[_needs(finding)].append(finding.rule)
    lines = {
        "did_not_run": [f"{each.command}: {_why_it_did_not_run(each)}" for each in audit.did_not_run],
        "not_judged": [f"{each.command}: {_hindrance(each)}" for each in audit.denied],
        "passed": ", ".join(each.rule for each in passed),
        "not_checked": [f"{', '.join(names)} (needs {needs})" for needs, names in needing.items()],
        "result": f"of {len(audit.findings)} rules, {len(failed)} failed, {len(passed)} passed "
        f"and {len(unchecked)} were not checked",
    }
    return {key: line for key, line in lines.items() if line}
