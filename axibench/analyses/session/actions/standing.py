"""What is saved on text that stands in a context from early on: the start-up, and listings."""

from collections.abc import Iterator, Sequence

from axibench.analyses import cost
from axibench.analyses.session.actions.turns import Turn, start_up
from axibench.analyses.session.listings import UnusedListing
from axibench.analyses.session.steps import Step, carrying_prices
from axibench.model.findings.actions import Action, ActionKind

_TRIMMED = 1000  # tokens: a unit, for the user to multiply


def trimmed_start_up(turns: list[Turn]) -> Iterator[Action]:
    """The tokens come evenly from all of the start-up, so each request pays for them as it paid for that."""
    size = start_up(turns)
    own = [turn for turn in turns if turn.is_own]
    if size < _TRIMMED or not own:
        return
    rates = 0.0
    for turn in own:
        cached = min(turn.usage.cache_read / size, 1.0)
        rates += cached * turn.prices.cache_read + (1 - cached) * turn.fresh_rate
    yield Action(ActionKind.START_UP, _TRIMMED * rates / cost.MILLION, is_lossy=True, size=_TRIMMED)


def dropped_listings(listings: Sequence[UnusedListing], steps: Sequence[Step]) -> Iterator[Action]:
    if not listings:
        return
    carry = carrying_prices(steps)
    for listing in listings:
        if listing.reader < len(carry) and carry[listing.reader]:
            times = listing.entries if steps[listing.reader].is_own else 0
            yield Action(ActionKind.LISTINGS, listing.tokens * carry[listing.reader], is_lossy=True, times=times)
