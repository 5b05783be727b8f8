"""The words of the `actions` table: what to do, and what each saving assumes."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from axibench.model.columns import Share, Usd
from axibench.model.findings.actions import RESTORED_TOKENS, SUMMARY_TOKENS, Action, ActionKind, RankedAction
from axibench.model.result import Table, table_of
from axibench.reports.cells import money

_CUTS = {
    "fields": "print only the main fields of each row",
    "truncate": "shorten long text values in structured output",
    "limit": "print only the first rows of each list",
}
_COMPACTION = f"each writes a {SUMMARY_TOKENS:,}-token summary and restores {RESTORED_TOKENS:,}; no work is redone"


class ActionRow(NamedTuple):
    action: str
    usd: Usd
    share: Share | None
    assumes: str
    kind: ActionKind
    lossy: bool
    round_trips: float | None


class _Words(NamedTuple):
    action: str
    assumes: str


def actions_table(actions: Sequence[RankedAction]) -> Table:
    return table_of(ActionRow, [_row(each) for each in actions])


def in_a_line(ranked: RankedAction) -> str:
    row = _row(ranked)
    line = f"{row.action}: {'saves' if row.usd >= 0 else 'adds'} {money(abs(row.usd))}"
    if row.share is not None:
        line += f", {abs(row.share):.1f}% of the bill"
    if row.round_trips is not None:
        line += f", which {row.round_trips:,} round trips would undo"
    return line


def _row(ranked: RankedAction) -> ActionRow:
    action, words = ranked.action, _words(ranked.action)
    return ActionRow(
        words.action, action.usd, ranked.share, words.assumes, action.kind, action.is_lossy, ranked.round_trips
    )


def _words(action: Action) -> _Words:
    size, times = f"{action.size:,}", f"{action.times:,}"
    match action.kind:
        case ActionKind.CAP:
            return _Words(f"cap each result at {size} tokens", "the agent never asks for the rest")
        case ActionKind.REREADS:
            assumes = f"a {size}-token pointer replaces the repeated lines, and the agent finds the earlier copy"
            return _Words("do not re-read lines that the context holds", assumes)
        case ActionKind.TEXT_STEPS:
            return _Words("write repeated paths once, and drop colour codes", "the agent understands the shorter text")
        case ActionKind.LOSSY_TEXT_STEPS:
            assumes = "the agent never asks for the routine lines of long output, and needs no alignment"
            return _Words("write paths once, and drop padding and routine lines", assumes)
        case ActionKind.FORMAT:
            return _Words(f"print data as {action.name}", "the agent understands that format equally well")
        case ActionKind.FIELDS:
            return _Words(_CUTS[action.name], "the agent never asks for what was cut")
        case ActionKind.THROUGH:
            return _Words("pass each result through your filter", "the agent never asks for what it removes")
        case ActionKind.COMPACT_AT:
            return _Words(f"compact at {size} tokens", f"compactions added: {times}; {_COMPACTION}")
        case ActionKind.COMPACT_BEFORE_PAUSE:
            assumes = f"you foresee each pause that empties the cache; compactions added: {times}; {_COMPACTION}"
            return _Words(f"compact before a pause if the context is over {size} tokens", assumes)
        case ActionKind.HOUR_CACHE:
            assumes = f"every write costs more, and pauses of 5 to 60 minutes keep the cache; misses avoided: {times}"
            return _Words("use the one-hour cache", assumes)
        case ActionKind.SHORT_CACHE:
            assumes = f"every write costs less, and pauses over 5 minutes empty the cache; misses added: {times}"
            return _Words("use the five-minute cache", assumes)
        case ActionKind.START_UP:
            return _Words(
                f"take {size} tokens off the start-up",
                f"the agent does not need them; each further {size} saves as much",
            )
        case ActionKind.LISTINGS:
            assumes = f"each agent is told only of those that it goes on to use; entries dropped: {times}"
            return _Words("stop listing unused skills, agents and servers", assumes)
        case ActionKind.ROUND_TRIPS:
            return _Words("remove the avoidable round trips", f"no other call replaces them; calls removed: {times}")
        case _:
            assert_never(action.kind)
