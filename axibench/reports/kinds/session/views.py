"""What a session report shows: its first screen or the tables that were asked for, and the way to the rest."""

import shlex
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axibench.model.errors import unknown
from axibench.model.findings.actions import ActionKind, RankedAction
from axibench.model.findings.session import Savings, SessionFindings
from axibench.model.result import NextStep, Table, View

# So that the bill, the commands and the actions share one screen.
_COMMANDS_SHOWN = 5
_ACTIONS_SHOWN = 3
_ROWS_ASKED_FOR = 100
# A format is worth a table if it saves this much, in percent. The second serves where the bill is unknown: tool output
# is often a fifth of it.
_NOTABLE_OF_BILL = 1.0
_NOTABLE_OF_TOOL_OUTPUT = 5.0
_MOSTLY_DATA = 50.0  # percent of tool output; from here it is news even that no format saves anything


class Display(NamedTuple):
    """What the user asked to see."""

    tables: Sequence[str] = ()  # in place of the first screen
    formats: bool = False  # whether an option named a format or a cut
    actions: Sequence[ActionKind] = ()  # those that an option asked for


def formats_matter(savings: Savings, display: Display) -> bool:
    """Whether the table of policies earns its room. A cut that saves much is among the actions already."""
    if display.formats or "savings" in display.tables:
        return True
    best = savings.cheapest_lossless
    if best is None:
        return False
    if best.bill_share is not None:
        return best.bill_share >= _NOTABLE_OF_BILL
    return -(best.change or 0) >= _NOTABLE_OF_TOOL_OUTPUT


def is_mostly_data(savings: Savings) -> bool:
    return (savings.reencoded_share or 0) >= _MOSTLY_DATA


def views(findings: SessionFindings, tables: Mapping[str, Table], display: Display, is_trace: bool) -> list[View]:
    designed = {view.table: view for view in _designed(findings, is_trace)}
    if display.tables:
        asked = list(display.tables)
        if "calls" in tables:
            asked.append("calls")
        return [_asked_for(name, designed, tables) for name in dict.fromkeys(asked)]

    names = ["groups", "totals"]
    if findings.totals.usd:
        names.append("bill")
    names += ["commands", "actions"]
    if findings.savings.reencoded_results and (is_trace or formats_matter(findings.savings, display)):
        names.append("savings")
    names += ["hint_simulation", "calls"]
    return [designed[name] for name in names if name in tables]


def empty_lines(tables: Mapping[str, Table], display: Display) -> dict[str, str]:
    """A table without rows is not drawn, so one that was asked for is answered in words."""
    return {name: "none" for name in display.tables if not tables[name].rows}


def _asked_for(name: str, designed: Mapping[str, View], tables: Mapping[str, Table]) -> View:
    if name not in tables:
        raise unknown("table", name, list(tables))
    view = designed.get(name) or View(name, tuple(tables[name].columns))
    if name in ("commands", "actions"):  # the first screen leaves out some of their columns
        view = view._replace(columns=tuple(column for column in tables[name].columns if column != "kind"), bar="")
    return view._replace(limit=_ROWS_ASKED_FOR)


def _best_actions(findings: SessionFindings) -> list[RankedAction]:
    return [each for each in findings.actions[:_ACTIONS_SHOWN] if each.action.usd > 0]


def asked_for_and_not_shown(findings: SessionFindings, display: Display) -> list[RankedAction]:
    """An option such as `--through` asks a question, which must be answered however small the saving."""
    if "actions" in display.tables:
        return []
    shown = [] if display.tables else _best_actions(findings)
    return [each for each in findings.actions if each.action.kind in display.actions and each not in shown]


def _designed(findings: SessionFindings, is_trace: bool) -> list[View]:
    call_columns = ["id", "command", "tokens", "time"]
    if len(findings.spend.sessions) > 1:
        call_columns.append("session")
    if findings.calls and any(each.avoidable for each in findings.calls):
        call_columns.append("avoidable")
    best = _best_actions(findings)
    action_columns, action_title = ["action", "usd", "share", "assumes"], "What each change alone would have saved"
    if any(each.round_trips is not None for each in best):
        action_title += ", and the round trips that undo it"
        action_columns.insert(-1, "round_trips")
    return [
        View(
            "groups",
            ("measure", "condition", "sessions", "mean", "low", "high"),
            title="The mean for each session, with 95% intervals",
        ),
        View(
            "totals",
            ("requests", "tool_calls", "input", "cache_write", "cache_read", "output", "usd"),
            title="Estimated bill" if is_trace else "Bill",
        ),
        View("bill", ("part", "usd", "share"), bar="usd", title="The bill, by what filled the context"),
        View("bill_details", ("part", "detail", "usd", "share"), bar="usd", title="The parts of the bill, in detail"),
        View(
            "commands",
            ("command", "calls", "tokens", "usd"),
            _COMMANDS_SHOWN,
            bar="tokens" if findings.totals.tool_usd is None else "usd",
            title="Tool output by command; usd includes every later request that read it",
        ),
        View("actions", action_columns, len(best), title=action_title),
        View(
            "savings",
            ("policy", "kind", "tokens", "change", "saved_usd", "bill_share"),
            title=f"All tool output in each format or cut, compared with {findings.savings.baseline}",
        ),
        View("avoidable", ("kind", "calls", "tokens", "usd", "principle"), title="Avoidable round trips"),
        View("sessions", ("session", "day", "requests", "usd", "share"), title="Sessions, most expensive first"),
        View("days", ("day", "sessions", "requests", "usd", "share"), bar="usd", title="Days, in UTC"),
        View(
            "hint_simulation",
            ("follow_rate", "tokens"),
            across="hints",
            title="Simulation: tokens of hints and of the failed calls they cause",
        ),
        View("calls", call_columns, _ROWS_ASKED_FOR),
    ]


def next_steps(findings: SessionFindings, display: Display, is_trace: bool) -> list[NextStep]:
    """Each leads one level down: from all sessions to one, from one to its calls, and from a call to its output."""
    if is_trace:
        return [NextStep("to measure real sessions", ("session", "<log or folder>"))]
    steps = []
    if not display.tables:
        steps.append(NextStep("Add --show bill_details,actions,avoidable,sessions,days for those tables"))
    sessions = findings.spend.sessions
    if len(sessions) > 1:
        which = "most expensive" if sessions[0].usd else "longest"
        steps.append(NextStep(f"Add --session {shlex.quote(sessions[0].session)} for the {which} one"))
    elif findings.commands and findings.calls is None:
        steps.append(NextStep("Add --calls for each call and its time"))
    if findings.commands and len(sessions) <= 1:
        steps.append(NextStep("to see what to cut from a costly command", ("profile", "--", "<command>")))
    return steps
