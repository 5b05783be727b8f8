"""Which field, and which kind of syntax, each byte of a payload's text belongs to."""

import re
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from axibench.formats.anatomy.marks import COLOUR, COMMENT, NEWLINE, gap, plain
from axibench.formats.anatomy.prose import scan_prose
from axibench.formats.base import Document, Specimen, Stretches
from axibench.formats.registry import READ, WRITTEN, format_named, reader_named
from axibench.model.fields import Field
from axibench.model.text import ESCAPE


class Anatomy(NamedTuple):
    data: bytes  # the text in UTF-8
    letters: bytes  # the kind of each byte, as in marks.NAMES
    ends: list[int]  # where each stretch ends
    owners: list[Field]  # the field of each stretch


def dissect(text: str, syntax: str, root: Field, document: Document | None, written: bool) -> Anatomy:
    """`document` is None for plain text. `written` says that a format wrote the text, and no tool printed it."""
    unseen = rf"{ESCAPE}|\r(?=\n)"  # by the parser, and so by the scanners
    hidden = not written and ("\x1b" in text or "\r" in text)
    clean = re.sub(unseen, "", text) if hidden else text
    stretches: Iterable[tuple[Field, str]] = _scan(clean, syntax, root, document, written)
    if not written and "#" in clean:
        stretches = _with_comments_apart(stretches, root)
    if hidden:
        stretches = _with_hidden(stretches, re.split(f"({unseen})", text), root)
    owners: list[Field] = []
    parts: list[str] = []
    for owner, letters in stretches:
        if letters:
            owners.append(owner)
            parts.append(letters)
    data = text.encode()
    if rest := data[sum(map(len, parts)) :]:  # space after the last value
        owners.append(root)
        parts.append(gap(rest.decode("ascii", "replace").replace("\ufffd", " ")))
    return Anatomy(data, "".join(parts).encode(), list(accumulate(map(len, parts))), owners)


def _scan(text: str, syntax: str, root: Field, document: Document | None, written: bool) -> Stretches:
    scan = None
    if written and syntax in WRITTEN:
        scan = format_named(syntax).scan
    elif syntax in READ:
        scan = reader_named(syntax).scan
    if scan is None or document is None:
        return scan_prose(text, root)
    return scan(Specimen(text, root, document, written))


def _with_comments_apart(stretches: Iterable[tuple[Field, str]], root: Field) -> Stretches:
    """A comment is the document's, and no cost of the field that happens to follow it."""
    for owner, letters in stretches:
        if COMMENT not in letters:
            yield owner, letters
            continue
        for part in re.split(f"({COMMENT}+)", letters):
            yield root if part.startswith(COMMENT) else owner, part


def _with_hidden(stretches: Iterable[tuple[Field, str]], parts: list[str], root: Field) -> Stretches:
    """Puts colour codes and carriage returns back. `parts` alternates what the scanner saw with what it did not."""
    offsets = accumulate(len(part.encode()) for part in parts[::2])
    hidden = [
        (at, plain(part, NEWLINE if part == "\r" else COLOUR)) for at, part in zip(offsets, parts[1::2], strict=False)
    ]
    hidden.reverse()
    start = 0
    for owner, letters in stretches:
        pieces, taken = [], 0
        while hidden and hidden[-1][0] <= start + len(letters):
            at, inserted = hidden.pop()
            pieces += [letters[taken : at - start], inserted]
            taken = at - start
        yield owner, "".join(pieces) + letters[taken:]
        start += len(letters)
