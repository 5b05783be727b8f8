"""What cache misses paid to write each result again. The bill sets that apart, but a shorter result spares it too."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from axibench.analyses.session.bill.filling import Fill
from axibench.analyses.session.bill.misses import Miss
from axibench.analyses.session.steps import Step


def rewrite_rates(steps: Sequence[Step], fills: Sequence[Fill], misses: Sequence[Miss]) -> list[float]:
    """For each step, the dollars above the read price that this log's misses paid for a token of a result read there.

    A cache holds the start of a context, so a miss falls on the tokens that entered last.
    """
    sizes = [fill.size for fill in fills]
    starts = [0.0, *accumulate(sizes)]
    compacted = [0, *(index for index, fill in enumerate(fills) if fill.is_compacted)]
    changes = [0.0] * len(starts)  # of the rate, from each step to the next
    for miss in misses:
        if not steps[miss.step].is_own:
            continue
        opening = compacted[bisect_right(compacted, miss.step) - 1]
        begins = max(starts[miss.step] - miss.tokens, starts[opening])
        first = bisect_right(starts, begins) - 1  # the step among whose tokens the miss begins
        if first < miss.step:
            premium = miss.usd / miss.tokens
            part = (starts[first + 1] - begins) / sizes[first]
            changes[first] += premium * part
            changes[first + 1] += premium * (1 - part)
            changes[miss.step] -= premium

    rates = [rate * fill.results_read for rate, fill in zip(accumulate(changes), fills, strict=False)]
    for index in reversed(range(len(steps) - 1)):
        if not steps[index].context:  # its results enter with those of the next step
            rates[index] = rates[index + 1]
    return rates
