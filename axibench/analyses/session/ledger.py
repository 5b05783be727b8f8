"""Merges tallies into one ledger, in which each request and call stands once and has its price."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.cost import Prices
from axibench.analyses.session import scaling
from axibench.analyses.session.tally import CallTally, Tally
from axibench.model.session import GENERATED, Request, Usage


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


class _Step(NamedTuple):
    """A request, as this log's share of the ledger sees it."""

    request: Request
    usage: Usage  # billed, or else modelled
    prices: Prices | None
    own: bool  # paid for in this log, and not in another that repeats it
    known: bool  # whether its usage is the bill's


def merge(tallies: Sequence[Tally], override: Prices | None, since: str = "") -> Ledger:
    best = _fullest_copies(tallies)
    unpaid = {id for id, request in best.items() if request.original not in best and _is_since(request, since)}
    pooled = [ratio for tally in tallies if tally.foreign for ratio in scaling.ratios(tally)]
    ledger, context = Ledger([], [], [], 0), 0
    charged: dict[str, Charged] = {}
    for tally in tallies:
        scale = scaling.scale_of(tally, pooled) if tally.foreign else 1.0
        calls = [scaling.scaled(call, scale) for call in tally.calls] if tally.estimated else tally.calls
        requests = _dated([best.get(request.id, request) for request in tally.requests])
        steps = [
            _Step(
                request,
                usage,
                override or cost.prices_for(request.model, request.time, usage.context),
                own=request.id in unpaid and _is_since(request, since),
                known=request.usage is not None or tally.harness == GENERATED,
            )
            for request, usage in zip(requests, _usages(requests, calls), strict=True)
        ]
        unpaid.difference_update(request.id for request in requests)
        ledger.requests.extend(_billed(tally.id, step) for step in steps if step.own)
        ledger.trips.extend(_trips(steps, {call.request for call in calls}))
        for epoch in _epochs(steps):
            context += max((step.usage.context for step in epoch if step.own and step.known), default=0)
        for entry in _charges(tally.id, calls, steps, 1 if tally.estimated else scale, since):
            charged[entry.call.key] = _combined(charged.get(entry.call.key), entry)
    return ledger._replace(calls=list(charged.values()), context=context)


def _fullest_copies(tallies: Sequence[Tally]) -> dict[str, Request]:
    """A log that was copied or resumed repeats a request. The fullest copy has its true usage."""
    best: dict[str, Request] = {}
    for request in (request for tally in tallies for request in tally.requests if not request.inherited):
        if request.id not in best or (request.usage or Usage()).output > (best[request.id].usage or Usage()).output:
            best[request.id] = request
    return best


def _is_since(request: Request, since: str) -> bool:
    return not request.time or request.time >= since


def _billed(session: str, step: _Step) -> Billed:
    usage = step.usage if step.known else None
    return Billed(session, step.request.model, usage, step.prices.of(usage) if step.prices and usage else None)


def _trips(steps: Sequence[_Step], calling: set[int]) -> Iterator[tuple[int, float | None]]:
    for index, (step, then) in enumerate(pairwise(steps)):
        growth = then.usage.context - step.usage.context
        if step.own and step.known and index in calling and growth > 0:
            usd = None
            if step.prices and then.prices:
                usd = _trip(step.usage, step.prices) + growth * then.prices.fresh_rate(then.usage) / 1e6
            yield growth, usd


def _charges(
    session: str, calls: Sequence[CallTally], steps: Sequence[_Step], scale: float, since: str
) -> Iterator[Charged]:
    carry: list[float] = []  # for a token that enters at each request
    for epoch in _epochs(steps):
        rates = cost.carrying_prices([step.usage for step in epoch], [s.prices if s.own else None for s in epoch])
        carry += [0.0, *rates[1:]] if carry else rates  # what came before a compaction is not read after it
    siblings = Counter(call.request for call in calls)
    for call in calls:
        step = steps[max(0, min(call.request, len(steps) - 1))] if steps else None
        if step and not _is_since(step.request, since):
            continue
        if step and step.prices:
            rate = carry[call.request + 1] if call.request + 1 < len(carry) else 0.0
            yield Charged(session, call, rate * scale, _trip(step.usage, step.prices) / siblings[call.request])
        else:
            yield Charged(session, call, None, None)


def _combined(old: Charged | None, new: Charged) -> Charged:
    """A fork reads a result again, and pays for that."""
    if old is None:
        return new
    fuller = max(old, new, key=lambda each: (not each.call.orphan, each.call.tokens))
    return fuller._replace(session=old.session, carry=None if old.carry is None else old.carry + (new.carry or 0))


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


def _epochs(steps: Sequence[_Step]) -> Iterator[Sequence[_Step]]:
    """Between compactions. A context that halves was compacted, whether or not the log says so."""
    starts = [
        index
        for index, (before, step) in enumerate(pairwise(steps), 1)
        if step.request.epoch != before.request.epoch or 0 < 2 * step.usage.context < before.usage.context
    ]
    return (steps[start:end] for start, end in pairwise([0, *starts, len(steps)]) if steps)
