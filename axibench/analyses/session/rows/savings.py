"""All tool output under each policy, and which policy is best."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import accumulate, chain, pairwise
from math import fsum
from typing import NamedTuple

from axibench.analyses.lossless import Candidate, cheapest_lossless
from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.policies import Policies
from axibench.analyses.session.sums import USD_DIGITS, WHOLE, carried, dollars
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


class Partial(NamedTuple):
    sizes: Sequence[int]  # of each result as given, in order
    added: Mapping[str, Sequence[int]]  # to each of those, by each policy that could be applied to any
    usd: float | None  # of the results as given
    added_usd: dict[str, float]
    added_misses: dict[str, float]  # dollars, to what cache misses paid
    reencoded: int  # the results that are data
    reencoded_tokens: int  # of the parts of them that the formats apply to
    lossy: set[str]  # the formats that were applied to some result, and not shown to keep all of it
    filtered: int  # the results that went through the user's filter
    failures: Counter[str]  # of that filter, by kind


def of(calls: Sequence[Charged]) -> Partial:
    added: dict[str, array[int]] = {}
    added_usd: dict[str, float] = defaultdict(float)
    added_misses: dict[str, float] = defaultdict(float)
    for index, each in enumerate(calls):
        for policy, tokens in each.call.added.items():
            if policy not in added:
                added[policy] = array(WHOLE, [0]) * len(calls)
            added[policy][index] = tokens
            added_usd[policy] += tokens * (each.carry or 0.0)
            added_misses[policy] += tokens * each.rewrites
    rewritten = [each.call.rewritten for each in calls if each.call.rewritten]
    filtered = [each.call.shortened for each in calls if each.call.shortened and each.call.shortened.is_filtered]
    return Partial(
        sizes=array(WHOLE, [each.call.tokens for each in calls]),
        added=added,
        usd=carried(calls),
        added_usd=dict(added_usd),
        added_misses=dict(added_misses),
        reencoded=len(rewritten),
        reencoded_tokens=sum(each.tokens for each in rewritten),
        lossy={policy for each in rewritten for policy in each.added if policy not in each.lossless},
        filtered=len(filtered),
        failures=Counter(each.failure for each in filtered if each.failure),
    )


def combined(
    partials: Sequence[Partial], policies: Policies, baseline: str, bill_usd: float | None, trip_tokens: int
) -> Savings:
    partials = [each for each in partials if each.sizes]
    applied = {policy for each in partials for policy in each.added}
    lossy = {policy for each in partials for policy in each.lossy}
    kinds = {AS_GIVEN: PolicyKind.LOSSLESS}
    kinds |= {form.name: _kind_of(form, applied, lossy) for form in policies.formats}
    kinds |= dict.fromkeys(policies.cut_names, PolicyKind.CUT)
    tried = {AS_GIVEN, *applied.intersection(kinds)}
    kinds |= {policy.value: _TEXT_KINDS[policy] for policy in policies.text_policies}
    under = _outputs(partials, list(kinds))
    rows = [_saving(name, kind, under[name], under[baseline], bill_usd, trip_tokens) for name, kind in kinds.items()]
    rows.sort(key=lambda row: row.tokens)

    return Savings(
        rows=rows,
        baseline=baseline,
        results=sum(len(each.sizes) for each in partials),
        reencoded_results=sum(each.reencoded for each in partials),
        reencoded_share=share(sum(each.reencoded_tokens for each in partials), under[AS_GIVEN].tokens),
        cheapest_lossless=_if_it_saves(_cheapest_lossless([row for row in rows if row.policy in tried])),
        best_cut=_if_it_saves(next(row for row in rows if row.policy in policies.cut_names)),
        spared_misses={name: -fsum(each.added_misses.get(name, 0.0) for each in partials) for name in kinds},
        filtering=_filtering(partials) if policies.through else None,
    )


def timeline(partials: Sequence[Partial], policies: Policies) -> list[TimelinePoint]:
    """Tool output so far under each policy, at evenly spaced calls."""
    sizes = [size for each in partials for size in each.sizes]
    if not sizes:
        return []
    spacing = len(sizes) // _TIMELINE_POINTS + 1
    numbers = [*range(spacing, len(sizes), spacing), len(sizes)]

    def so_far(amounts: Sequence[int]) -> list[int]:
        return list(accumulate(sum(amounts[start:end]) for start, end in pairwise([0, *numbers])))

    given = so_far(sizes)
    added = {policy: so_far(_added_by(policy, partials)) for policy in (AS_GIVEN, *policies.names)}
    return [
        TimelinePoint(number, policy, given[index] + tokens[index])
        for index, number in enumerate(numbers)
        for policy, tokens in added.items()
    ]


def _added_by(policy: str, partials: Sequence[Partial]) -> list[int]:
    return list(chain.from_iterable(each.added.get(policy) or [0] * len(each.sizes) for each in partials))


def _kind_of(form: Format, applied: set[str], lossy: set[str]) -> PolicyKind:
    is_in_doubt = form.name not in applied and form.exactness is not Exactness.BY_DESIGN  # for want of evidence
    return PolicyKind.MAY_LOSE if is_in_doubt or form.name in lossy else PolicyKind.LOSSLESS


def _outputs(partials: Sequence[Partial], names: Sequence[str]) -> dict[str, _Output]:
    """By policy. Most policies leave most results as they are, so only the differences are added up."""
    given = sum(sum(each.sizes) for each in partials)
    priced = [each for each in partials if each.usd is not None]
    outputs = {}
    for name in names:
        tokens = given + sum(sum(each.added.get(name, ())) for each in partials)
        amounts = [*(each.usd for each in partials), *(each.added_usd.get(name) for each in priced)]
        outputs[name] = _Output(tokens, dollars(amounts))
    return outputs


def _filtering(partials: Sequence[Partial]) -> Filtering:
    filtered = sum(each.filtered for each in partials)
    failures = sum((each.failures for each in partials), Counter[str]())
    commonest = max(failures, key=failures.__getitem__, default="")
    if failures and failures.total() == filtered:
        raise AxibenchError(
            f"the filter failed on every result, mostly with {commonest}",
            "Try it on a sample: it is given one result, and must give back the text that the model would see",
        )
    return Filtering(filtered, failures.total(), commonest)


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
