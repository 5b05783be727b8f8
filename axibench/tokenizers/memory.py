"""Remembers counts by a digest of the text, so that the earlier part of a log that has grown is not counted again."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from hashlib import sha256
from typing import NamedTuple

from axibench.tokenizers.base import Tokenizer

_SHORTEST = 512  # characters. A shorter text is about as quick to count as to look up, and is easier to guess.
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

    def digest(text: str) -> bytes:
        return sha256(prefix + text.encode("utf-8", "surrogatepass")).digest()[:_DIGEST_SIZE]

    def count_all(texts: Sequence[str]) -> list[int]:
        keys = {at: digest(text) for at, text in enumerate(texts) if len(text) >= _SHORTEST}
        if not keys:
            return tokenizer.count_all(texts)
        known = {
            at: used[key] if key in used else earlier[key] for at, key in keys.items() if key in used or key in earlier
        }
        fresh = iter(tokenizer.count_all([text for at, text in enumerate(texts) if at not in known]))
        counts = [known[at] if at in known else next(fresh) for at in range(len(texts))]
        for at, key in keys.items():
            used[key] = counts[at]
        return counts

    return tokenizer._replace(count_all=count_all)
