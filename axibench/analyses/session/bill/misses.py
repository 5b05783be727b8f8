"""The requests that paid more than the read price for tokens that the context already held."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.bill.filling import Fill
from axibench.analyses.session.steps import LONG_LIFE, SHORT_LIFE, Step, seconds_between


class Miss(NamedTuple):
    step: int  # its index
    tokens: float
    usd: float  # above the read price; 0 where the price is unknown
    is_after_pause: bool  # one longer than the cache lives


def misses(steps: Sequence[Step], fills: Sequence[Fill]) -> Iterator[Miss]:
    life, last = SHORT_LIFE, None
    for index, (step, fill) in enumerate(zip(steps, fills, strict=True)):
        if not step.context:
            continue
        usage = step.usage
        tokens = step.context - fill.size - usage.cache_read
        if tokens > 0:
            premium = step.fresh_rate - step.prices.cache_read if step.prices else 0.0
            is_after_pause = last is not None and seconds_between(last, step) > life
            yield Miss(index, tokens, tokens * premium / cost.MILLION, is_after_pause)
        if usage.cache_write:
            life = LONG_LIFE if usage.cache_write_1h else SHORT_LIFE
        last = step
