"""The bill: in all, by model, and as the logs themselves state it."""

from collections.abc import Sequence

from axibench.analyses.session.billing import Billed
from axibench.analyses.session.rows.sessions import SessionFacts
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.sums import bill, dollars, grouped, itemised, request_count
from axibench.model.columns import share
from axibench.model.findings.session import ModelRow, Totals


def totals(lines: Sequence[Billed], sessions: Sequence[SessionFacts], context: int) -> Totals:
    """`context` is the peak of every context window, added up."""
    whole = bill(lines)
    billed = {line.session for line in itemised(lines)}
    calling = [each for each in sessions if each.results]
    comparable = [each for each in calling if each.id in billed]  # a share needs its whole
    is_blind = not calling and any(each.misses_calls for each in sessions)
    return Totals(
        requests=request_count(lines),
        tool_calls=sum(each.calls for each in calling),
        **whole._asdict(),
        tool_tokens=sum(each.tool_tokens for each in calling),
        tool_usd=None if is_blind else dollars(each.tool_usd for each in comparable or calling),
        context_share=None if is_blind else share(sum(each.tool_tokens for each in comparable), context),
        bill_share=None if is_blind or not billed else share(dollars(each.tool_usd for each in comparable), whole.usd),
    )


def models(lines: Sequence[Billed]) -> list[ModelRow]:
    by_model = grouped(lines, lambda line: line.model)
    return [ModelRow(name, request_count(own), **bill(own)._asdict()) for name, own in sorted(by_model.items())]


def stated_usd(sessions: Sequence[SessionFacts], selection: Selection) -> float | None:
    """Only where it covers the same requests as our total."""
    stated = [each.stated_usd for each in sessions if each.stated_usd is not None]
    if selection.is_dated or not stated or len(stated) < len(sessions):
        return None
    return sum(stated)
