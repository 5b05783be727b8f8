"""How many tokens is this text?"""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.model.findings.count import Count, Counts
from axibench.tokenizers.base import Tokenizer


class NamedText(NamedTuple):
    source: str
    text: str


def count(texts: Sequence[NamedText], tokenizers: Sequence[Tokenizer]) -> Counts:
    counts = {tokenizer.name: tokenizer.count_all([each.text for each in texts]) for tokenizer in tokenizers}
    rows = [
        Count(each.source, name, tokens[index], len(each.text))
        for index, each in enumerate(texts)
        for name, tokens in counts.items()
    ]
    totals = {name: sum(tokens) for name, tokens in counts.items()} if len(texts) > 1 else {}
    return Counts(rows, totals)
