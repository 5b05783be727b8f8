"""What only a generated dataset can show: TOON's header share, where formats change places, and every interval."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, pairwise
from typing import Any

from axibench import formats as registry
from axibench.analyses.compare.rows import Case
from axibench.analyses.matrix import Cell, measure
from axibench.formats.base import Document, Format
from axibench.model.columns import share
from axibench.model.payload import Payload
from axibench.model.result import Table, table
from axibench.tokenizers.base import Tokenizer

Draw = Callable[[int], list[Payload]]  # the dataset at a size, once for each seed


def header_shares(cases: Sequence[Case], tokenizers: Sequence[Tokenizer]) -> Table:
    rows = []
    for case in cases:
        text = registry.resolve("toon").encode(Document(case.payload.value))
        header = re.search(r"(?m)^\S*\[\d+\].*:$", text)
        for tokenizer in tokenizers if header else ():
            tokens = tokenizer.count(header[0] if header else "")
            rows.append((case.payload.rows, tokenizer.name, tokens, share(tokens, case.tokens("toon", tokenizer.name))))
    return table("rows:int tokenizer tokens:int share:share", rows)


def pairs(cases: Sequence[Case], formats: Sequence[str], tokenizers: Sequence[str]) -> Table:
    return table(
        "payload rows:int tokenizer format against change:change low:change high:change tie:bool",
        (
            (case.payload.name, case.payload.rows, name, *pair, *case.difference(*pair, name), case.ties(*pair, name))
            for case in cases
            for name in tokenizers
            for pair in _ranked_pairs(case, formats, name)
        ),
    )


def crossovers(cases: Sequence[Case], formats: Sequence[Format], tokenizers: Sequence[Tokenizer], draw: Draw) -> Table:
    """Where two sizes rank a pair differently, bisects for a row count at which the second takes over."""
    by_name = {form.name: form._replace(losses=None) for form in formats}
    measured: dict[tuple[int, str], list[dict[str, Cell]]] = {}

    def total(rows: int, form: str, tokenizer: str) -> int:
        if (rows, form) not in measured:
            measured[rows, form] = measure(draw(rows), [by_name[form]], tokenizers)
        return sum(cells[form].tokens.get(tokenizer, 0) for cells in measured[rows, form])

    def found() -> Iterator[tuple[Any, ...]]:
        for name in (tokenizer.name for tokenizer in tokenizers):
            for first, second in combinations(by_name, 2):
                decided = [case for case in cases if case.counts(first, name) and case.counts(second, name)]
                decided = [case for case in decided if not case.ties(first, second, name)]
                for small, large in pairwise(decided):
                    was, now = (_ranked_pairs(case, (first, second), name)[0] for case in (small, large))
                    low, high = small.payload.rows or 0, large.payload.rows or 0
                    while was != now and high - low > 1:
                        middle = max(low + 1, round((low * high) ** 0.5))  # small sizes are cheap, and likelier
                        overtaken = total(middle, now[0], name) < total(middle, now[1], name)
                        low, high = (low, middle) if overtaken else (middle, high)
                    if was != now:
                        yield name, *was, high

    return table("tokenizer cheaper_below cheaper_from rows:int", found())


def _ranked_pairs(case: Case, formats: Sequence[str], tokenizer: str) -> list[tuple[str, str]]:
    return list(combinations([form for form, tokens, _ in case.ranking(formats, tokenizer) if tokens is not None], 2))
