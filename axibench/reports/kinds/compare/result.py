"""Puts a comparison's Result together."""

from collections.abc import Sequence
from typing import Any

from axibench.formats import AS_GIVEN
from axibench.model.findings.compare import Comparison
from axibench.model.findings.origin import Generated, Origin
from axibench.model.result import NextStep, Result
from axibench.reports.kinds.compare import advice, formats
from axibench.reports.kinds.origin import opening_lines
from axibench.tokenizers.base import Tokenizer, labels, provenance

_SHAPE_THE_TEXT = ("select", "fields", "truncate", "limit")  # the options that `encode` needs to print the same text


def present(
    found: Comparison,
    origin: Origin,
    tokenizers: Sequence[Tokenizer],
    encoders: dict[str, str],
    narrowing: dict[str, str],
) -> Result:
    """`encoders` names what wrote each format. `narrowing` holds the selection and the cuts, as they were typed."""
    result = Result(
        kind="compare",
        provenance={"tokenizers": provenance(tokenizers), "encoders": encoders},
        tables={"formats": formats.table(found)},
        about={**opening_lines(origin), **narrowing, "tokenizer": labels(tokenizers), "baseline": found.baseline},
        views=[formats.view(found)] if found.payloads == 1 else [],
        findings=advice.closing_lines(found) if found.payloads == 1 else {},
        next_steps=_next_steps(found, origin),
        decisions=_decisions(found),
    )
    if len(found.rankings) > 1 or found.is_repeated or found.cuts is not None:
        from axibench.reports.kinds.compare.across import extended

        result = extended(result, found)
    if found.texts is not None:
        from axibench.reports.kinds.compare.text import with_text_steps

        result = with_text_steps(result, found, found.texts)
    return result


def _decisions(found: Comparison) -> dict[str, Any]:
    """On the first tokenizer, for the last payload or the largest size, which is the one that is plotted."""
    best = found.rankings[-found.tokenizers].cheapest_lossless
    decisions = {"cheapest_lossless": best.format if best else None}
    if found.totals is not None:
        decisions["cheapest_lossless_in_total"] = found.totals.cheapest_lossless
    return decisions


def _next_steps(found: Comparison, origin: Origin) -> list[NextStep]:
    if isinstance(origin, Generated) and origin.dataset is None:
        return [NextStep("to measure your own tool's output", ("compare", "--", "<command>"))]
    best = found.rankings[0].cheapest_lossless
    if found.payloads > 1 or best is None or best.format == AS_GIVEN:
        return []
    command = ("encode", "--format", best.format)
    return [NextStep("to see it in that format", command, same_source=True, keep=_SHAPE_THE_TEXT)]
