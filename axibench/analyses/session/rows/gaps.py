"""What the logs could not tell."""

from collections.abc import Sequence

from axibench.analyses.session.ledger import Ledger
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.sums import grouped, itemised, request_count
from axibench.analyses.session.tally import Tally
from axibench.model.findings.session import Gaps


def gaps(ledger: Ledger, tallies: Sequence[Tally], selection: Selection) -> Gaps:
    billed = [line for line in ledger.requests if line.usage]
    unbilled = {line.session for line in ledger.requests} - {line.session for line in billed}
    by_request = {line.session for line in itemised(ledger.requests)}
    without_usage = sum(
        line.requests or 0 for line in ledger.requests if line.usage is None and line.session in by_request
    )
    return Gaps(
        unbilled_sessions=len(unbilled),
        unbilled_requests=without_usage + _beyond_totals(ledger, tallies),
        totalled_sessions=len({line.session for line in billed if line.is_total}),
        uncounted_sessions=len({line.session for line in ledger.requests if line.requests is None}),
        unpriced_models=sorted({line.model for line in billed if line.usd is None}),
        undated_logs=sum(map(_is_undated, tallies)) if selection.is_dated else 0,
    )


def _beyond_totals(ledger: Ledger, tallies: Sequence[Tally]) -> int:
    """The requests that a session made after it last stated its total, as when it was resumed and then killed."""
    lines = grouped(ledger.requests, lambda line: line.session)
    beyond = 0
    for id, contexts in grouped(tallies, lambda tally: tally.id).items():
        stated = [tally.total.requests for tally in contexts if tally.total and tally.total.requests]
        if stated:
            beyond += max(0, (request_count(lines.get(id, [])) or 0) - max(stated))
    return beyond


def _is_undated(tally: Tally) -> bool:
    return bool(tally.requests) and not any(request.time for request in tally.requests)
