"""The closing lines of a comparison of one payload: which format to use."""

from typing import Any

from axibench.formats import AS_GIVEN
from axibench.model.columns import ColumnType, change
from axibench.model.findings.compare import Comparison, FormatCost, Ranking
from axibench.reports.cells import shown


def closing_lines(found: Comparison) -> dict[str, Any]:
    lines: dict[str, Any] = {}
    if not found.baseline_holds_all:
        lines["no_differences"] = f"the baseline {found.baseline} cannot hold this payload"
    for ranking in found.rankings:
        on_tokenizer = f"_on_{ranking.tokenizer}" if found.tokenizers > 1 else ""
        lines[f"cheapest_lossless{on_tokenizer}"] = cheapest_lossless(ranking)
        if ranking.cheaper:
            lines[f"cheaper{on_tokenizer}"] = [_cheaper(cost) for cost in ranking.cheaper]
    return lines


def amount(tokens: float | None) -> str:
    """A count, or a mean of counts."""
    return shown(tokens, ColumnType.FLOAT)


def cheapest_lossless(ranking: Ranking) -> str:
    best = ranking.cheapest_lossless
    if best is None:
        return "none of these formats is lossless on this payload"
    line = f"{best.format}, {amount(best.tokens)} tokens"
    if ranking.tied:
        line += f" (ties with {', '.join(ranking.tied)})"
    if ranking.reference != best.format and ranking.reference_tokens:
        line += f", {_against(ranking.reference, ranking.reference_tokens, best.tokens or 0)}"
    return line


def _against(reference: str, before: float, after: float) -> str:
    name = "the input as given" if reference == AS_GIVEN else reference
    if after == before:
        return f"the same as {name}"
    gap = f"{amount(abs(before - after))} ({abs(change(after, before) or 0):.1f}%)"
    return f"saves {gap} against {name}" if after < before else f"{gap} more than {name}"


def _cheaper(cost: FormatCost) -> str:
    price = f"but loses {', '.join(cost.verdict.losses)}" if cost.verdict.losses else "not checked for losses"
    return f"{cost.format}, {amount(cost.tokens)} tokens, {price}"
