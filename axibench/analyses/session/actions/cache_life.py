"""Replays a context with the other of the two cache lifetimes, where its provider sells both."""

from collections.abc import Iterator

from axibench.analyses.cost import MILLION
from axibench.analyses.session.actions.turns import Turn
from axibench.analyses.session.steps import LONG_LIFE, SHORT_LIFE
from axibench.model.findings.actions import Action, ActionKind


def cache_lives(turns: list[Turn]) -> Iterator[Action]:
    """An action for each request that the other lifetime would have changed."""
    was_long: bool | None = None  # the lifetime of the latest write; None before the first
    for turn in turns:
        usage, prices = turn.usage, turn.prices
        if prices.cache_write_1h <= prices.cache_write or not turn.request.time:
            continue
        long_writes = min(usage.cache_write_1h, usage.cache_write)
        if turn.is_own:
            is_between = SHORT_LIFE < turn.pause <= LONG_LIFE  # only then do the lifetimes differ in what they keep
            if short_writes := usage.cache_write - long_writes:
                yield _with_long_life(turn, short_writes, is_kept=is_between and was_long is False)
            is_lost = is_between and was_long is True
            if long_writes or is_lost:
                yield _with_short_life(turn, long_writes, is_lost)
        if usage.cache_write:
            was_long = long_writes > 0


def _with_long_life(turn: Turn, writes: int, is_kept: bool) -> Action:
    prices = turn.prices
    kept = 0
    if is_kept and turn.before:
        kept = min(max(turn.missed - turn.before.input, 0), writes)  # plain input was never in the cache
    saved = kept * (prices.cache_write - prices.cache_read)
    premium = (writes - kept) * (prices.cache_write_1h - prices.cache_write)
    return Action(ActionKind.HOUR_CACHE, (saved - premium) / MILLION, is_lossy=False, times=1 if kept else 0)


def _with_short_life(turn: Turn, writes: int, is_lost: bool) -> Action:
    prices = turn.prices
    lost = turn.usage.cache_read if is_lost else 0
    saved = writes * (prices.cache_write_1h - prices.cache_write)
    rewritten = lost * (prices.cache_write - prices.cache_read)
    return Action(ActionKind.SHORT_CACHE, (saved - rewritten) / MILLION, is_lossy=False, times=1 if lost else 0)
