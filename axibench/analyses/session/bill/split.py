"""One context's dollars by detail, and the tables of all contexts together."""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.bill.arrivals import scaled_to
from axibench.analyses.session.bill.course import Course, context_rows, course
from axibench.analyses.session.bill.filling import LAYER_OF, Layer
from axibench.analyses.session.ledger import Account
from axibench.analyses.session.sums import USD_DIGITS
from axibench.model.columns import share
from axibench.model.findings.bill import DETAILS, PART_OF, BillFindings, Detail, DetailRow, Part, PartRow


class Split(NamedTuple):
    session: str
    usd: dict[Detail, float]
    course: Course | None


def of(account: Account) -> Split:
    steps, contents = account.steps, account.contents
    usd: dict[Detail, float] = defaultdict(float)
    _add_what_is_beside_the_context(usd, account)
    if any(step.is_known for step in steps):  # else the steps are modelled, and are no part of the bill
        _add_contents(usd, account)
        _add_writing(usd, account)
        for miss in contents.misses:
            if steps[miss.step].is_own:
                usd[Detail.AFTER_A_PAUSE if miss.is_after_pause else Detail.OTHER_MISSES] += miss.usd
    return Split(account.tally.id, dict(usd), course(steps, contents.fills, contents.misses))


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


def _add_contents(usd: dict[Detail, float], account: Account) -> None:
    """Each token of the context, where it enters and each time that it is read again."""
    steps, rates = account.steps, account.contents.rates
    for index, fill in enumerate(account.contents.fills):
        is_earlier = not steps[max(index - 1, 0)].is_in_period
        for detail, tokens in fill.entered.items():
            layer = LAYER_OF[detail]
            usd[Detail.EARLIER if is_earlier and layer is not Layer.START_UP else detail] += (
                tokens * rates[layer][index]
            )


def _add_writing(usd: dict[Detail, float], account: Account) -> None:
    """The model's output, at the output price."""
    for step, arrival in zip(account.steps, account.contents.arrivals[1:], strict=True):
        if step.is_own and step.prices:
            price = step.usage.output * step.prices.output / cost.MILLION
            for detail, amount in scaled_to(arrival.output, price).items():
                usd[detail] += amount


def _add_what_is_beside_the_context(usd: dict[Detail, float], account: Account) -> None:
    for line in account.lines:
        if line.fee_usd:
            usd[Detail.WEB_SEARCHES] += line.fee_usd
        if line.is_total:
            usd[Detail.TOTAL_ONLY] += line.token_usd or 0.0
        elif line.requests == 0:
            usd[Detail.COMPACTING if line.is_compaction else Detail.ADVISORS] += line.token_usd or 0.0
