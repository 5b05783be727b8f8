"""What `count` finds."""

from typing import NamedTuple


class Count(NamedTuple):
    source: str
    tokenizer: str
    tokens: int
    characters: int


class Counts(NamedTuple):
    rows: list[Count]  # for each text, one for each tokenizer
    totals: dict[str, int]  # by tokenizer; empty if there is only one text
