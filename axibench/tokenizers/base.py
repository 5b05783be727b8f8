"""The record that every tokenizer fills in."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple


class Tokenizer(NamedTuple):
    name: str
    accuracy: str  # exact, reconstruction, or user-supplied
    source: str  # the vocabulary and library behind it
    count_all: Callable[[Sequence[str]], list[int]]  # in batches, since an engine may have a cost to start
    sizes: Callable[[str], list[int]] | None = None  # each token's length in UTF-8 bytes, where boundaries are known
    expect: Callable[[int], None] = lambda characters: None  # told of a large job, so that it can load what pays

    def count(self, text: str) -> int:
        return self.count_all([text])[0]

    def by_text(self, texts: Iterable[str]) -> dict[str, int]:
        """Each distinct text's count, in one batch. An empty text has no tokens."""
        distinct = [text for text in dict.fromkeys(texts) if text]
        return {"": 0} | dict(zip(distinct, self.count_all(distinct), strict=True))

    @property
    def label(self) -> str:
        return f"{self.name} ({self.accuracy})"


def labels(tokenizers: Sequence[Tokenizer]) -> str:
    return ", ".join(tokenizer.label for tokenizer in tokenizers)


def provenance(tokenizers: Sequence[Tokenizer]) -> dict[str, dict[str, str]]:
    return {each.name: {"accuracy": each.accuracy, "source": each.source} for each in tokenizers}
