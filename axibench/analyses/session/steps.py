"""One log's requests in order, each with its usage and prices, and where compactions divide them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.compactions import follows_a_compaction
from axibench.analyses.session.tally import CallTally
from axibench.model.session import Request, Usage


class Step(NamedTuple):
    request: Request
    usage: Usage  # billed, or else modelled
    prices: cost.Prices | None
    is_own: bool  # paid for in this log, and not in another that repeats it
    is_known: bool  # whether its usage is the bill's
    is_in_period: bool = True  # whether it lies in the time that the user asked for


def usages(requests: Sequence[Request], calls: Sequence[CallTally]) -> list[Usage]:
    """As billed or, for a log with no usage, as the cost model has it."""
    if any(request.usage for request in requests):
        return [request.usage or Usage() for request in requests]
    results: list[list[int]] = [[] for _ in requests]
    for call in calls:
        if 0 <= call.request < len(results):
            results[call.request].append(call.tokens)
    return cost.modelled_usage(results)


def compactions(steps: Sequence[Step]) -> set[int]:
    """The index of the first step after each."""
    pairs = enumerate(pairwise(steps), 1)
    return {index for index, (before, step) in pairs if follows_a_compaction(before.request, step.request)}


def epochs(steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
    """The runs of steps between compactions."""
    if steps:
        for start, end in pairwise([0, *sorted(compactions(steps)), len(steps)]):
            yield steps[start:end]


def peak_context(steps: Sequence[Step]) -> int:
    """The largest billed context of each epoch, added up."""
    return sum(
        max((step.usage.context for step in epoch if step.is_own and step.is_known), default=0)
        for epoch in epochs(steps)
    )
