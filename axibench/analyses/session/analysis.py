"""Books -> all that `session` finds."""

from collections import Counter
from collections.abc import Mapping, Sequence

from axibench.analyses import cost
from axibench.analyses.session.actions import ranking
from axibench.analyses.session.bill import split
from axibench.analyses.session.books import Books
from axibench.analyses.session.policies import Policies
from axibench.analyses.session.result_actions import result_actions
from axibench.analyses.session.rows import avoidable, commands, gaps, groups, hints, round_trips, savings, totals
from axibench.analyses.session.rows.sessions import SessionFacts
from axibench.analyses.session.scope import Scope
from axibench.analyses.session.spend import spend
from axibench.analyses.session.sums import itemised
from axibench.model.findings.session import PriceSource, RoundTrips, SessionFindings, TokenizerUse


def analyse(
    books: Sequence[Books], conditions: Mapping[str, Sequence[Books]], policies: Policies, scope: Scope
) -> SessionFindings:
    """`books` cover all the logs. Any `conditions` are also set side by side, each with the books of its own logs."""
    lines = [line for each in books for line in each.lines]
    sessions = [session for each in books for session in each.sessions]
    whole = totals.totals(lines, sessions, sum(each.context for each in books))
    is_billed = bool(itemised(lines))
    bill_usd = whole.usd if is_billed else None  # a modelled saving is no share of a real bill
    trips = round_trips.combined([each.trips for each in books])
    outputs = [each.savings for each in books]
    saved = savings.combined(outputs, policies, scope.baseline, bill_usd, _trip_tokens(scope, trips))
    detours = [partial for each in books for partial in each.avoidable]
    actions = ranking.combined((partial for each in books for partial in each.actions), scope)
    actions += ranking.without_detours(detours)
    actions += result_actions(saved, policies)
    return SessionFindings(
        harnesses=Counter(harness for session in sessions for harness in session.harnesses),
        tokenizers=_tokenizers(sessions),
        price_source=PriceSource.GIVEN if scope.prices else PriceSource.LISTED,
        totals=whole,
        bill=split.combined([partial for each in books for partial in each.bill], whole.usd),
        models=totals.models(lines),
        spend=spend(lines, whole.usd),
        commands=commands.combined((partial for each in books for partial in each.commands), is_billed),
        calls=[row for each in books for row in each.calls] if scope.list_calls else None,
        savings=saved,
        timeline=savings.timeline(outputs, policies),
        avoidable=avoidable.combined(detours),
        actions=ranking.ranked(actions, bill_usd, ranking.trip_price(trips, whole, scope)),
        hints=hints.combined([each.hints for each in books], whole.tool_tokens),
        round_trips=trips,
        fixed_round_trip=scope.round_trip,
        groups=groups.groups(conditions) if conditions else None,
        stated_usd=totals.stated_usd(sessions, scope.selection),
        gaps=gaps.gaps(lines, sessions, scope.selection),
    )


def _tokenizers(sessions: Sequence[SessionFacts]) -> set[TokenizerUse]:
    """Those that counted a call or, if there was none, those that would have."""
    counting = {use for session in sessions for use in session.counted_by}
    return counting or {use for session in sessions for use in session.tokenizers}


def _trip_tokens(scope: Scope, measured: RoundTrips | None) -> int:
    if scope.round_trip is not None:
        return scope.round_trip
    return measured.median_tokens if measured else cost.ASSUMED_ROUND_TRIP
