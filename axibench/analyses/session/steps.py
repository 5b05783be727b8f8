"""One log's requests in order, each with its usage and prices, and where compactions divide them."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.tally import CallTally
from axibench.model.session import Request, Usage

# Seconds that an unread cache entry lasts. Source: Anthropic's caching docs. OpenAI's last no less.
SHORT_LIFE, LONG_LIFE = 5 * 60, 60 * 60


class Step(NamedTuple):
    request: Request
    usage: Usage  # billed, or else modelled
    prices: cost.Prices | None
    is_own: bool  # paid for in this log, and not in another that repeats it
    is_known: bool  # whether its usage is the bill's
    is_in_period: bool  # whether it lies in the time that the user asked for
    # The rest follow from those, and are worked out once, since each is wanted many times.
    context: int
    fresh_rate: float  # what it paid for a million tokens that were not cached; 0 without prices
    moment: datetime | None
    is_compacted: bool  # whether a compaction came just before it


def usages(requests: Sequence[Request], calls: Sequence[CallTally]) -> list[Usage]:
    """As billed or, for a log with no usage, as the cost model has it."""
    if any(request.usage for request in requests):
        return [request.usage or Usage() for request in requests]
    results: list[list[int]] = [[] for _ in requests]
    for call in calls:
        if 0 <= call.request < len(results):
            results[call.request].append(call.tokens)
    return cost.modelled_usage(results)


def seconds_between(earlier: Step, later: Step) -> float:
    """0 if either has no time."""
    return (later.moment - earlier.moment).total_seconds() if earlier.moment and later.moment else 0.0


def epochs(steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
    """The runs of steps between compactions."""
    if steps:
        compacted = [index for index, step in enumerate(steps) if step.is_compacted]
        for start, end in pairwise([0, *compacted, len(steps)]):
            yield steps[start:end]


def peak_context(steps: Sequence[Step]) -> int:
    """The largest billed context of each epoch, added up."""
    return sum(
        max((step.context for step in epoch if step.is_own and step.is_known), default=0) for epoch in epochs(steps)
    )
