"""What a token costs that enters one context at each request, with every later read and without cache misses."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.bill.arrivals import Arrival, arrivals
from axibench.analyses.session.bill.filling import Fill, Layer, fills
from axibench.analyses.session.bill.misses import Miss, misses
from axibench.analyses.session.steps import Step
from axibench.analyses.session.tally import Tally


class Contents(NamedTuple):
    """One context, with an entry in each list for each step."""

    arrivals: list[Arrival]  # with one more, for what came after the last step
    fills: list[Fill]
    misses: list[Miss]  # only where there was one
    rates: dict[Layer, list[float]]  # the dollars that this log pays for a token that enters there
    result_rates: list[float]  # the same for a token of a result, of which only a part may have entered


def contents_of(tally: Tally, steps: Sequence[Step], scales: Sequence[float]) -> Contents:
    """`scales` turns each call's counted tokens into billed ones."""
    arrived = arrivals(tally, steps, scales)
    filled = fills(steps, arrived)
    readings = [
        cost.reading(step.usage, step.prices if step.is_own and step.context else None, fill.size)
        for step, fill in zip(steps, filled, strict=True)
    ]
    rates = {layer: cost.carrying_prices(readings, [fill.stayed[layer] for fill in filled]) for layer in Layer}
    result_rates = []
    rate = 0.0
    for index in reversed(range(len(steps))):
        if steps[index].context:  # else its results enter with those of the next step
            rate = rates[Layer.HISTORY][index] * filled[index].results_read
        result_rates.append(rate)
    return Contents(arrived, filled, list(misses(steps, filled)), rates, result_rates[::-1])
