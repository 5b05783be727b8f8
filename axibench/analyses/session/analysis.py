"""Tallies -> all that `session` finds."""

from collections import Counter
from collections.abc import Mapping, Sequence

from axibench.analyses import cost
from axibench.analyses.session.actions import ranking
from axibench.analyses.session.bill import split
from axibench.analyses.session.choice import chosen_session
from axibench.analyses.session.ledger import Ledger, merge
from axibench.analyses.session.policies import Policies
from axibench.analyses.session.request_counts import with_request_counts
from axibench.analyses.session.result_actions import result_actions
from axibench.analyses.session.rows import avoidable, commands, gaps, groups, hints, round_trips, savings, totals
from axibench.analyses.session.scope import Scope
from axibench.analyses.session.spend import spend
from axibench.analyses.session.sums import itemised
from axibench.analyses.session.tally import Tally
from axibench.model.findings.session import PriceSource, RoundTrips, SessionFindings


def analyse(conditions: Mapping[str, Sequence[Tally]], policies: Policies, scope: Scope) -> SessionFindings:
    """Over all conditions together. Several are also set side by side."""
    conditions = {name: _without_outlines(group) for name, group in conditions.items()}
    tallies = [tally for group in conditions.values() for tally in group]
    if scope.session:
        scope = scope._replace(session=chosen_session(scope.session, (tally.id for tally in tallies)))
    ledger = _ledger(tallies, scope)
    tallies = _reported(tallies, scope)
    whole = totals.totals(ledger, tallies)
    bill_usd = whole.usd if itemised(ledger.requests) else None  # a modelled saving is no share of a real bill
    trips = round_trips.round_trips(ledger.trips)
    compared = None
    if len(conditions) > 1 and not scope.session:
        compared = groups.groups({name: _ledger(group, scope) for name, group in conditions.items()})
    counted = [tally for tally in tallies if tally.calls] or tallies
    detours = avoidable.avoidable(ledger.calls, scope.round_trip)
    actions = ranking.combined((ranking.of(account, scope) for account in ledger.accounts), scope)
    actions += ranking.without_detours(detours)
    saved = savings.savings(ledger.calls, policies, scope.baseline, bill_usd, _trip_tokens(scope, trips))
    actions += result_actions(saved, policies)
    return SessionFindings(
        harnesses=_sessions_by_harness(tallies),
        tokenizers={use for tally in counted for use in tally.tokenizers},
        price_source=PriceSource.GIVEN if scope.prices else PriceSource.LISTED,
        totals=whole,
        bill=split.combined([split.of(account) for account in ledger.accounts], whole.usd),
        models=totals.models(ledger),
        spend=spend(ledger.requests, whole.usd),
        commands=commands.commands(ledger.calls),
        calls=commands.each_call(ledger.calls) if scope.list_calls else None,
        savings=saved,
        timeline=savings.timeline(ledger.calls, policies),
        avoidable=detours,
        actions=ranking.ranked(actions, bill_usd, ranking.trip_price(trips, whole, scope)),
        hints=hints.hints(ledger.calls),
        round_trips=trips,
        fixed_round_trip=scope.round_trip,
        groups=compared,
        stated_usd=totals.stated_usd(tallies, scope.selection),
        gaps=gaps.gaps(ledger, tallies, scope.selection),
    )


def _without_outlines(tallies: Sequence[Tally]) -> list[Tally]:
    """A stream with only a session's total adds nothing to a log of the same session with each request's usage."""
    detailed = {tally.id for tally in tallies if tally.knows_requests and any(each.usage for each in tally.requests)}
    return [tally for tally in tallies if tally.knows_requests or tally.id not in detailed]


def _ledger(tallies: Sequence[Tally], scope: Scope) -> Ledger:
    return with_request_counts(merge(tallies, scope), _reported(tallies, scope), scope.selection)


def _reported(tallies: Sequence[Tally], scope: Scope) -> list[Tally]:
    return [tally for tally in tallies if not scope.session or tally.id == scope.session]


def _trip_tokens(scope: Scope, measured: RoundTrips | None) -> int:
    if scope.round_trip is not None:
        return scope.round_trip
    return measured.median_tokens if measured else cost.ASSUMED_ROUND_TRIP


def _sessions_by_harness(tallies: Sequence[Tally]) -> dict[str, int]:
    """A subagent has its parent's id, and is no session of its own."""
    sessions = dict.fromkeys((tally.id, tally.harness) for tally in tallies)
    return Counter(harness for _, harness in sessions)
