"""Replays a context with compactions that it did not have.

An added compaction follows a request at once. It reads that request's context and writes a summary at the output price.
The next request has the start-up, what the compaction left and its own new tokens, and finds only the start-up cached.
The context then grows as it really did, until the log's own next compaction.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from axibench.analyses.cost import MILLION, Prices
from axibench.analyses.prices import prices_for
from axibench.analyses.session.actions.turns import Turn, start_up
from axibench.analyses.session.billing import terms_of
from axibench.analyses.session.scope import Scope
from axibench.analyses.session.steps import SHORT_LIFE
from axibench.model.findings.actions import RESTORED_TOKENS, SUMMARY_TOKENS, Action, ActionKind

# None is smaller, since the replay cannot see what an agent forgets and so would always favour the smallest.
SIZES = (100_000, 150_000, 200_000, 400_000)
_WORTH_COMPACTING = 100_000  # before a pause; likewise
_MISSED_PART = 0.5  # of the earlier context; a cache that lost less than this had not expired


class _Context(NamedTuple):
    turns: list[Turn]
    start_up: int
    tiered: set[Prices]  # those that a smaller context would not have paid


def compactions(turns: list[Turn], scope: Scope) -> Iterator[Action]:
    sizes = SIZES if scope.compact_at is None else (scope.compact_at,)
    peak = max(turn.context for turn in turns)
    context = _Context(turns, start_up(turns), set() if scope.prices else _tiered(turns))
    for size in sizes:
        if size <= peak:
            yield _replay(context, ActionKind.COMPACT_AT, size, lambda turn: True)
    if peak >= _WORTH_COMPACTING:
        yield _replay(context, ActionKind.COMPACT_BEFORE_PAUSE, _WORTH_COMPACTING, _found_cache_expired)


def _found_cache_expired(turn: Turn) -> bool:
    return turn.before is not None and turn.pause > SHORT_LIFE and turn.missed > turn.before.context * _MISSED_PART


def _tiered(turns: list[Turn]) -> set[Prices]:
    examples = {turn.prices: turn.request for turn in turns}
    return {prices for prices, request in examples.items() if prices != prices_for(terms_of(request))}


def _replay(context: _Context, kind: ActionKind, size: int, is_due: Callable[[Turn], bool]) -> Action:
    """Compacts before each turn that `is_due`, once the context has reached `size`."""
    floor = context.start_up + SUMMARY_TOKENS + RESTORED_TOKENS  # what a compaction leaves
    saved, times = 0.0, 0
    dropped = 0  # the tokens of the real context that the replayed one lacks
    held = 0  # the size of the replayed context at the request before
    for turn in context.turns:
        if turn.before is None:
            dropped = held = 0
        is_compacted = held >= size and held > floor and is_due(turn)
        if is_compacted:
            dropped += held - floor
            if turn.is_own:
                saved -= _summary_price(context, turn, held)
                times += 1
        if dropped:
            dropped = min(dropped, max(turn.context - floor, 0))  # the harness may clear old text by itself
        held = turn.context - dropped
        if turn.is_own and (dropped or is_compacted):
            cached = turn.usage.cache_read - dropped
            if is_compacted or cached < floor:
                cached = min(turn.usage.cache_read, context.start_up)
            saved += _saving(context, turn, held, cached)
    return Action(kind, saved / MILLION, is_lossy=True, size=size, times=times)


def _summary_price(context: _Context, turn: Turn, held: int) -> float:
    """In millionths of a dollar."""
    prices = _prices_at(context, turn, held)
    uses_cache = turn.before is not None and turn.before.input < turn.before.context
    return held * (prices.cache_read if uses_cache else prices.input) + SUMMARY_TOKENS * prices.output


def _saving(context: _Context, turn: Turn, held: int, cached: int) -> float:
    """In millionths of a dollar, had the request's context been `held` tokens, of which `cached` were in the cache."""
    usage, real = turn.usage, turn.prices
    prices = _prices_at(context, turn, held)
    fresh_rate = turn.fresh_rate if prices is real else prices.fresh_rate(usage)
    paid = usage.cache_read * real.cache_read + (turn.context - usage.cache_read) * turn.fresh_rate
    replayed = cached * prices.cache_read + (held - cached) * fresh_rate
    return paid - replayed + usage.output * (real.output - prices.output)


def _prices_at(context: _Context, turn: Turn, size: int) -> Prices:
    if context.tiered and turn.prices in context.tiered:
        return prices_for(terms_of(turn.request), size) or turn.prices
    return turn.prices
