"""The bill: in all, by model, and as the logs themselves state it."""

from collections.abc import Sequence

from axibench.analyses.session.ledger import Ledger
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.sums import bill, carried, grouped, request_count, result_tokens
from axibench.analyses.session.tally import Tally
from axibench.model.columns import share
from axibench.model.findings.session import ModelRow, Totals


def totals(ledger: Ledger) -> Totals:
    whole = bill(ledger.requests)
    billed = {request.session for request in ledger.requests if request.usage}
    comparable = [each for each in ledger.calls if each.session in billed]  # a share needs its whole
    return Totals(
        requests=request_count(ledger.requests),
        tool_calls=sum(not each.call.orphan for each in ledger.calls),
        **whole._asdict(),
        tool_tokens=result_tokens(ledger.calls),
        tool_usd=carried(ledger.calls),
        context_share=share(result_tokens(comparable), ledger.context),
        bill_share=share(carried(comparable), whole.usd),
    )


def models(ledger: Ledger) -> list[ModelRow]:
    by_model = grouped(ledger.requests, lambda request: request.model)
    return [ModelRow(name, request_count(lines), **bill(lines)._asdict()) for name, lines in sorted(by_model.items())]


def stated_usd(tallies: Sequence[Tally], selection: Selection) -> float | None:
    """Only where it covers the same requests as our total."""
    stated = {tally.id: tally.stated_usd for tally in tallies if tally.stated_usd is not None}
    if selection.is_dated or not stated or stated.keys() != {tally.id for tally in tallies}:
        return None
    return sum(stated.values())
