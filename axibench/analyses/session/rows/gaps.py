"""What the logs could not tell."""

from collections.abc import Sequence

from axibench.analyses.session.billing import Billed
from axibench.analyses.session.rows.sessions import SessionFacts
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.sums import grouped, itemised, request_count
from axibench.model.findings.session import Gaps


def gaps(lines: Sequence[Billed], sessions: Sequence[SessionFacts], selection: Selection) -> Gaps:
    billed = [line for line in lines if line.usage]
    unbilled = {line.session for line in lines} - {line.session for line in billed}
    by_request = {line.session for line in itemised(lines)}
    without_usage = sum(line.requests or 0 for line in lines if line.usage is None and line.session in by_request)
    return Gaps(
        unbilled_sessions=len(unbilled),
        unbilled_requests=without_usage + _beyond_totals(lines, sessions),
        totalled_sessions=len({line.session for line in billed if line.is_total}),
        uncounted_sessions=len({line.session for line in lines if line.requests is None}),
        unpriced_models=sorted({line.model for line in billed if line.usd is None}),
        undated_logs=sum(each.undated_logs for each in sessions) if selection.is_dated else 0,
    )


def _beyond_totals(lines: Sequence[Billed], sessions: Sequence[SessionFacts]) -> int:
    """The requests that a session made after it last stated its total, as when it was resumed and then killed."""
    own = grouped(lines, lambda line: line.session)
    return sum(
        max(0, (request_count(own.get(each.id, [])) or 0) - each.stated_requests)
        for each in sessions
        if each.stated_requests
    )
