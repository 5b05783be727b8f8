"""One context's dollars by detail, and the tables of all contexts together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import fsum
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.bill.arrivals import scaled_to
from axibench.analyses.session.bill.course import Course, context_rows, course
from axibench.analyses.session.bill.filling import Layer, layer_of
from axibench.analyses.session.bill.misses import misses
from axibench.analyses.session.ledger import Account
from axibench.analyses.session.sums import USD_DIGITS
from axibench.model.columns import share
from axibench.model.findings.bill import DETAILS, PART_OF, BillFindings, Detail, DetailRow, Part, PartRow


class Split(NamedTuple):
    session: str
    usd: dict[Detail, float]
    course: Course | None


class _Cost(NamedTuple):
    detail: Detail
    usd: float


def of(account: Account) -> Split:
    steps, fills = account.steps, account.contents.fills
    missed = list(misses(steps, fills))
    costs = list(_beside_the_context(account))
    if any(step.is_known for step in steps):  # else the steps are modelled, and are no part of the bill
        costs += _of_contents(account)
        costs += _of_writing(account)
        for miss in missed:
            if steps[miss.step].is_own:
                costs.append(_Cost(Detail.AFTER_A_PAUSE if miss.is_after_pause else Detail.OTHER_MISSES, miss.usd))
    usd: dict[Detail, float] = defaultdict(float)
    for each in costs:
        usd[each.detail] += each.usd
    return Split(account.tally.id, dict(usd), course(steps, fills, missed))


def combined(splits: Sequence[Split], total: float | None) -> BillFindings:
    """`total` is the whole bill. Where it is unknown, so is each part."""
    dearest = max((split for split in splits if split.course), key=_weight, default=None)
    context = context_rows(dearest.session, dearest.course) if dearest and dearest.course else []
    if total is None:
        return BillFindings([PartRow(part, None, None) for part in Part], [], context)
    usd = {detail: fsum(split.usd.get(detail, 0.0) for split in splits) for detail in Detail}
    parts = _rounded({part: fsum(usd[detail] for detail in details) for part, details in DETAILS.items()})
    details = {detail: round(amount, USD_DIGITS) for detail, amount in usd.items()}
    return BillFindings(
        parts=[PartRow(part, amount, share(amount, total)) for part, amount in parts.items()],
        details=[
            DetailRow(PART_OF[each], each, amount, share(amount, total)) for each, amount in details.items() if amount
        ],
        context=context,
    )


def _weight(split: Split) -> tuple[float, int]:
    """Among contexts with no price, the longest is the one to plot."""
    return sum(split.usd.values()), len(split.course.requests) if split.course else 0


def _rounded(parts: dict[Part, float]) -> dict[Part, float]:
    """The largest takes up the errors of rounding, so that the rounded parts have the same sum."""
    rounded = {part: round(usd, USD_DIGITS) for part, usd in parts.items()}
    largest = max(parts, key=parts.__getitem__)
    rounded[largest] = round(rounded[largest] + fsum(parts.values()) - fsum(rounded.values()), USD_DIGITS)
    return rounded


def _of_contents(account: Account) -> Iterator[_Cost]:
    """Each token of the context, where it enters and each time that it is read again."""
    steps, contents = account.steps, account.contents
    for index, fill in enumerate(contents.fills):
        is_earlier = not steps[max(index - 1, 0)].is_in_period
        for detail, tokens in fill.entered.items():
            layer = layer_of(detail)
            usd = tokens * contents.rates[layer][index]
            yield _Cost(Detail.EARLIER if is_earlier and layer is not Layer.START_UP else detail, usd)


def _of_writing(account: Account) -> Iterator[_Cost]:
    """The model's output, at the output price."""
    for index, step in enumerate(account.steps):
        if step.is_own and step.prices:
            usd = step.usage.output * step.prices.output / cost.MILLION
            for detail, amount in scaled_to(account.contents.arrivals[index + 1].output, usd).items():
                yield _Cost(detail, amount)


def _beside_the_context(account: Account) -> Iterator[_Cost]:
    for line in account.lines:
        if line.fee_usd:
            yield _Cost(Detail.WEB_SEARCHES, line.fee_usd)
        if line.is_total:
            yield _Cost(Detail.TOTAL_ONLY, line.token_usd or 0.0)
        elif line.requests == 0:
            yield _Cost(Detail.COMPACTING if line.is_compaction else Detail.ADVISORS, line.token_usd or 0.0)
