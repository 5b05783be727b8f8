"""Adds up a text's segments a line at a time, and each distinct line once. An agent reads the same lines often.

Lines are kept as UTF-8 with every digit made a 0, since all numbers of one length cost the same.
"""

import re
import string
from functools import lru_cache
from itertools import count

from axibench.tokenizers.claude_segments import BATCH, MEMORY, Segments, has_contraction, is_unusual

_LINE_MEMORY = 2**25  # bytes in all the lines remembered
_ENDS_MEMORY = 5000  # most texts open with a letter, a line number or a bracket
_TO_ZERO = bytes.maketrans(b"123456789", b"000000000")
_OPENING = re.compile(rb"\n*+[^A-Za-z\n]*+[A-Za-z]?")
_DROPPED = re.compile(r"[\x01-\x08\x0b-\x1f\x7f-\x9f\ue000-\uf8ff]+")  # by ctok: control and private characters

# `bytes.split` is several times faster than a regular expression. It finds the words once all else is made a space,
# and the gaps between them once letters are, and their own white space is disguised as bytes that UTF-8 never uses.
_LETTERS = string.ascii_letters.encode()
_NOT_LETTERS = bytes(range(256)).translate(None, _LETTERS)
_SPACE, _DISGUISED = b" \t\n\r\v\f", b"\xfa\xfb\xfc\xfd\xfe\xff"
_ONLY_WORDS = bytes.maketrans(_NOT_LETTERS, b" " * len(_NOT_LETTERS))
_ONLY_GAPS = bytes.maketrans(_SPACE + _LETTERS, _DISGUISED + b" " * len(_LETTERS))
_SPACE_RESTORED = bytes.maketrans(_DISGUISED, _SPACE)


class _Inseparable(Exception):
    """This part of a text changes what its neighbours cost, so it cannot be counted apart from them."""


class _Words(dict[bytes, int]):
    def __init__(self, segments: Segments) -> None:
        self._cost = segments.word

    def __missing__(self, word: bytes) -> int:
        if len(self) > MEMORY:
            self.clear()
        cost = self[word] = self._cost(word.decode())
        return cost


class _Gaps(dict[bytes, int]):
    """What all that stands between two words costs."""

    def __init__(self, segments: Segments) -> None:
        self._cost = segments.gap

    def __missing__(self, disguised: bytes) -> int:
        gap = _decoded(disguised.translate(_SPACE_RESTORED))
        if is_unusual(gap):
            raise _Inseparable
        if len(self) > MEMORY:
            self.clear()
        cost = self[disguised] = self._cost(gap)
        return cost


class Lines(dict[bytes, int]):
    """What a line costs in the middle of a text, with the newlines after it."""

    def __init__(self, segments: Segments) -> None:
        self._segments = segments
        self._word, self._gap = _Words(segments).__getitem__, _Gaps(segments).__getitem__
        self._newline = segments["\n"]
        self._long_break = b"\n" * next(length for length in count(1) if segments["\n" * length] != self._newline)
        self._size = 0
        self._ends = lru_cache(_ENDS_MEMORY)(self._added_by_ends)

    def count(self, text: str) -> int:
        if not text:
            return 0
        if "\r" in text:
            text = text.replace("\r\n", "\n")  # ctok drops a carriage return
        data = text.encode("utf-8", "surrogatepass").translate(_TO_ZERO)
        try:
            return self._by_line(data)
        except _Inseparable:
            return self._segments.count(_decoded(data))

    def _by_line(self, data: bytes) -> int:
        body = data.rstrip(b"\n")
        opening = _OPENING.match(body)
        if not body or opening is None or len(body) > BATCH or body.find(self._long_break) >= 0:
            raise _Inseparable
        return sum(map(self.__getitem__, body.split(b"\n"))) + self._ends(opening[0], len(data) - len(body))

    def _added_by_ends(self, opening: bytes, final_newlines: int) -> int:
        """ctok spells the start of a text, up to its first letter, and its last newlines by the frame around them."""
        return self._segments.count(_decoded(opening) + "\n" * final_newlines) - self[opening.lstrip(b"\n")]

    def __missing__(self, line: bytes) -> int:
        if len(self) > MEMORY or self._size > _LINE_MEMORY:
            self.clear()
            self._size = 0
        cost = self[line] = self._between_newlines(line) - self._newline if line else 0
        self._size += len(line)
        return cost

    def _between_newlines(self, line: bytes) -> int:
        data = b"\n%b\n" % line
        if has_contraction(line):
            return self._segments.in_the_middle(_decoded(data))
        try:
            gaps = sum(map(self._gap, data.translate(_ONLY_GAPS).split()))
        except _Inseparable:
            if _DROPPED.fullmatch(_decoded(line)):  # then the newlines on either side of it are one run
                raise
            return self._segments.in_the_middle(_decoded(data))
        return gaps + sum(map(self._word, line.translate(_ONLY_WORDS).split()))


def _decoded(data: bytes) -> str:
    return data.decode("utf-8", "surrogatepass")
