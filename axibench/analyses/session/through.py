"""Measures what the user's own filter makes of each result."""

from collections.abc import Callable, Iterable, Sequence
from hashlib import sha256
from typing import NamedTuple

from axibench.model.payload import without_final_newline
from axibench.model.run import Filtered
from axibench.tokenizers.base import Tokenizer


class Passed(NamedTuple):
    added: int  # tokens; negative for a saving
    failure: str = ""  # why the filter gave nothing, in which case the result stays as it is


class Through:
    """Remembers each result by its digest, so that identical ones are filtered once and no text is kept."""

    def __init__(self, filter_all: Callable[[Sequence[str]], Iterable[Filtered]]) -> None:
        self._filter_all = filter_all
        self._known: dict[bytes, Passed] = {}

    def measure(self, texts: Sequence[str], tokenizer: Tokenizer) -> list[Passed]:
        digests = [sha256(f"{tokenizer.name}\0{text}".encode(errors="surrogatepass")).digest() for text in texts]
        new = {digest: text for digest, text in zip(digests, texts, strict=True) if digest not in self._known}
        for (digest, text), filtered in zip(new.items(), self._filter_all(list(new.values())), strict=True):
            self._known[digest] = _passed(text, filtered, tokenizer)
        return [self._known[digest] for digest in digests]


def _passed(text: str, filtered: Filtered, tokenizer: Tokenizer) -> Passed:
    if filtered.failure:
        return Passed(0, filtered.failure)
    # Many a filter ends its last line, and a harness trims that off again.
    before, after = without_final_newline(text), without_final_newline(filtered.text)
    if before == after:
        return Passed(0)
    return Passed(tokenizer.count(after) - tokenizer.count(before))
