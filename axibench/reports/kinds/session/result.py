"""The findings of `session` as a Result."""

from typing import NamedTuple

from axibench.model.columns import Usd
from axibench.model.findings import session as found
from axibench.model.findings.session import Detour, SessionFindings
from axibench.model.findings.spend import DayRow, SessionRow
from axibench.model.result import Result, Table, table_of
from axibench.reports.kinds.session.actions import actions_table, in_a_line
from axibench.reports.kinds.session.bill import bill_tables
from axibench.reports.kinds.session.closing import closing_lines
from axibench.reports.kinds.session.opening import Logs, Narrowing, Trace, opening_lines, provenance
from axibench.reports.kinds.session.views import (
    Display,
    asked_for_and_not_shown,
    empty_lines,
    formats_matter,
    is_mostly_data,
    next_steps,
    views,
)

CLEARLY_DIFFERENT = "clearly_different"  # the decision that lists the conditions whose cost differs from the first's
# The AXI principle that removes each.
_PRINCIPLES = {
    Detour.HELP: "9 Contextual disclosure",
    Detour.RETRY: "6 Structured errors",
    Detour.REFETCH: "3 Content truncation",
    Detour.PAGING: "4 Pre-computed aggregates",
    Detour.REPEAT: "7 Ambient context",
    Detour.PROBE: "5 Definitive empty states",
    Detour.POLL: "4 Pre-computed aggregates",
}


class AvoidableRow(NamedTuple):
    kind: Detour
    calls: int
    tokens: int
    usd: Usd | None
    principle: str
    mostly: str


def present(findings: SessionFindings, source: Logs | Trace, narrowing: Narrowing, display: Display) -> Result:
    tables, is_trace = _tables(findings, source), isinstance(source, Trace)
    with_formats = is_trace or formats_matter(findings.savings, display) or is_mostly_data(findings.savings)
    shown = views(findings, tables, display, is_trace)
    lines: dict[str, str | list[str]] = {**empty_lines(tables, display)}
    if asked := asked_for_and_not_shown(findings, display):
        lines["asked_for"] = list(map(in_a_line, asked))
    return Result(
        kind="session",
        provenance=provenance(findings),
        tables=tables,
        about=opening_lines(findings, source, narrowing),
        views=shown,
        findings=lines | closing_lines(findings, with_formats),
        next_steps=next_steps(findings, display, is_trace),
        decisions=_decisions(findings),
    )


def _tables(findings: SessionFindings, source: Logs | Trace) -> dict[str, Table]:
    avoidable = [AvoidableRow(**each._asdict(), principle=_PRINCIPLES[each.kind]) for each in findings.avoidable]
    tables = {
        "totals": table_of(found.Totals, [findings.totals]),
        **bill_tables(findings.bill),
        "commands": table_of(found.CommandRow, findings.commands),
        "actions": actions_table(findings.actions),
        "round_trips": table_of(found.RoundTrips, [findings.round_trips] if findings.round_trips else []),
        "savings": table_of(found.Saving, findings.savings.rows),
        "avoidable": table_of(AvoidableRow, avoidable),
        "hints": table_of(found.Hints, [findings.hints] if findings.hints else []),
        "models": table_of(found.ModelRow, findings.models),
        "sessions": table_of(SessionRow, findings.spend.sessions),
        "days": table_of(DayRow, findings.spend.days),
        "timeline": table_of(found.TimelinePoint, findings.timeline),
    }
    if findings.groups:
        tables["groups"] = table_of(found.GroupRow, findings.groups.rows)
    if isinstance(source, Trace):
        tables["hint_simulation"] = table_of(found.SimulatedHints, source.simulation)
    if findings.calls is not None:
        tables["calls"] = table_of(found.CallRow, findings.calls)
    return tables


def _decisions(findings: SessionFindings) -> dict[str, list[str]]:
    if not findings.groups:
        return {}
    return {CLEARLY_DIFFERENT: [each.condition for each in findings.groups.cost_differences if each.is_clear]}
