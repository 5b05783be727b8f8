"""What is saved on text that stands in a context from early on: the start-up, and listings."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence

from axibench.analyses import cost
from axibench.analyses.session.actions.turns import Turn, start_up
from axibench.analyses.session.listings import UnusedListing
from axibench.model.findings.actions import Action, ActionKind

_TRIMMED = 1000  # tokens: a unit, for the user to multiply


def trimmed_start_up(turns: list[Turn]) -> Iterator[Action]:
    """The tokens come evenly from all of the start-up, so each request pays for them as it paid for that."""
    size = start_up(turns)
    own = [turn for turn in turns if turn.is_own]
    if size < _TRIMMED or not own:
        return
    rates = sum(_rate(turn, 0, size) for turn in own)
    yield Action(ActionKind.START_UP, _TRIMMED * rates / cost.MILLION, is_lossy=True, size=_TRIMMED)


def dropped_listings(listings: Sequence[UnusedListing], turns: list[Turn]) -> Iterator[Action]:
    if not listings:
        return
    carry = _carrying_rates(turns)
    for listing in listings:
        first = bisect_left(turns, listing.reader, key=lambda turn: turn.step)
        if first < len(turns):
            times = listing.entries if turns[first].is_own else 0
            yield Action(ActionKind.LISTINGS, listing.tokens * carry[first] / cost.MILLION, is_lossy=True, times=times)


def _carrying_rates(turns: list[Turn]) -> list[float]:
    """For each turn, the price of a million tokens that enter there and stay until the next compaction.

    The bill sets cache misses apart. Here they count, since a token that is gone is not written again either.
    """
    rates = []
    later = 0.0
    for turn in reversed(turns):
        old = min(turn.before.context, turn.context) if turn.before else 0
        rates.append(later + _rate(turn, old, turn.context))
        later = later + _rate(turn, 0, old) if turn.before else 0.0
    return rates[::-1]


def _rate(turn: Turn, start: int, end: int) -> float:
    """What this log paid in that turn, on average, for a million tokens between two places in the context."""
    if not turn.is_own:
        return 0.0
    if turn.usage.cache_read <= start:
        return turn.fresh_rate
    if turn.usage.cache_read >= end:
        return turn.prices.cache_read
    cached = (turn.usage.cache_read - start) / (end - start)
    return cached * turn.prices.cache_read + (1 - cached) * turn.fresh_rate
