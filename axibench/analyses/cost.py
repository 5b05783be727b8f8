"""The cost model. It keeps two currencies apart: tokens that occupy the context, and money.

A token is paid for once when it is written to the cache, then at the read price on each later request until a
compaction. A round trip costs one more read of the whole context, and the call at the output price.
"""

import re
from bisect import bisect_right
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from axibench.model import engines
from axibench.model.session import Usage

ASSUMED_ROUND_TRIP = 600  # tokens, as in the published study
CONTEXT = 16_000  # tokens already in the context where no log says: the median in AXI's benchmark runs
CALL, FRAMING = 94, 11  # tokens of a bare call, and around its result, in those runs
LATER_REQUESTS = 10  # that follow where no log says, each of which reads the context again
MILLION = 1e6  # prices are for this many tokens
DEFAULT_MODEL = "gpt-5"  # it counts with the default tokenizer
_UNDATED = "2027-01-01"  # whose prices apply where there is no date, so that a result does not change from day to day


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


def prices_for(model: str, day: str = "", context: int = 0) -> Prices | None:
    """From genai-prices' bundled data. None for a model that it does not know."""
    listed = _listed(model, day[: len(_UNDATED)] or _UNDATED) if model else None
    if listed is None:
        return None
    engines.ran("genai-prices")

    def rate(name: str, otherwise: float) -> float:
        price = listed.get(f"{name}_mtok")
        if hasattr(price, "tiers"):  # past a size of context, every token costs more
            passed = [tier.price for tier in price.tiers if context > tier.start]
            price = passed[-1] if passed else price.base
        return otherwise if price is None else float(price)

    fresh = rate("input", 0)
    write = rate("cache_write", fresh)
    return Prices(fresh, write, rate("cache_read", fresh), rate("output", 0), rate("cache_write_1h", write))


@lru_cache(4096)
def _listed(model: str, day: str) -> Any:
    import genai_prices

    when = datetime.fromisoformat(day).replace(hour=12, tzinfo=UTC)
    bare = re.sub(r"^.*/|^(?:\w+\.)?anthropic\.|-v\d+:\d+$|\[\w+\]$", "", model)  # as Bedrock and gateways name it
    try:
        found = genai_prices.calc_price(genai_prices.Usage(input_tokens=1), bare, genai_request_timestamp=when)
    except LookupError:
        return None
    return vars(found.model_price) if getattr(found.model_price, "input_mtok", None) is not None else None


def carrying_prices(usages: Sequence[Usage], prices: Sequence[Prices | None]) -> list[float]:
    """For each request between two compactions: the dollars that a token costs from there on, if it enters there.

    A request without prices was paid for elsewhere. What a request did not find in the cache it paid afresh.
    """
    sizes = list(accumulate((usage.context for usage in usages), max))
    steps = [0.0] * (len(usages) + 1)  # a difference array, so that a miss is charged to all it touched at once
    for index, (usage, price) in enumerate(zip(usages, prices, strict=True)):
        if price is None:
            continue
        first = min(bisect_right(sizes, usage.cache_read), index)  # the first whose tokens were not all cached
        before = sizes[first - 1] if first else 0
        missed = min(1.0, max(0.0, (sizes[first] - usage.cache_read) / max(sizes[first] - before, 1)))
        extra = price.fresh_rate(usage) - price.cache_read
        steps[0] += price.cache_read
        steps[first] += extra * missed
        steps[first + 1] += extra * (1 - missed)
        steps[index + 1] -= price.cache_read + extra
    return [max(total, 0.0) / MILLION for total in accumulate(steps[:-1])]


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
