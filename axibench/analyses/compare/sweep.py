"""What only a dataset at several sizes can show: where formats change places, and TOON's header share."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import combinations, pairwise
from math import sqrt

from axibench.analyses.compare.case import Case
from axibench.analyses.compare.comparison import Draw
from axibench.analyses.matrix import Cell, measure
from axibench.formats.base import Document, Format
from axibench.model.columns import share
from axibench.model.findings.compare_across import Crossover, HeaderShare, Sweep
from axibench.tokenizers.base import Tokenizer

_TOON_HEADER = re.compile(r"^\S*\[\d+\].*:$", re.MULTILINE)  # such as tasks[15]{id,title}:

_TokensAt = Callable[[int, str], int]  # of a format at a size, over all the draws


def sweep(cases: Sequence[Case], formats: Sequence[Format], tokenizers: Sequence[Tokenizer], draw: Draw) -> Sweep:
    """The cases are in order of size."""
    by_name = {form.name: form._replace(losses=None) for form in formats}  # only the counts are needed

    @cache
    def cells_at(rows: int, form: str) -> list[Cell]:
        return [cells[form] for cells in measure(draw(rows), [by_name[form]], tokenizers)]

    def tokens_at(tokenizer: str, rows: int, form: str) -> int:
        return sum(cell.tokens.get(tokenizer, 0) for cell in cells_at(rows, form))

    crossovers = [
        found
        for tokenizer in tokenizers
        for first, second in combinations(by_name, 2)
        for found in _crossovers(cases, first, second, tokenizer.name, partial(tokens_at, tokenizer.name))
    ]
    headers = _header_shares(cases, by_name["toon"], tokenizers) if "toon" in by_name else None
    return Sweep(crossovers, headers)


def _crossovers(
    cases: Sequence[Case], first: str, second: str, tokenizer: str, tokens_at: _TokensAt
) -> Iterator[Crossover]:
    held = [case for case in cases if case.counts(first, tokenizer) and case.counts(second, tokenizer)]
    decided = [case for case in held if not case.ties(first, second, tokenizer)]
    for small, large in pairwise(decided):
        old_winner, _ = small.cheapest_first((first, second), tokenizer)
        new_winner, _ = large.cheapest_first((first, second), tokenizer)
        if new_winner == old_winner:
            continue
        low, high = small.payload.rows or 0, large.payload.rows or 0
        while high - low > 1:
            middle = max(low + 1, round(sqrt(low * high)))  # small sizes are cheap to measure, and likelier
            if tokens_at(middle, new_winner) < tokens_at(middle, old_winner):
                high = middle
            else:
                low = middle
        yield Crossover(tokenizer, cheaper_below=old_winner, cheaper_from=new_winner, rows=high)


def _header_shares(cases: Sequence[Case], toon: Format, tokenizers: Sequence[Tokenizer]) -> list[HeaderShare]:
    rows = []
    for case in cases:
        header = _TOON_HEADER.search(toon.encode(Document(case.payload.value, case.payload.census)))
        if header is None:
            continue
        for tokenizer in tokenizers:
            tokens, whole = tokenizer.count(header[0]), case.tokens(toon.name, tokenizer.name)
            rows.append(HeaderShare(case.payload.rows, tokenizer.name, tokens, share(tokens, whole)))
    return rows
