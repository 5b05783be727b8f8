"""The bill: in all, by model, and as the logs themselves state it."""

from collections.abc import Sequence

from axibench.analyses.session.ledger import Ledger
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.sums import bill, carried, grouped, itemised, request_count, result_tokens
from axibench.analyses.session.tally import Tally
from axibench.model.columns import share
from axibench.model.findings.session import ModelRow, Totals


def totals(ledger: Ledger, tallies: Sequence[Tally]) -> Totals:
    whole = bill(ledger.requests)
    measured = itemised(ledger.requests)
    billed = {line.session for line in measured}
    comparable = [each for each in ledger.calls if each.session in billed]  # a share needs its whole
    is_blind = not ledger.calls and any(tally.misses_calls for tally in tallies)
    return Totals(
        requests=request_count(ledger.requests),
        tool_calls=sum(not each.call.orphan for each in ledger.calls),
        **whole._asdict(),
        tool_tokens=result_tokens(ledger.calls),
        tool_usd=None if is_blind else carried(ledger.calls),
        context_share=None if is_blind else share(result_tokens(comparable), ledger.context),
        bill_share=None if is_blind else share(carried(comparable), bill(measured).usd),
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
