"""Remembers counts by a digest of the text, so that the earlier part of a log that has grown is not counted again."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import NamedTuple

from axibench.tokenizers.base import Tokenizer

_SHORTEST = 128  # characters. A shorter text is quick to count, and could be guessed from its digest.
_DIGEST_SIZE = 12  # bytes


class _Memory(NamedTuple):
    earlier: Mapping[bytes, int]
    used: dict[bytes, int]


_memory: ContextVar[_Memory | None] = ContextVar("memory", default=None)


@contextmanager
def remembering(earlier: Mapping[bytes, int] | None) -> Iterator[dict[bytes, int]]:
    """Gives the counts that are asked for within the block, to be the `earlier` ones of another. None turns it off."""
    used: dict[bytes, int] = {}
    token = _memory.set(None if earlier is None else _Memory(earlier, used))
    try:
        yield used
    finally:
        _memory.reset(token)


def with_memory(tokenizer: Tokenizer) -> Tokenizer:
    """As it is, outside a block of `remembering`."""
    memory = _memory.get()
    if memory is None:
        return tokenizer
    earlier, used = memory
    prefix = f"{tokenizer.name}\0".encode()

    def digest(text: str) -> bytes | None:
        if len(text) < _SHORTEST:
            return None
        return sha256(prefix + text.encode("utf-8", "surrogatepass")).digest()[:_DIGEST_SIZE]

    def count_all(texts: Sequence[str]) -> list[int]:
        keys = list(map(digest, texts))
        known = [used.get(key, earlier.get(key)) if key else None for key in keys]
        fresh = iter(tokenizer.count_all([text for text, count in zip(texts, known, strict=True) if count is None]))
        counts = [next(fresh) if count is None else count for count in known]
        used.update((key, count) for key, count in zip(keys, counts, strict=True) if key)
        return counts

    return tokenizer._replace(count_all=count_all)
