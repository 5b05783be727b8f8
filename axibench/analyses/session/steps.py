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


def usages(requests: Sequence[Request], calls: Sequence[CallTally]) -> list[Usage]:
    """As billed or, for a log with no usage, as the cost model has it."""
    if any(request.usage for request in requests):
        return [request.usage or Usage() for request in requests]
    results: list[list[int]] = [[] for _ in requests]
    for call in calls:
        if 0 <= call.request < len(results):
            results[call.request].append(call.tokens)
    return cost.modelled_usage(results)


def epochs(steps: Sequence[Step]) -> Iterator[Sequence[Step]]:
    """The runs of steps between compactions."""
    start = 0
    for index, (before, step) in enumerate(pairwise(steps), 1):
        if follows_a_compaction(before.request, step.request):
            yield steps[start:index]
            start = index
    if steps:
        yield steps[start:]


def carrying_prices(steps: Sequence[Step]) -> list[float]:
    """For each step, the dollars that this log pays for a token that enters there, with every later read."""
    prices: list[float] = []
    for epoch in epochs(steps):
        paid = [step.prices if step.is_own else None for step in epoch]
        rates = cost.carrying_prices([step.usage for step in epoch], paid)
        if prices:
            rates[0] = 0.0  # what came just before a compaction is not read after it
        prices += rates
    return prices


def peak_context(steps: Sequence[Step]) -> int:
    """The largest billed context of each epoch, added up."""
    return sum(
        max((step.usage.context for step in epoch if step.is_own and step.is_known), default=0)
        for epoch in epochs(steps)
    )
