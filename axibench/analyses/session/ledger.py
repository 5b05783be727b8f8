"""Merges tallies into one ledger, in which each request and call stands once and has its price."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.cost import Prices
from axibench.analyses.session.tally import CallTally, Tally
from axibench.model.session import GENERATED, Request, Usage

_CALL_FRAMING = 63  # tokens that a call and its result add to the context beside their own text
_TYPICAL_SCALE = 1.2  # Claude tokens for an o200k token in AXI's runs, for logs that give no measure of their own


class Billed(NamedTuple):
    session: str
    model: str
    usage: Usage | None
    usd: float | None


class Charged(NamedTuple):
    session: str
    call: CallTally
    carry: float | None  # dollars for each token of its result, with every later read
    trip_usd: float | None  # its share of the request that made it


class Ledger(NamedTuple):
    requests: list[Billed]
    calls: list[Charged]
    trips: list[tuple[int, float | None]]  # for each request that called tools: the context's growth, and its price
    context: int  # the peak of every context window, added up


def merge(tallies: Sequence[Tally], override: Prices | None, since: str = "") -> Ledger:
    # A log that was copied or resumed repeats a request. The fullest copy has its true usage.
    best: dict[str, Request] = {}
    for request in (request for tally in tallies for request in tally.requests if not request.inherited):
        if request.id not in best or (request.usage or Usage()).output > (best[request.id].usage or Usage()).output:
            best[request.id] = request
    unpaid = {
        id
        for id, request in best.items()
        if request.original not in best and (not request.time or request.time >= since)
    }
    pooled = [ratio for tally in tallies if tally.foreign for ratio in _ratios(tally)]
    ledger, context = Ledger([], [], [], 0), 0
    charged: dict[str, Charged] = {}
    for tally in tallies:
        scale = _scale(tally, pooled) if tally.foreign else 1.0
        calls = [_scaled(call, scale) for call in tally.calls] if tally.estimated else tally.calls
        requests = _dated([best.get(request.id, request) for request in tally.requests])
        mine = [request.id in unpaid and (not request.time or request.time >= since) for request in requests]
        unpaid.difference_update(request.id for request in requests)
        usages = _usages(requests, calls)
        prices = [
            override or cost.prices_for(each.model, each.time, usage.context)
            for each, usage in zip(requests, usages, strict=True)
        ]
        carry: list[float] = []
        for start, end in _epochs(requests, usages):
            paid = [price if own else None for price, own in zip(prices[start:end], mine[start:end], strict=True)]
            carry += cost.carrying_prices(usages[start:end], paid)
            carry[start] *= start == 0  # what came before a compaction is not read after it
            context += max(
                (usages[at].context for at in range(start, end) if mine[at] and _known(tally, requests[at])), default=0
            )
        siblings = Counter(call.request for call in calls)
        for index, (request, usage, price) in enumerate(zip(requests, usages, prices, strict=True)):
            known = _known(tally, request)
            if mine[index]:
                ledger.requests.append(
                    Billed(
                        tally.id, request.model, usage if known else None, price.of(usage) if price and known else None
                    )
                )
            if (
                mine[index]
                and known
                and siblings[index]
                and index + 1 < len(usages)
                and usages[index + 1].context > usage.context
            ):
                growth, then = usages[index + 1].context - usage.context, prices[index + 1]
                written = then and growth * then.fresh_rate(usages[index + 1]) / 1e6
                ledger.trips.append(
                    (growth, None if price is None or written is None else _trip(usage, price) + written)
                )
        for call in calls:
            at = max(0, min(call.request, len(requests) - 1))
            if requests and requests[at].time and requests[at].time < since:
                continue
            price = prices[at] if requests else None
            rate = (carry[call.request + 1] if call.request + 1 < len(carry) else 0.0) * (
                1 if tally.estimated else scale
            )
            trip = _trip(usages[at], price) / siblings[call.request] if price else None
            entry = Charged(tally.id, call, rate if price else None, trip)
            if old := charged.get(call.key):  # a fork reads it again, and pays for that
                fuller = max(old, entry, key=lambda each: (not each.call.orphan, each.call.tokens))
                entry = fuller._replace(
                    session=old.session, carry=None if old.carry is None else old.carry + (entry.carry or 0)
                )
            charged[call.key] = entry
    return ledger._replace(calls=list(charged.values()), context=context)


def _known(tally: Tally, request: Request) -> bool:
    return request.usage is not None or tally.harness == GENERATED


def _trip(usage: Usage, price: Prices) -> float:
    return (usage.context * price.cache_read + usage.output * price.output) / 1e6


def _dated(requests: list[Request]) -> list[Request]:
    """A stream's first request comes before any timestamp."""
    first = next((request.time for request in requests if request.time), "")
    return [request if request.time or not first else request._replace(time=first) for request in requests]


def _usages(requests: Sequence[Request], calls: Sequence[CallTally]) -> list[Usage]:
    """As billed or, for a log with no usage, as the cost model has it."""
    if any(request.usage for request in requests):
        return [request.usage or Usage() for request in requests]
    growth = [[0, 0] for _ in requests]
    for call in calls:
        if 0 <= call.request < len(growth):
            growth[call.request][0] += cost.CALL
            growth[call.request][1] += cost.FRAMING + call.tokens
    return cost.modelled_usage([(call, result) for call, result in growth])[:-1]


def _epochs(requests: Sequence[Request], usages: Sequence[Usage]) -> Iterator[tuple[int, int]]:
    """Between compactions. A context that halves was compacted, whether or not the log says so."""
    starts = [
        index
        for index in range(len(requests))
        if index == 0
        or requests[index].epoch != requests[index - 1].epoch
        or 0 < 2 * usages[index].context < usages[index - 1].context
    ]
    return pairwise([*starts, len(requests)])


def _ratios(tally: Tally) -> Iterator[float]:
    """Billed growth for each counted token, wherever results make up most of a step."""
    steps: dict[int, list[CallTally]] = defaultdict(list)
    for call in tally.calls:
        steps[call.request].append(call)
    for index, (before, after) in enumerate(pairwise(tally.requests)):
        results, arguments = (
            sum(call.tokens for call in steps[index]),
            sum(call.argument_tokens for call in steps[index]),
        )
        if before.usage and after.usage and results > 100:
            calling = len(steps[index]) * _CALL_FRAMING + arguments * _TYPICAL_SCALE
            ratio = (
                after.usage.context - before.usage.context - max(calling, before.usage.output + cost.FRAMING)
            ) / results
            if 0.8 < ratio < 2.5:  # beyond that, something else entered or left the context
                yield ratio


def _scale(tally: Tally, pooled: list[float]) -> float:
    own = list(_ratios(tally))
    return median(own if len(own) >= 3 else pooled or [_TYPICAL_SCALE])


def _scaled(call: CallTally, scale: float) -> CallTally:
    return call._replace(
        tokens=round(call.tokens * scale),
        argument_tokens=round(call.argument_tokens * scale),
        parsed=round(call.parsed * scale),
        changes=tuple(round(change * scale) for change in call.changes),
        hint_tokens=round(call.hint_tokens * scale),
    )
