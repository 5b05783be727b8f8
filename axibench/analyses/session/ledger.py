"""Merges tallies into one ledger, in which each request and call stands once and has its price."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from itertools import pairwise
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.prices import prices_for
from axibench.analyses.session import scaling
from axibench.analyses.session.bill.rates import Contents, contents_of
from axibench.analyses.session.billing import Billed, request_lines, terms_of, total_lines
from axibench.analyses.session.compactions import are_after_compactions
from axibench.analyses.session.rewrites import rewrite_rates
from axibench.analyses.session.scope import Scope
from axibench.analyses.session.steps import Step, peak_context, usages
from axibench.analyses.session.tally import CallTally, Tally, dated
from axibench.model.session import GENERATED, Request, SessionTotal, maker_of


class Charged(NamedTuple):
    session: str
    call: CallTally
    carry: float | None  # dollars for each token of its result, with every later read
    trip_usd: float | None  # its share of the request that made it, if every call of that request is a detour
    time: str = ""  # of that request
    rewrites: float = 0.0  # dollars for each token of its result that cache misses paid, beside `carry`
    is_modelled: bool = False  # its context logs no usage, so its dollars are in no bill


class Trip(NamedTuple):
    """A request that called tools."""

    growth: int  # of the context, by the next request
    usd: float | None


class Account(NamedTuple):
    """One context window, priced. Whatever is worked out from an account alone can be added up over accounts."""

    tally: Tally  # with its calls scaled, where they were counted by a stand-in
    steps: list[Step]
    lines: list[Billed]  # what this context pays for
    charges: list[Charged]  # of its calls in the selected time, whatever their command
    contents: Contents  # what filled it, and at what price


class Ledger(NamedTuple):
    requests: list[Billed]  # and what was billed beside them
    calls: list[Charged]  # of the selected commands
    trips: list[Trip]
    context: int  # the peak of every context window, added up
    accounts: list[Account]


def merge(tallies: Sequence[Tally], scope: Scope, pooled: Mapping[str, float] | None = None) -> Ledger:
    """`pooled` has the scales for logs that give no measure of their own."""
    payments = _Payments(tallies, scope)
    requests: list[Billed] = []
    charged: dict[str, Charged] = {}
    trips: list[Trip] = []
    accounts: list[Account] = []
    context = 0
    for tally in tallies:
        if scope.selection.leaves_out(tally.requests):
            continue
        calls, scales = tally.calls, scaling.scales_of(tally, pooled or {})
        if not tally.is_chosen:
            pairs = zip(calls, scales, strict=True)
            calls = [scaling.scaled(call, scale) if call.stands_in_for else call for call, scale in pairs]
            scales = [1.0] * len(calls)
        steps = payments.steps_of(tally, calls)
        lines = list(payments.lines_of(tally, steps))
        if scope.session and tally.id != scope.session:
            continue  # it has paid for its requests, so a fork of it costs the same alone as among the rest
        contents = contents_of(tally._replace(calls=calls), steps, scales)
        charges = list(_charges(tally.id, calls, steps, scales, contents))
        account = Account(tally._replace(calls=calls), steps, lines, charges, contents)
        accounts.append(account)
        requests += account.lines
        trips += _trips(steps, {call.request for call in calls})
        context += peak_context(steps)
        for entry in charges:
            earlier = charged.get(entry.call.key)
            charged[entry.call.key] = _combined(earlier, entry) if earlier else entry
    selected = [each for each in charged.values() if scope.selection.keeps_command(each.call.command)]
    return Ledger(requests, selected, trips, context, accounts)


class _Payments:
    """A log that was copied, resumed or forked repeats requests. The first log to hold one pays for it."""

    def __init__(self, tallies: Sequence[Tally], scope: Scope) -> None:
        self._scope = scope
        self._fullest = _fullest_copies(tallies)
        self._written: Counter[str] = Counter()
        for tally in tallies:
            for id, tokens in tally.written.items():
                self._written[id] = max(tokens, self._written[id])
        self._unpaid_totals = _fullest_totals(tallies)
        self._unpaid = {
            id
            for id, request in self._fullest.items()
            if request.original not in self._fullest and scope.selection.keeps_request(request)
        }

    def steps_of(self, tally: Tally, calls: Sequence[CallTally]) -> list[Step]:
        """The log's requests. From now on they count as paid for."""
        requests = dated([self._fullest.get(request.id, request) for request in tally.requests])
        steps = []
        for request, usage, is_compacted in zip(
            requests, usages(requests, calls), are_after_compactions(requests), strict=True
        ):
            context = usage.context
            prices = self._scope.prices or prices_for(terms_of(request), context)
            is_in_period = self._scope.selection.keeps_request(request)
            is_own = is_in_period and request.id in self._unpaid
            is_known = request.usage is not None or tally.harness == GENERATED
            fresh_rate = prices.fresh_rate(usage) if prices else 0.0
            moment = datetime.fromisoformat(request.time) if request.time else None
            steps.append(
                Step(request, usage, prices, is_own, is_known, is_in_period, context, fresh_rate, moment, is_compacted)
            )
        self._unpaid.difference_update(request.id for request in requests)
        return steps

    def lines_of(self, tally: Tally, steps: Sequence[Step]) -> Iterator[Billed]:
        """What this log pays for. A session's total cannot be divided, so it counts only if all its requests do."""
        given = self._scope.prices
        for step in steps:
            if step.is_own:
                yield from request_lines(tally.id, step, self._written.get(step.request.id, 0), given)
        is_selected = all(step.is_in_period for step in steps)
        if tally.total and is_selected and (total := self._unpaid_totals.pop(tally.id, None)):
            first = steps[0].request if steps else None
            yield from total_lines(tally.id, total, first, given)


