"""Tokens by field and by kind of syntax: what each part occupies, and what removing it saves.

A token that spans two parts belongs to the part of its last byte, unless it starts in content and ends in syntax.
Where a tokenizer does not know its boundaries, a part occupies what removing it saves.
"""

import re
from array import array
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import accumulate, chain, pairwise, repeat
from typing import NamedTuple

from axibench.formats.anatomy import marks
from axibench.formats.anatomy.dissection import Anatomy
from axibench.model.fields import Field
from axibench.tokenizers.base import Tokenizer

SHARED = "shared"  # the tokens that removing no one kind of syntax saves
_CONTENT = (marks.KEY + marks.VALUE + marks.LINE).encode()
# Places that no token spans: after a letter or digit before ASCII other than an apostrophe, or at the end of a value.
_WORD_END = rb"[A-Za-z0-9](?=[\0-&(-/:-@\[-`{-\x7f])|[\x80-\xbf](?=[\n\":,])"
_DENSE = 200  # bytes of text for each place of a field, below which recounting it all beats a window at each place
_BATCH = 2**23  # characters counted in one call, which bounds the copies of the text that are held
_UNUSED_BYTE = 0xFF  # in UTF-8


class Occupancy(NamedTuple):
    total: int
    own: dict[Field, int]  # each field's tokens, without its children's
    kinds: dict[str, int]  # the tokens of each kind of syntax, by its letter
    by_removal: bool = False


def occupancy(anatomy: Anatomy, sizes: list[int]) -> Occupancy:
    letters = anatomy.letters
    content = letters.translate(bytes(byte in _CONTENT for byte in range(256)))
    spans = pairwise(accumulate(sizes, initial=0))
    deciding = array("I", [start if content[start] > content[end - 1] else end - 1 for start, end in spans])
    own: dict[Field, int] = defaultdict(int)
    before = 0
    for owner, after in zip(anatomy.owners, map(bisect_left, repeat(deciding), anatomy.ends), strict=True):
        own[owner] += after - before
        before = after
    found = bytes(map(letters.__getitem__, deciding))
    return Occupancy(len(sizes), own, {letter: found.count(ord(letter)) for letter in present(anatomy)})


def occupancy_by_removal(root: Field, total: int, fields: dict[Field, int], kinds: dict[str, int]) -> Occupancy:
    """A field's own part is what removing it saves beyond its children. Both breakdowns still add up."""
    own = {field: fields.get(field, 0) - sum(fields.get(child, 0) for child in field.children) for field in root.walk()}
    return Occupancy(total, own, {**kinds, SHARED: total - sum(kinds.values())}, by_removal=True)


def inclusive(root: Field, own: dict[Field, int]) -> Counter[Field]:
    totals = Counter(own)
    for field in reversed(list(root.walk())):
        if field.parent:
            totals[field.parent] += totals[field]
    return totals


def present(anatomy: Anatomy) -> list[str]:
    return [letter for letter in marks.NAMES if ord(letter) in anatomy.letters]


def without(anatomy: Anatomy, letters: str) -> str:
    """The text less the bytes of these kinds. They are set to a byte that no text holds, and deleted in one pass."""
    mask = anatomy.letters.translate(bytes(_UNUSED_BYTE if chr(byte) in letters else 0 for byte in range(256)))
    merged = int.from_bytes(anatomy.data) | int.from_bytes(mask)
    return merged.to_bytes(len(mask)).translate(None, bytes([_UNUSED_BYTE])).decode()


def savings_by_kind(anatomy: Anatomy, tokenizer: Tokenizer, total: int) -> dict[str, int]:
    kinds = present(anatomy)
    counts = _count_batches(tokenizer, (without(anatomy, letter) for letter in kinds))
    return {letter: total - tokens for letter, tokens in zip(kinds, counts, strict=True)}


def savings_by_field(anatomy: Anatomy, root: Field, tokenizer: Tokenizer, total: int) -> dict[Field, int]:
    """A field that stands all over the text is removed from the whole of it. For any other, only the words around
    each of its places are counted again, since tokens merge only within a word."""
    data, places = anatomy.data, _places(anatomy, root)
    dense = {field: edges for field, edges in places.items() if _is_dense(edges, len(data))}
    sparse = {field: edges for field, edges in places.items() if field not in dense}
    remaining = _count_batches(tokenizer, (_outside(data, edges) for edges in dense.values()))
    around = _count_batches(tokenizer, _windows(data, sparse.values())) if sparse else []
    return {
        root: total,
        **{field: total - tokens for field, tokens in zip(dense, remaining, strict=True)},
        **{field: old - new for field, old, new in zip(sparse, around[::2], around[1::2], strict=True)},
    }


def _is_dense(edges: list[int], size: int) -> bool:
    """Whether the field stands all over the text, or takes up most of it, as the list of rows does."""
    starts, ends = edges[::2], edges[1::2]
    covered = sum(ends) - sum(starts)
    return len(starts) * _DENSE > size or covered > size / 2


def _outside(data: bytes, edges: list[int]) -> str:
    """The text less a field's places."""
    starts, ends = edges[::2], edges[1::2]
    between = map(slice, [0, *ends], [*starts, None])
    return b"".join(map(data.__getitem__, between)).decode()


def _windows(data: bytes, places: Iterable[list[int]]) -> Iterator[str]:
    """For each field, the words around its places: with the field, then without it."""
    word_ends = array("I", chain([0], map(re.Match.end, re.finditer(_WORD_END, data)), [len(data)]))
    last = len(word_ends) - 1
    for edges in places:
        before, after = bytearray(), bytearray()
        kept = done = 0  # the text up to `kept` has been dealt with, and the window runs on to `done`
        for start, end in zip(edges[::2], edges[1::2], strict=True):
            # One whole word more on each side, since taking the field out can join its neighbours.
            left = word_ends[max(bisect_left(word_ends, start) - 2, 0)]
            context = data[kept:done] + data[left:start] if left > done else data[kept:start]
            before += context + data[start:end]
            after += context
            kept, done = end, word_ends[min(bisect_left(word_ends, end + 1) + 1, last)]
        yield from ((window + data[kept:done]).decode() for window in (before, after))


def _places(anatomy: Anatomy, root: Field) -> dict[Field, list[int]]:
    """Where each field, with its children, starts and ends: alternating offsets."""
    edges: dict[Field, list[int]] = defaultdict(list)

    @cache
    def crossed(old: Field, new: Field) -> list[list[int]]:
        """The edges of each field that is left or entered on the way from one owner to the next."""
        passed = []
        while old is not new:
            if old.depth < new.depth:
                old, new = new, old
            passed.append(edges[old])
            old = old.parent or root
        return passed

    for at, (old, new) in zip([0, *anatomy.ends], pairwise([root, *anatomy.owners, root]), strict=True):
        for offsets in crossed(old, new):
            offsets.append(at)
    return edges


def _count_batches(tokenizer: Tokenizer, texts: Iterator[str]) -> list[int]:
    counts: list[int] = []
    batch: list[str] = []
    held = 0
    for text in texts:
        batch.append(text)
        held += len(text)
        if held > _BATCH:
            counts += tokenizer.count_all(batch)
            batch, held = [], 0
    return counts + tokenizer.count_all(batch)
