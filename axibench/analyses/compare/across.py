"""Formats compared across several draws, tokenizers or payloads."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from axibench.analyses.compare.case import Case
from axibench.analyses.lossless import Candidate, cheapest_lossless
from axibench.model.columns import change
from axibench.model.findings.compare_across import OrderChange, Pair, PairTokens, Total, Totals


def pairs(cases: Sequence[Case], formats: Sequence[str], tokenizers: Sequence[str]) -> list[Pair]:
    """Each format against each dearer one, with the interval of their difference."""
    return [
        _pair(case, cheaper, dearer, tokenizer)
        for case in cases
        for tokenizer in tokenizers
        for cheaper, dearer in combinations(case.cheapest_first(formats, tokenizer), 2)
    ]


def _pair(case: Case, cheaper: str, dearer: str, tokenizer: str) -> Pair:
    gap = case.difference(cheaper, dearer, tokenizer)
    payload = case.payload
    return Pair(payload.name, payload.rows, tokenizer, cheaper, dearer, gap.change, gap.low, gap.high, gap.is_tie)


def order_changes(cases: Sequence[Case], formats: Sequence[str], tokenizers: Sequence[str]) -> list[OrderChange]:
    """Each pair of formats that one tokenizer ranks one way round, and another the other way."""
    return [
        found
        for case in cases
        for first, second in combinations(tokenizers, 2)
        for found in _order_changes(case, formats, first, second)
    ]


def _order_changes(case: Case, formats: Sequence[str], first: str, second: str) -> Iterator[OrderChange]:
    on_first, on_second = case.cheapest_first(formats, first), case.cheapest_first(formats, second)
    for form, rival in combinations(on_first, 2):
        is_reversed = on_second[form] > on_second[rival]
        if is_reversed and not case.ties(form, rival, first) and not case.ties(form, rival, second):
            wins_on = PairTokens(first, on_first[form], on_first[rival])
            loses_on = PairTokens(second, on_second[form], on_second[rival])
            yield OrderChange(case.payload.name, case.payload.rows, form, rival, wins_on, loses_on)


def totals(cases: Sequence[Case], formats: Sequence[str], tokenizers: Sequence[str], baseline: str) -> Totals:
    rows: list[Total] = []
    for tokenizer in tokenizers:
        found = [_total(cases, form, tokenizer, baseline) for form in formats]
        rows += sorted(found, key=lambda total: (total.change is None, total.change or 0))
    best = cheapest_lossless(
        Candidate(row.format, row.tokens, row.lossless == len(cases)) for row in rows if row.tokenizer == tokenizers[0]
    )
    return Totals(rows, best.format if best else None)


def _total(cases: Sequence[Case], form: str, tokenizer: str, baseline: str) -> Total:
    held = [case for case in cases if case.counts(form, tokenizer) and case.counts(baseline, tokenizer)]
    ours = [case.counts(form, tokenizer)[0] for case in held]  # a user's payload has one draw
    theirs = [case.counts(baseline, tokenizer)[0] for case in held]
    gaps = [new - old for new, old in zip(ours, theirs, strict=True)]
    return Total(
        format=form,
        tokenizer=tokenizer,
        payloads=len(held),
        tokens=sum(ours) if held else None,
        change=change(sum(ours), sum(theirs)),
        wins=sum(gap < 0 for gap in gaps),
        ties=gaps.count(0),
        losses=sum(gap > 0 for gap in gaps),
        lossless=sum(case.verdict(form).is_lossless for case in held),
    )
