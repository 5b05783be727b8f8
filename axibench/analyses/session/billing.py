"""What each request, and each session that gives only a total, was billed."""

from collections.abc import Iterator
from typing import NamedTuple

from axibench.analyses.cost import MILLION, Prices
from axibench.analyses.prices import Terms, prices_for, search_fees
from axibench.analyses.session.steps import Step
from axibench.model.session import Charge, Request, SessionTotal, Usage

UNKNOWN_MODEL = "unknown"


class Billed(NamedTuple):
    """One line of the bill."""

    session: str
    model: str  # as it may be shown
    usage: Usage | None
    token_usd: float | None
    fee_usd: float = 0.0  # for what is not billed by the token
    requests: int | None = 1  # 0 for tokens billed beside a request, such as an advisor's; None if unknown
    unlogged_output: int = 0  # tokens that the request's own text proves beyond its logged output
    unlogged_usd: float = 0.0
    is_total: bool = False  # of a whole session, whose log does not give each request's usage
    is_compaction: bool = False  # by the provider, beside a request
    day: str = ""  # in UTC; empty if unknown

    @property
    def usd(self) -> float | None:
        return None if self.token_usd is None else self.token_usd + self.fee_usd


def terms_of(request: Request) -> Terms:
    return Terms(request.model, request.time, request.provider, request.speed, request.service_tier)


def request_lines(session: str, step: Step, written: int, given: Prices | None) -> Iterator[Billed]:
    """`written` is the output that the request's text proves. `given` replaces each model's own prices."""
    request, model = step.request, _shown(step.request.model)
    if not step.is_known:
        yield Billed(session, model, usage=None, token_usd=None, day=_day(request.time))
        return
    usage, prices = step.usage, step.prices
    line = Billed(session, model, usage, prices.of(usage) if prices else None, day=_day(request.time))
    if request.web_searches:
        line = line._replace(fee_usd=search_fees(terms_of(request), request.web_searches))
    if written and (unlogged := written - usage.output - sum(extra.usage.output for extra in request.extras)) > 0:
        usd = unlogged * prices.output / MILLION if prices else 0.0
        line = line._replace(unlogged_output=unlogged, unlogged_usd=usd)
    yield line
    for extra in request.extras:
        beside = _line(session, extra, terms_of(request), extra.usage.context, given)
        yield beside._replace(is_compaction=extra.is_compaction)


def total_lines(session: str, total: SessionTotal, first: Request | None, given: Prices | None) -> Iterator[Billed]:
    """A total hides the size of each request. Their mean stands in or, where their number is unknown, a small one."""
    terms = terms_of(first) if first else Terms("")
    for charge in total.charges:
        context = charge.usage.context // total.requests if total.requests else 0
        yield _line(session, charge, terms, context, given)._replace(is_total=True)


def _line(session: str, charge: Charge, beside: Terms, context: int, given: Prices | None) -> Billed:
    terms = beside._replace(provider=charge.provider or beside.provider)
    if charge.model and charge.model != beside.model:
        terms = terms._replace(model=charge.model, speed="")  # fast mode is the requested model's alone
    prices = given or prices_for(terms, context)
    usd = prices.of(charge.usage) if prices else None
    return Billed(session, _shown(terms.model), charge.usage, usd, requests=0, day=_day(terms.time))


def _day(time: str) -> str:
    return time.partition("T")[0]


def _shown(model: str) -> str:
    """A local model is named by its path, and one on Bedrock by an ARN with the account's number."""
    return model.replace("\\", "/").rpartition("/")[2] or UNKNOWN_MODEL
