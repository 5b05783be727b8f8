"""Remembers a number for each short string of bytes, and looks up many spans of a text at once, in numpy.

A dict needs an object for each span, and takes several times as long. Keys are compared whole, so no answer is a guess.
"""

from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy
from numpy.typing import NDArray

Numbers = NDArray[numpy.intp]

_WORD = 8  # bytes. Nineteen spans in twenty fit in one word.
_MOST_WORDS = 3  # of a key. One span in a thousand is longer.
_FILLER = b"\xff"  # of a key, past the end of its span. UTF-8 never uses it.
_FILLERS = numpy.frombuffer(b"".join(bytes(used).ljust(_WORD, _FILLER) for used in range(_WORD + 1)), numpy.uint64)
_SLOT_BITS = 17  # a span that loses its slot to another is only asked for again
_MIXER = numpy.uint64(0x9E3779B97F4A7C15)  # any large odd number spreads keys over the slots


class _Spans(NamedTuple):
    data: bytes
    words: NDArray[numpy.uint64]  # the one that starts at each byte of the data
    starts: Numbers
    lengths: Numbers

    def only(self, places: Numbers) -> "_Spans":
        return _Spans(self.data, self.words, self.starts.take(places), self.lengths.take(places))

    def word(self, offset: int) -> NDArray[numpy.uint64]:
        """Of each span's key."""
        lengths = self.lengths - offset if offset else self.lengths
        return self.words[offset:].take(self.starts) | _FILLERS.take(lengths, mode="clip")


class _Table:
    """For spans of up to so many words. What it lacks is asked of `behind`."""

    def __init__(self, words: int, behind: Callable[[_Spans], Numbers]) -> None:
        self._longest = words * _WORD
        self._behind = behind
        self._keys = numpy.full((words, 2**_SLOT_BITS), _FILLERS[0])
        self._numbers = numpy.zeros(2**_SLOT_BITS, numpy.intp)

    def numbers(self, spans: _Spans) -> Numbers:
        key = [spans.word(offset) for offset in range(0, self._longest, _WORD)]
        mixed = key[0] * _MIXER
        for word in key[1:]:
            mixed = (mixed + word) * _MIXER
        slots = (mixed >> numpy.uint64(64 - _SLOT_BITS)).view(numpy.int64)
        is_unknown = spans.lengths > self._longest
        for kept, word in zip(self._keys, key, strict=True):
            is_unknown |= kept.take(slots) != word

        numbers = self._numbers.take(slots)
        unknown = is_unknown.nonzero()[0]
        numbers[unknown] = self._behind(spans.only(unknown))
        fitting = unknown[spans.lengths.take(unknown) <= self._longest]
        taken = slots.take(fitting)  # of two spans with one slot, numpy leaves the last
        self._numbers[taken] = numbers.take(fitting)
        for kept, word in zip(self._keys, key, strict=True):
            kept[taken] = word.take(fitting)
        return numbers


class SpanMemo:
    """Not safe across threads."""

    def __init__(self, numbers_of: Callable[[list[bytes]], Iterable[int]]) -> None:
        self._numbers_of = numbers_of
        self._table = _Table(1, behind=_Table(_MOST_WORDS, behind=self._asked).numbers)

    def between(self, data: bytes, edges: Numbers) -> Numbers:
        """The number of each span from one edge to the next. `data` must not hold the byte 0xff."""
        beyond = _MOST_WORDS * _WORD
        overlapping = numpy.ndarray(len(data) + beyond - _WORD, numpy.uint64, data + bytes(beyond), strides=(1,))
        return self._table.numbers(_Spans(data, overlapping.copy(), edges[:-1], edges[1:] - edges[:-1]))

    def _asked(self, spans: _Spans) -> Numbers:
        slices = map(slice, spans.starts.tolist(), (spans.starts + spans.lengths).tolist())
        each = list(map(spans.data.__getitem__, slices))
        distinct = list(set(each))
        numbers = dict(zip(distinct, self._numbers_of(distinct), strict=True))
        return numpy.fromiter(map(numbers.__getitem__, each), numpy.intp)
