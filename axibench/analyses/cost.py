"""The cost model. It keeps two currencies apart: tokens that occupy the context, and money.

A token is paid for once when it is written to the cache, then at the read price on each later request until a
compaction. A round trip costs one more read of the whole context, and the call at the output price.
"""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.model.session import Usage

ASSUMED_ROUND_TRIP = 600  # tokens, as in the published study
CONTEXT = 16_000  # tokens already in the context where no log says: the median in AXI's benchmark runs
CALL, FRAMING = 94, 11  # tokens of a bare call, and around its result, in those runs
LATER_REQUESTS = 10  # that follow where no log says, each of which reads the context again
MILLION = 1e6  # prices are for this many tokens
DEFAULT_MODEL = "gpt-5"  # it counts with the default tokenizer


class Prices(NamedTuple):
    """In dollars a million tokens."""

    input: float
    cache_write: float
    cache_read: float
    output: float
    cache_write_1h: float

    def of(self, usage: Usage) -> float:
        return (self._fresh(usage) + usage.cache_read * self.cache_read + usage.output * self.output) / MILLION

    def fresh_rate(self, usage: Usage) -> float:
        """What this request paid, on average, for a token that it did not find in the cache."""
        fresh = usage.input + usage.cache_write
        return self._fresh(usage) / fresh if fresh else self.cache_write

    def of_round_trip(self, usage: Usage) -> float:
        """What this request would cost with its whole context cached: the price of making one more."""
        return (usage.context * self.cache_read + usage.output * self.output) / MILLION

    def _fresh(self, usage: Usage) -> float:
        hour = min(usage.cache_write_1h, usage.cache_write)
        return usage.input * self.input + (usage.cache_write - hour) * self.cache_write + hour * self.cache_write_1h


class Reading(NamedTuple):
    """What one request pays for a token of its context, in dollars."""

    new: float = 0.0  # for one that no earlier request read
    old: float = 0.0  # the read price; anything paid above it is a cache miss


def reading(usage: Usage, prices: Prices | None, new_tokens: float) -> Reading:
    """A request without prices was paid for elsewhere. Even new tokens may be cached, by another session."""
    if prices is None:
        return Reading()
    fresh = min((usage.input + usage.cache_write) / new_tokens, 1.0) if new_tokens else 1.0
    new = fresh * prices.fresh_rate(usage) + (1 - fresh) * prices.cache_read
    return Reading(new / MILLION, prices.cache_read / MILLION)


def carrying_prices(readings: Sequence[Reading], stayed: Sequence[float]) -> list[float]:
    """For each request: the dollars that a token costs from there on, if it enters there. Cache misses are apart.

    `stayed` has, for each request, the fraction of the earlier tokens that are still in its context.
    """
    prices = []
    later = 0.0
    for each, fraction in zip(reversed(readings), reversed(stayed), strict=True):
        prices.append(each.new + later)
        later = fraction * (each.old + later)
    return prices[::-1]


def modelled_usage(results: Sequence[Sequence[int]], context: int = CONTEXT) -> list[Usage]:
    """The requests of a session that starts cached, from the tokens of the results that each request called for."""
    usages, written = [], 0
    for sizes in results:
        calling = CALL * len(sizes)
        usages.append(Usage(cache_write=written, cache_read=context, output=calling))
        context += written
        written = calling + FRAMING * len(sizes) + sum(sizes)
    return usages


class Trips(NamedTuple):
    """Prices what an agent reads, where no log says what was paid."""

    prices: Prices | None
    fixed: int | None = None  # --round-trip
    context: int = CONTEXT
    later: int = LATER_REQUESTS

    @property
    def overhead(self) -> int:
        """The tokens that a round trip occupies beside its result."""
        return CALL + FRAMING if self.fixed is None else self.fixed

    def usd(self, tokens: float, trips: float = 0) -> float | None:
        """Of these tokens, fetched in equal parts by this many round trips, or already there if by none."""
        if self.prices is None:
            return None
        added = tokens + trips * self.overhead
        total = added * (self.prices.cache_write + self.later * self.prices.cache_read)
        if self.fixed is None and trips:
            reads = trips * self.context + added * max(trips - 1, 0) / 2
            total += reads * self.prices.cache_read + trips * CALL * self.prices.output
        return round(total / MILLION, 6)
