"""All tool output under each policy, and which policy is best."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import fsum
from typing import NamedTuple

from axibench.analyses.lossless import Candidate, cheapest_lossless
from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.policies import Policies, Rewritten
from axibench.analyses.session.sums import USD_DIGITS, result_tokens
from axibench.formats import AS_GIVEN
from axibench.formats.base import Exactness, Format
from axibench.model.columns import change, share
from axibench.model.errors import AxibenchError
from axibench.model.findings.session import Filtering, PolicyKind, Saving, Savings, TextPolicy, TimelinePoint

_TIMELINE_POINTS = 200  # at most; enough for a smooth line
_TEXT_KINDS = {
    TextPolicy.CAP: PolicyKind.CUT,
    TextPolicy.REREADS: PolicyKind.LOSSLESS,
    TextPolicy.STEPS: PolicyKind.LOSSLESS,
    TextPolicy.LOSSY_STEPS: PolicyKind.CUT,
    TextPolicy.THROUGH: PolicyKind.MAY_LOSE,
}


class _Output(NamedTuple):
    """All tool output under one policy."""

    tokens: int
    usd: float | None


def savings(
    calls: Sequence[Charged], policies: Policies, baseline: str, bill_usd: float | None, trip_tokens: int
) -> Savings:
    rewritten = [each.call.rewritten for each in calls if each.call.rewritten]
    kinds = {AS_GIVEN: PolicyKind.LOSSLESS}
    kinds |= {form.name: _kind_of(form, rewritten) for form in policies.formats}
    kinds |= dict.fromkeys(policies.cut_names, PolicyKind.CUT)
    kinds |= {policy.value: _TEXT_KINDS[policy] for policy in policies.text_policies}
    under = _outputs(calls, list(kinds))
    rows = [_saving(name, kind, under[name], under[baseline], bill_usd, trip_tokens) for name, kind in kinds.items()]
    rows.sort(key=lambda row: row.tokens)

    applied = {AS_GIVEN, *(policy for each in rewritten for policy in each.added)}
    return Savings(
        rows=rows,
        baseline=baseline,
        results=len(calls),
        reencoded_results=len(rewritten),
        reencoded_share=share(sum(each.tokens for each in rewritten), result_tokens(calls)),
        cheapest_lossless=_if_it_saves(_cheapest_lossless([row for row in rows if row.policy in applied])),
        best_cut=_if_it_saves(next(row for row in rows if row.policy in policies.cut_names)),
        filtering=_filtering(calls) if policies.through else None,
    )


def timeline(calls: Sequence[Charged], policies: Policies) -> list[TimelinePoint]:
    """Tool output so far under each policy, at evenly spaced calls."""
    given, added = 0, dict.fromkeys((AS_GIVEN, *policies.names), 0)
    spacing = len(calls) // _TIMELINE_POINTS + 1
    points = []
    for number, each in enumerate(calls, 1):
        given += each.call.tokens
        for policy, tokens in each.call.added.items():
            added[policy] += tokens
        if number % spacing == 0 or number == len(calls):
            points += [TimelinePoint(number, policy, given + tokens) for policy, tokens in added.items()]
    return points


def _kind_of(form: Format, results: Sequence[Rewritten]) -> PolicyKind:
    if applied := [each for each in results if form.name in each.added]:
        is_lossless = all(form.name in each.lossless for each in applied)
    else:
        is_lossless = form.exactness is Exactness.BY_DESIGN  # no other is called lossless for want of evidence
    return PolicyKind.LOSSLESS if is_lossless else PolicyKind.MAY_LOSE


def _outputs(calls: Sequence[Charged], names: Sequence[str]) -> dict[str, _Output]:
    """By policy. Most policies leave most results as they are, so only the differences are added up."""
    added_tokens: dict[str, int] = defaultdict(int)
    added_usd: dict[str, float] = defaultdict(float)
    for each in calls:
        for policy, tokens in each.call.added.items():
            added_tokens[policy] += tokens
            added_usd[policy] += tokens * (each.carry or 0.0)
    priced = [each.call.tokens * each.carry for each in calls if each.carry is not None]
    given, given_usd = result_tokens(calls), fsum(priced)
    has_price = bool(priced) or not calls
    return {
        name: _Output(given + added_tokens[name], round(given_usd + added_usd[name], USD_DIGITS) if has_price else None)
        for name in names
    }


def _filtering(calls: Sequence[Charged]) -> Filtering:
    filtered = [each.call.shortened for each in calls if each.call.shortened and each.call.shortened.is_filtered]
    failures = Counter(each.failure for each in filtered if each.failure)
    commonest = max(failures, key=failures.__getitem__, default="")
    if failures and failures.total() == len(filtered):
        raise AxibenchError(
            f"the filter failed on every result, mostly with {commonest}",
            "Try it on a sample: it is given one result, and must give back the text that the model would see",
        )
    return Filtering(len(filtered), failures.total(), commonest)


def _saving(
    policy: str, kind: PolicyKind, after: _Output, before: _Output, bill_usd: float | None, trip_tokens: int
) -> Saving:
    saved_tokens = before.tokens - after.tokens
    saved_usd = None
    if before.usd is not None and after.usd is not None:
        saved_usd = round(before.usd - after.usd, USD_DIGITS)
    return Saving(
        policy=policy,
        kind=kind,
        tokens=after.tokens,
        usd=after.usd,
        change=change(after.tokens, before.tokens),
        saved_tokens=saved_tokens,
        saved_usd=saved_usd,
        bill_share=share(saved_usd, bill_usd),
        round_trips=round(saved_tokens / trip_tokens, 1) if trip_tokens else None,
    )


def _cheapest_lossless(rows: Sequence[Saving]) -> Saving | None:
    best = cheapest_lossless(Candidate(row.policy, row.tokens, row.kind is PolicyKind.LOSSLESS) for row in rows)
    if best is None:
        return None
    return next(row for row in rows if row.policy == best.format)


def _if_it_saves(row: Saving | None) -> Saving | None:
    return row if row and row.saved_tokens > 0 else None
