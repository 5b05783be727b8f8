"""Adds up the segments of many texts at once, in numpy, with the same result as `Segments.count`.

The texts are joined as UTF-8, with every digit made a 0, since all numbers of one length cost the same.
"""

import re
import string
from collections.abc import Iterator, Sequence
from enum import IntEnum, auto
from itertools import chain, pairwise, product
from typing import NamedTuple

import numpy

from axibench.model.text import TO_ZERO
from axibench.tokenizers.claude_plain import SYMBOLS
from axibench.tokenizers.claude_segments import LONGEST_SEGMENT, SUFFIX, Segments, too_long
from axibench.tokenizers.span_memo import Numbers, SpanMemo

_WINDOW = 2**19  # bytes
_LARGEST_WINDOW = 2 * 4 * LONGEST_SEGMENT + _WINDOW  # which holds two segments, at four bytes to a character
_START, _END = b"\xfd", b"\xfe"  # of each text, where ctok spells by the message's frame. UTF-8 never uses them.


class _Kind(IntEnum):
    """Of a byte."""

    UNUSUAL = 0  # of a character by which ctok may spell its neighbours, so that it is never cut from them
    LETTER = auto()
    DIGIT = auto()
    SPACE = auto()
    QUOTE = auto()
    MARK = auto()  # any other punctuation, or a tab
    NEWLINE = auto()
    START = auto()
    END = auto()


_BYTES = {
    _Kind.LETTER: string.ascii_letters.encode(),
    _Kind.DIGIT: b"0",
    _Kind.SPACE: b" ",
    _Kind.QUOTE: b"'",
    _Kind.MARK: b"\t" + string.punctuation.replace("'", "").encode(),
    _Kind.NEWLINE: b"\n",
    _Kind.START: _START,
    _Kind.END: _END,
}
# The kinds before which a segment ends, for each kind that may end one. These are the cuts of `Segments.count`, and
# others beside a newline, which keep segments short.
_CUTS = {
    _Kind.LETTER: (_Kind.DIGIT, _Kind.SPACE, _Kind.QUOTE, _Kind.MARK, _Kind.NEWLINE, _Kind.END),
    _Kind.DIGIT: (_Kind.LETTER, _Kind.QUOTE, _Kind.MARK, _Kind.NEWLINE, _Kind.END),
    _Kind.SPACE: (_Kind.LETTER,),
    _Kind.QUOTE: (_Kind.LETTER,),
    _Kind.MARK: (_Kind.LETTER, _Kind.DIGIT, _Kind.NEWLINE, _Kind.END),
    _Kind.NEWLINE: (_Kind.LETTER, _Kind.DIGIT, _Kind.MARK),
    _Kind.START: (_Kind.LETTER,),
    _Kind.END: (_Kind.START,),
}
# Both as tables for `bytes.translate`. A pair of kinds fits in one byte.
_KIND_OF = bytes(next((kind for kind, own in _BYTES.items() if byte in own), _Kind.UNUSUAL) for byte in range(256))
_IS_CUT = bytes(right in _CUTS.get(left, ()) for left, right in product(_Kind, _Kind)).ljust(256, b"\0")

_CONTRACTION = re.compile(f"'(?:{SUFFIX})".encode())
_SYMBOL_SIZE, _SYMBOL_LEAD = 3, 0xE2  # in UTF-8, of each of them
_, _SECONDS, _THIRDS = zip(*(symbol.encode() for symbol in SYMBOLS), strict=True)
_IS_SYMBOL = numpy.zeros((256, 256), bool)  # by the two bytes after the lead
_IS_SYMBOL[_SECONDS, _THIRDS] = True


class _Window(NamedTuple):
    data: bytes
    edges: Numbers


class Bulk:
    """Not safe across threads."""

    def __init__(self, segments: Segments) -> None:
        self._segments = segments
        self._memo = SpanMemo(self._costs)

    def count_all(self, texts: Sequence[str]) -> list[int]:
        totals = [0]  # up to the end of each text
        carried = 0
        for window, edges in chain.from_iterable(map(_windows, _joined(texts))):
            running = self._memo.between(window, edges).cumsum()
            ends = (numpy.frombuffer(window, numpy.uint8) == ord(_END)).nonzero()[0]
            totals += (running[edges.searchsorted(ends, side="right") - 1] + carried).tolist()
            carried += int(running[-1])
        return [after - before for before, after in pairwise(totals)]

    def _costs(self, segments: list[bytes]) -> Iterator[int]:
        at_ends = {each: self._at_an_end(each) for each in segments if each[0] == _START[0] or each[-1] == _END[0]}
        texts = [each.decode("utf-8", "surrogatepass") for each in segments if each not in at_ends]
        in_the_middle = self._segments.in_the_middle(texts)
        return (at_ends[each] if each in at_ends else next(in_the_middle) for each in segments)

    def _at_an_end(self, segment: bytes) -> int:
        text = segment.strip(_START + _END).decode("utf-8", "surrogatepass")
        return self._segments.at_an_end(text, is_first=segment.startswith(_START), is_last=segment.endswith(_END))


def _windows(data: bytes) -> Iterator[_Window]:
    """Of whole segments. A window bounds the memory, which is up to a hundred times its size."""
    start, size = 0, _WINDOW
    while start < len(data):
        part = data[start : start + size].translate(TO_ZERO)
        edges = _edges(part)
        if start + size < len(data):
            edges = edges[:-2]  # the last segment may go on, and may turn out to join the one before
        if len(edges) > 1:
            yield _Window(part[: edges[-1]], edges)
            start, size = start + int(edges[-1]), _WINDOW
        elif size < _LARGEST_WINDOW:
            size += _WINDOW
        else:
            raise too_long()


def _joined(texts: Sequence[str]) -> Iterator[bytes]:
    waiting: list[bytes] = []
    size = 0
    for text in texts:
        data = (text.replace("\r\n", "\n") if "\r" in text else text).encode("utf-8", "surrogatepass")
        waiting += (_START, data, _END)
        size += len(data)
        if size > _WINDOW // 2:
            yield b"".join(waiting)
            waiting, size = [], 0
    yield b"".join(waiting)


def _edges(window: bytes) -> Numbers:
    """Where each segment starts, and where the last one ends."""
    kinds = numpy.frombuffer(bytearray(window).translate(_KIND_OF), numpy.uint8)
    data = numpy.frombuffer(window, numpy.uint8)
    leads = (data[: 1 - _SYMBOL_SIZE] == _SYMBOL_LEAD).nonzero()[0]
    symbols = leads[_IS_SYMBOL[data[leads + 1], data[leads + 2]]]
    for offset in range(_SYMBOL_SIZE):
        kinds[symbols + offset] = _Kind.MARK
    pairs = kinds[:-1] * numpy.uint8(len(_Kind)) + kinds[1:]
    is_edge = bytearray(b"\1") + pairs.tobytes().translate(_IS_CUT) + b"\1"
    for contraction in _CONTRACTION.finditer(window):
        is_edge[contraction.start() + 1] = False
    edges: Numbers = numpy.frombuffer(is_edge, bool).nonzero()[0]
    return edges