def _fullest_totals(tallies: Sequence[Tally]) -> dict[str, SessionTotal]:
    """Of the copies of a session, the one with the largest total was written last."""
    totals = [(tally.id, tally.total) for tally in tallies if tally.total]
    return dict(sorted(totals, key=lambda pair: sum(charge.usage.context for charge in pair[1].charges)))


def _fullest_copies(tallies: Sequence[Tally]) -> dict[str, Request]:
    """Of the copies of a request, the one with the most output has its true usage."""
    fullest: dict[str, Request] = {}
    for tally in tallies:
        for request in tally.requests:
            known = fullest.get(request.id)
            if not request.inherited and (known is None or _output(request) > _output(known)):
                fullest[request.id] = request
    return fullest


def _output(request: Request) -> int:
    return request.usage.output if request.usage else 0


def _trips(steps: Sequence[Step], calling: set[int]) -> Iterator[Trip]:
    """Each belongs to the log that pays for its second request, which a partial copy may lack."""
    for index, (step, then) in enumerate(pairwise(steps)):
        growth = then.context - step.context
        if then.is_own and step.is_in_period and step.is_known and index in calling and growth > 0:
            usd = None
            if step.prices and then.prices:
                usd = step.prices.of_round_trip(step.usage) + growth * then.fresh_rate / cost.MILLION
            yield Trip(growth, usd)


def _charges(
    session: str, calls: Sequence[CallTally], steps: Sequence[Step], scales: Sequence[float], contents: Contents
) -> Iterator[Charged]:
    carry, rewrites = contents.result_rates, rewrite_rates(steps, contents.fills, contents.misses)
    is_modelled = not any(step.is_known for step in steps)
    siblings = Counter(call.request for call in calls)
    needed = {call.request for call in calls if not call.detour}
    for call, scale in zip(calls, scales, strict=True):
        step = steps[maker_of(call.request, len(steps))] if steps else None
        if step and not step.is_in_period:
            continue
        time = step.request.time if step else ""
        if step is None or step.prices is None:
            yield Charged(session, call, carry=None, trip_usd=None, time=time)
            continue
        reader = call.request + 1
        rate = carry[reader] if reader < len(carry) else 0.0  # a log's last result is never read
        trip_usd = 0.0 if call.request in needed else step.prices.of_round_trip(step.usage) / siblings[call.request]
        again = rewrites[reader] if reader < len(rewrites) else 0.0
        yield Charged(
            session, call, rate * scale if call.has_result else None, trip_usd, time, again * scale, is_modelled
        )


def _combined(old: Charged, new: Charged) -> Charged:
    """A fork reads a result again, and pays for that."""
    fuller = max(old, new, key=lambda each: (not each.call.orphan, each.call.tokens))
    carry = new.carry if old.carry is None else old.carry + (new.carry or 0)
    return fuller._replace(session=old.session, carry=carry, rewrites=old.rewrites + new.rewrites)
