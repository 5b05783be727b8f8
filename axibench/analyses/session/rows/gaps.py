"""What the logs could not tell."""

from collections.abc import Sequence

from axibench.analyses.session.ledger import Ledger
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.tally import Tally
from axibench.model.findings.session import Gaps


def gaps(ledger: Ledger, tallies: Sequence[Tally], selection: Selection) -> Gaps:
    billed = [request for request in ledger.requests if request.usage]
    unbilled = {request.session for request in ledger.requests} - {request.session for request in billed}
    return Gaps(
        unbilled_sessions=len(unbilled),
        unpriced_models=sorted({request.model for request in billed if request.usd is None}),
        undated_logs=sum(map(_is_undated, tallies)) if selection.is_dated else 0,
    )


def _is_undated(tally: Tally) -> bool:
    return bool(tally.requests) and not any(request.time for request in tally.requests)
