"""The findings of `session` as a Result."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.model.columns import Usd
from axibench.model.findings import session as found
from axibench.model.findings.session import Detour, SessionFindings
from axibench.model.findings.spend import DayRow, SessionRow
from axibench.model.result import NextStep, Result, Table, View, table_of
from axibench.reports.kinds.session.actions import actions_table
from axibench.reports.kinds.session.bill import bill_tables
from axibench.reports.kinds.session.closing import closing_lines
from axibench.reports.kinds.session.opening import Logs, Narrowing, Trace, opening_lines, provenance

_COMMANDS_SHOWN = 10  # so that the tables below them stay on the first screen
_CALLS_SHOWN = 100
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


def present(findings: SessionFindings, source: Logs | Trace, narrowing: Narrowing) -> Result:
    return Result(
        kind="session",
        provenance=provenance(findings),
        tables=_tables(findings, source),
        about=opening_lines(findings, source, narrowing),
        views=_views(findings, source),
        findings=closing_lines(findings),
        next_steps=_next_steps(findings, source),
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


def _views(findings: SessionFindings, source: Logs | Trace) -> list[View]:
    views = []
    if findings.groups:
        title = "For each session, with 95% intervals"
        views.append(View("groups", ("measure", "condition", "sessions", "mean", "low", "high"), title=title))
    title = "Modelled bill" if isinstance(source, Trace) else "Bill"
    views.append(
        View("totals", ("requests", "tool_calls", "input", "cache_write", "cache_read", "output", "usd"), title=title)
    )
    views.append(_commands_view(findings.commands))
    if findings.savings.reencoded_results:
        views.append(_savings_view(findings.savings))
    views.append(View("avoidable", ("kind", "calls", "tokens", "usd", "principle"), title="Avoidable round trips"))
    if isinstance(source, Trace):
        title = "Simulation: tokens of hints and of the failed calls they cause"
        views.append(View("hint_simulation", ("follow_rate", "tokens"), across="hints", title=title))
    if findings.calls is not None:
        views.append(View("calls", ("id", "command", "tokens"), _CALLS_SHOWN))
    return views


def _commands_view(commands: Sequence[found.CommandRow]) -> View:
    columns = ["command", "calls", "tokens", "median", "largest", "usd"]
    if any(row.piped or row.several for row in commands):
        columns += ["piped", "several"]
    return View("commands", tuple(columns), _COMMANDS_SHOWN, bar="tokens", title="By command, with later re-reads")


def _savings_view(savings: found.Savings) -> View:
    columns = ("policy", "kind", "tokens", "change", "saved_usd", "bill_share", "round_trips")
    return View("savings", columns, title=f"All tool output under each policy, against {savings.baseline}")


def _next_steps(findings: SessionFindings, source: Logs | Trace) -> list[NextStep]:
    if isinstance(source, Trace):
        return [NextStep("to measure real sessions", ("session", "<log or folder>"))]
    if findings.commands:
        return [NextStep("to see what to cut from a costly command", ("profile", "--", "<command>"))]
    return []
