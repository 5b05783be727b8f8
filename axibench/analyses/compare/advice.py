"""Which format to use: the closing lines for one payload, and a row for each of several."""

from collections.abc import Sequence
from typing import Any

from axibench.analyses.compare.rows import Case
from axibench.formats import AS_GIVEN
from axibench.model.columns import change
from axibench.model.result import Table, table


def closing_lines(case: Case, formats: Sequence[str], tokenizer: str, baseline: str) -> dict[str, Any]:
    ranked = [row for row in case.ranking(formats, tokenizer) if row[1] is not None]
    best = _cheapest_lossless(case, formats, tokenizer)
    if best is None:
        return {"cheapest_lossless": "none of these formats is lossless on this payload"}
    tokens = case.tokens(best, tokenizer) or 0
    lossless = [form for form, _, cell in ranked if cell.verdict.fidelity == "lossless" and form != AS_GIVEN]
    tied = [form for form in lossless if form != best and case.ties(form, best, tokenizer)]
    reference = AS_GIVEN if case.counts(AS_GIVEN, tokenizer) else baseline
    line = f"{best}, {tokens:,.10g} tokens" + (f" (ties with {', '.join(tied)})" if tied else "")
    if reference != best and (before := case.tokens(reference, tokenizer)):
        against = "the input as given" if reference == AS_GIVEN else baseline
        amount = f"{abs(before - tokens):,.10g} ({abs(change(tokens, before) or 0):.1f}%)"
        if tokens == before:
            line += f", the same as {against}"
        else:
            line += f", saves {amount} against {against}" if tokens < before else f", {amount} more than {against}"
    cheaper = [
        f"{form}, {count:,.10g} tokens, " + (f"gives up {', '.join(cell.verdict.losses)}" if cell.verdict.losses else "unchecked")
        for form, count, cell in ranked
        if (count or 0) < tokens and cell.verdict.fidelity != "lossless" and not case.ties(form, best, tokenizer)
    ]
    return {"cheapest_lossless": line} | ({"cheaper": cheaper} if cheaper else {})


def choices(cases: Sequence[Case], formats: Sequence[str], tokenizers: Sequence[str], baseline: str) -> Table:
    rows = []
    for case in cases:
        for tokenizer in tokenizers:
            best = _cheapest_lossless(case, formats, tokenizer) or ""
            tokens = case.tokens(best, tokenizer)
            form, least, cell = next(iter(case.ranking(formats, tokenizer)), ("", None, None))
            lossy = None
            if (
                cell
                and least is not None
                and cell.verdict.fidelity != "lossless"
                and (tokens is None or least < tokens)
            ):
                percent = case.difference(form, baseline, tokenizer)[0] or 0
                lossy = f"{form} {percent:+.0f}% ({', '.join(cell.verdict.losses) or 'unchecked'})"
            middle = case.difference(best, baseline, tokenizer)[0]
            rows.append((case.label, tokenizer, best or None, None if tokens is None else round(tokens), middle, lossy))
    return table("payload tokenizer use tokens:int change:change cheaper_but_lossy", rows)


def _cheapest_lossless(case: Case, formats: Sequence[str], tokenizer: str) -> str | None:
    """The input as given is the answer only where no format matches it."""
    lossless = [row for row in case.ranking(formats, tokenizer) if row[2].verdict.fidelity == "lossless"]
    return min(lossless, key=lambda row: (row[1] or 0, row[0] == AS_GIVEN))[0] if lossless else None
