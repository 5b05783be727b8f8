"""Adds up the replays of all contexts, and ranks them with the other actions."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import chain
from math import fsum

from axibench.analyses.session.actions.cache_life import cache_lives
from axibench.analyses.session.actions.compaction import compactions
from axibench.analyses.session.actions.standing import dropped_listings, trimmed_start_up
from axibench.analyses.session.actions.turns import turns_of
from axibench.analyses.session.ledger import Account
from axibench.analyses.session.rows import avoidable
from axibench.analyses.session.scope import Scope
from axibench.analyses.session.sums import USD_DIGITS, dollars
from axibench.model.columns import share
from axibench.model.findings.actions import Action, ActionKind, RankedAction
from axibench.model.findings.session import RoundTrips, Totals

_ASKED_FOR = (ActionKind.COMPACT_AT, ActionKind.THROUGH)  # these come with no saving only if an option named them


def of(account: Account, scope: Scope) -> list[Action]:
    """What each action, at each size tried, saves in one context."""
    turns = turns_of(account.steps)
    if not any(turn.is_own for turn in turns):
        return []
    replays = chain(
        compactions(turns, scope),
        cache_lives(turns),
        trimmed_start_up(turns),
        dropped_listings(account.tally.unused_listings, turns),
    )
    return _added_up(replays)


def combined(partials: Iterable[Sequence[Action]], scope: Scope) -> list[Action]:
    """Each kind at its best size. A size that the user gave stands even if no context reached it."""
    best: dict[ActionKind, Action] = {}
    for action in _added_up(chain.from_iterable(partials)):
        if action.usd and (action.kind not in best or action.usd > best[action.kind].usd):
            best[action.kind] = action
    if best and scope.compact_at is not None:
        best.setdefault(ActionKind.COMPACT_AT, Action(ActionKind.COMPACT_AT, 0.0, True, scope.compact_at))
    return list(best.values())


def without_detours(detours: Sequence[avoidable.Partial]) -> list[Action]:
    """A call has one kind of detour at most, so their costs can be added."""
    usd = dollars(each.usd for each in detours)
    if not usd:
        return []
    usd += fsum(each.misses for each in detours)
    return [Action(ActionKind.ROUND_TRIPS, usd, is_lossy=False, times=sum(each.calls.total() for each in detours))]


def trip_price(measured: RoundTrips | None, totals: Totals, scope: Scope) -> float | None:
    """In dollars. A round trip of a fixed size costs what so many tokens of tool output cost on average."""
    if scope.round_trip is None:
        return measured.median_usd if measured else None
    if totals.tool_usd is None or not totals.tool_tokens:
        return None
    return scope.round_trip * totals.tool_usd / totals.tool_tokens


def ranked(actions: Iterable[Action], bill_usd: float | None, trip_usd: float | None) -> list[RankedAction]:
    """An action that would have changed nothing is left out, unless it was asked for."""
    rows = []
    for exact in sorted(actions, key=lambda each: (-each.usd, each.kind)):
        action = exact._replace(usd=round(exact.usd, USD_DIGITS))
        if not action.usd and action.kind not in _ASKED_FOR:
            continue
        trips = None
        if action.is_lossy and action.usd > 0 and trip_usd:
            trips = round(action.usd / trip_usd, 1)
        rows.append(RankedAction(action, share(action.usd, bill_usd), trips))
    return rows


def _added_up(actions: Iterable[Action]) -> list[Action]:
    """Those of one kind and size, which concern different requests."""
    alike = defaultdict(list)
    for action in actions:
        alike[action.kind, action.size].append(action)
    return [
        group[0]._replace(usd=fsum(each.usd for each in group), times=sum(each.times for each in group))
        for _, group in sorted(alike.items())
    ]
