"""The tallies of logs that overlap -> Books: sums that are small, and can be added to those of any other logs."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axibench.analyses.session.actions import ranking
from axibench.analyses.session.bill import split
from axibench.analyses.session.billing import Billed
from axibench.analyses.session.coverage import uncounted
from axibench.analyses.session.ledger import merge
from axibench.analyses.session.request_counts import with_request_counts
from axibench.analyses.session.rows import avoidable, commands, hints, round_trips, savings, sessions
from axibench.analyses.session.scope import Scope
from axibench.analyses.session.sums import folded
from axibench.analyses.session.tally import Tally
from axibench.model.findings.actions import Action
from axibench.model.findings.session import CallRow


class Books(NamedTuple):
    """They are cached, so they hold only records, enums and plain containers, and no text or path."""

    lines: list[Billed]
    sessions: list[sessions.SessionFacts]
    context: int  # the peak of every context window, added up
    commands: list[commands.Partial]
    calls: list[CallRow]  # if they were asked for
    savings: savings.Partial
    avoidable: list[avoidable.Partial]
    hints: hints.Partial
    trips: round_trips.Partial
    actions: list[list[Action]]  # of each context
    bill: list[split.Split]


def books_of(tallies: Sequence[Tally], scope: Scope, pooled: Mapping[str, float]) -> Books:
    """No other log may share a session, a request or a call with these. `scope.session` is a whole id, if any."""
    tallies = [uncounted(each) if scope.selection.leaves_out(each.requests) else each for each in tallies]
    tallies = _without_outlines(tallies)
    reported = [tally for tally in tallies if not scope.session or tally.id == scope.session]
    ledger = with_request_counts(merge(tallies, scope, pooled), reported, scope.selection)
    return Books(
        lines=folded(ledger.requests),
        sessions=sessions.of(reported, ledger.calls),
        context=ledger.context,
        commands=commands.of(ledger.calls),
        calls=commands.each_call(ledger.calls) if scope.list_calls else [],
        savings=savings.of(ledger.calls),
        avoidable=avoidable.of(ledger.calls, scope.round_trip),
        hints=hints.of(ledger.calls),
        trips=round_trips.of(ledger.trips),
        actions=[ranking.of(account, scope) for account in ledger.accounts],
        bill=[split.of(account) for account in ledger.accounts],
    )


def _without_outlines(tallies: Sequence[Tally]) -> list[Tally]:
    """A stream with only a session's total adds nothing to a log of the same session with each request's usage."""
    detailed = {tally.id for tally in tallies if tally.knows_requests and any(each.usage for each in tally.requests)}
    return [tally for tally in tallies if tally.knows_requests or tally.id not in detailed]
