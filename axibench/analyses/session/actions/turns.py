"""An account's billed requests in the terms that a replay needs."""

from typing import NamedTuple

from axibench.analyses.cost import Prices
from axibench.analyses.session.steps import Step, epochs, seconds_between
from axibench.model.session import Request, Usage


class Turn(NamedTuple):
    step: int  # its index in the account
    request: Request
    prices: Prices
    usage: Usage
    context: int
    fresh_rate: float  # what it paid for a million tokens that were not cached
    is_own: bool
    before: Usage | None  # of the request whose context it continues; None at the start and after a compaction
    pause: float  # seconds since that request; 0 if unknown, or if the model changed, which empties any cache

    @property
    def missed(self) -> int:
        """The tokens that were sent before, and that it did not find in the cache."""
        if self.before is None:
            return 0
        return max(min(self.before.context, self.context) - self.usage.cache_read, 0)


def turns_of(steps: list[Step]) -> list[Turn]:
    """A request with no usage or no price is left out."""
    turns = []
    start = 0
    for epoch in epochs(steps):
        last: Step | None = None
        for index, step in enumerate(epoch, start):
            request, prices = step.request, step.prices
            if not (step.is_known and prices and step.context):
                continue
            pause = seconds_between(last, step) if last and last.request.model == request.model else 0.0
            before = last.usage if last else None
            turns.append(
                Turn(index, request, prices, step.usage, step.context, step.fresh_rate, step.is_own, before, pause)
            )
            last = step
        start += len(epoch)
    return turns


def start_up(turns: list[Turn]) -> int:
    """The smallest context. That is the first, unless the log begins in the middle of a session."""
    return min(turn.context for turn in turns)
