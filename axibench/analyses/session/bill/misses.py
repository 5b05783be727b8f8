"""The requests that paid more than the read price for tokens that the context already held."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.bill.filling import Fill
from axibench.analyses.session.steps import Step

_SHORT_LIFE = timedelta(minutes=5)  # Anthropic's default, and the least that OpenAI gives
_LONG_LIFE = timedelta(hours=1)


class Miss(NamedTuple):
    step: int  # its index
    tokens: float
    usd: float  # above the read price; 0 where the price is unknown
    is_after_pause: bool  # one longer than the cache lives


def misses(steps: Sequence[Step], fills: Sequence[Fill]) -> Iterator[Miss]:
    life, last_used = _SHORT_LIFE, ""
    for index, (step, fill) in enumerate(zip(steps, fills, strict=True)):
        usage, prices = step.usage, step.prices
        if not usage.context:
            continue
        tokens = usage.context - sum(fill.entered.values()) - usage.cache_read
        if tokens > 0:
            premium = prices.fresh_rate(usage) - prices.cache_read if prices else 0.0
            yield Miss(index, tokens, tokens * premium / cost.MILLION, _between(last_used, step.request.time) > life)
        if usage.cache_write:
            life = _LONG_LIFE if usage.cache_write_1h else _SHORT_LIFE
        last_used = step.request.time


def _between(earlier: str, later: str) -> timedelta:
    if not (earlier and later):
        return timedelta()
    return datetime.fromisoformat(later) - datetime.fromisoformat(earlier)
