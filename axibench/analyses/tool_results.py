"""Counts the parts of tool results, each as a client would pass it on."""

from collections.abc import Iterator, Sequence

from axibench.model.findings.tool_results import PartCost
from axibench.model.tool_results import Opened, Part
from axibench.tokenizers.base import Tokenizer


def part_costs(results: Sequence[Opened], tokenizers: Sequence[Tokenizer]) -> list[PartCost]:
    return [cost for opened in results for tokenizer in tokenizers for cost in _costs(opened, tokenizer)]


def _costs(opened: Opened, tokenizer: Tokenizer) -> Iterator[PartCost]:
    is_error = opened.result.is_error
    for part, payload in opened.payloads.items():
        tokens = tokenizer.count(payload.text or "")
        yield PartCost(opened.name, part, payload.syntax or "text", tokenizer.name, tokens, is_error)
    for each in opened.result.attachments:
        yield PartCost(opened.name, Part.CONTENT, each.media_type or each.kind, tokenizer.name, None, is_error)
