"""One payload's formats in order of cost, and which of them to use."""

from collections.abc import Sequence

from axibench.analyses.compare.case import Case
from axibench.analyses.lossless import Candidate, cheapest_lossless
from axibench.formats import AS_GIVEN
from axibench.model.findings.compare import FormatCost, Ranking


def rank(case: Case, formats: Sequence[str], tokenizer: str, baseline: str) -> Ranking:
    held = case.cheapest_first(formats, tokenizer)
    unsupported = [form for form in formats if case.has(form) and form not in held]
    costs = {form: _cost(case, form, tokenizer, baseline) for form in (*held, *unsupported)}
    best = cheapest_lossless(Candidate(form, held[form], costs[form].verdict.is_lossless) for form in held)

    # Nothing that is cheaper than the cheapest lossless format is lossless.
    below_best = [form for form in held if best is None or held[form] < held[best.format]]
    tied, clearly_cheaper = [], []
    if best is not None:
        rivals = [form for form in held if form not in (best.format, AS_GIVEN) and costs[form].verdict.is_lossless]
        tied = [form for form in rivals if case.ties(form, best.format, tokenizer)]
        clearly_cheaper = [costs[form] for form in below_best if not case.ties(form, best.format, tokenizer)]

    reference = AS_GIVEN if case.counts(AS_GIVEN, tokenizer) else baseline
    return Ranking(
        payload=case.payload.name,
        rows=case.payload.rows,
        tokenizer=tokenizer,
        costs=list(costs.values()),
        cheapest_lossless=costs[best.format] if best else None,
        tied=tied,
        cheaper=clearly_cheaper,
        cheapest_if_lossy=costs[below_best[0]] if below_best else None,
        reference=reference,
        reference_tokens=case.tokens(reference, tokenizer),
    )


def _cost(case: Case, form: str, tokenizer: str, baseline: str) -> FormatCost:
    return FormatCost(
        format=form,
        tokens=case.tokens(form, tokenizer),
        verdict=case.verdict(form),
        against_baseline=case.difference(form, baseline, tokenizer),
        toon_change=case.difference("toon", form, tokenizer).change,
    )
