"""What ctok makes of each segment of a text: a word, a number, or the punctuation and space between them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise, repeat

from axibench import native
from axibench.model.errors import RunTooLong

MEMORY = 250_000  # entries in each memo
LONGEST_SEGMENT = 2**20  # characters; ctok takes seconds and hundreds of bytes of memory for each megabyte

# A segment is a run of ASCII letters, of digits, or of punctuation and space. Runs stay together where ctok spells one
# by its neighbour: around a control or non-ASCII character, in a contraction, and where a space or quote meets a digit.
_SYMBOLS = "→—–…•─│└"  # common in tools' output, and to ctok no different from ASCII punctuation
_RUN = rf"(?:[A-Za-z]+|[\t\n -/:-@\[-`{{-~{_SYMBOLS}]+|[0-9]+|)"
_OTHER = rf"[^\t\n -~{_SYMBOLS}]"
_SUFFIX = "(?:[stdm]|ll|[rv]e)(?![A-Za-z])"  # of a contraction
_JOIN = rf"{_OTHER}+|(?<=')(?={_SUFFIX})|(?<=[0-9])(?= )|(?<=[ '])(?=[0-9])"
_SEGMENT = re.compile(rf"(?=[\s\S]){_RUN}(?:(?:{_JOIN}){_RUN})*")
_CUT = re.compile(r"[A-Za-z0-9](?=[\n!-/:-@\[-`{-~])|[A-Za-z](?= )")  # where a segment always ends
BATCH = 2**18  # characters
_NUMBER, _UNUSUAL = re.compile("([0-9]+)"), re.compile(_OTHER)
_CONTRACTION, _WHITE_SPACE = re.compile(f"'{_SUFFIX}"), re.compile(r"([\t\n ]+)")
_APOSTROPHE = ord("'")  # `in` finds a number among bytes several times faster than it finds bytes
_CONTRACTION_IN_BYTES = re.compile(_CONTRACTION.pattern.encode())


class Segments(dict[str, int]):
    """What a segment costs in the middle of a text, found by counting it between stand-ins for its neighbours."""

    def __init__(self, version: str) -> None:
        self._ctok = native.Ctok(version)
        self._between = lru_cache(MEMORY)(self._price)
        self._by_runs = lru_cache(MEMORY)(self._run_by_run)
        self._mark = lru_cache(MEMORY)(self._price_mark)
        self._number = lru_cache(MEMORY)(self._price_number)
        self._before = {"": 0, "a": self._direct("a"), "0": self._direct("0")}
        self._after = {"": 0, "a": self._before["a"], "0": self._direct("a0") - self._before["a"]}

    def count(self, text: str) -> int:
        batches = _segments(text)
        first, *others = next(batches)
        cost = 0
        for batch in batches:
            cost += sum(map(self.__getitem__, others))
            others = batch
        if not others:
            return self._between("", text, "")
        last = others.pop()
        ends = self._between("", first, _unlike(first[-1])) + self._between(_unlike(last[0]), last, "")
        return cost + ends + sum(map(self.__getitem__, others))

    def in_the_middle(self, text: str) -> int:
        return sum(map(self.__getitem__, _SEGMENT.findall(text)))

    def word(self, letters: str) -> int:
        return self._ctok.word(_within_limit(letters))

    def _cost(self, segment: str) -> int:
        if segment.isascii() and segment.isalpha():
            return self.word(segment)
        if is_unusual(segment):
            return self._between(_unlike(segment[0]), segment, _unlike(segment[-1]))
        return self.gap(segment)

    def __missing__(self, segment: str) -> int:
        if len(self) > MEMORY:
            self.clear()
        cost = self[segment] = self._cost(segment)
        return cost

    def gap(self, segment: str) -> int:
        """One with nothing unusual in it. Each number is priced apart from what surrounds it."""
        parts = _NUMBER.split(segment)
        if len(parts) == 1:
            return self._by_runs(_unlike(segment[0]), segment, _unlike(segment[-1]))
        first, *between, last = parts[::2]
        cost = sum(map(self._number, parts[1::2])) + sum(map(self._by_runs, repeat("0"), between, repeat("0")))
        if first:
            cost += self._by_runs(_unlike(first[0]), first, "0")
        if last:
            cost += self._by_runs("0", last, _unlike(last[-1]))
        return cost

    def _run_by_run(self, left: str, gap: str, right: str) -> int:
        """Punctuation and white space share no piece. All that punctuation takes from it is a space at either side."""
        if _CONTRACTION.search(gap):
            return self._between(left, gap, right)
        runs = _WHITE_SPACE.split(_within_limit(gap))
        cost = 0
        if runs[-1] == "'":  # it may open a word, which changes the space before it
            opening = "".join(runs[-2:])
            cost += self._between("a" if len(opening) < len(gap) else left, opening, right)
            runs[-1] = ""
            spaces = range(1, len(runs) - 2, 2)
        else:
            spaces = range(1, len(runs), 2)
        for at in spaces:
            cost += self._between("a" if runs[at - 1] else left, runs[at], "a" if runs[at + 1] else right)
        borders = ["", *runs[1::2], ""]
        for mark, (before, after) in zip(runs[::2], pairwise(borders), strict=True):
            if mark:
                cost += self._mark(mark, before.endswith(" "), after.startswith(" ") and not after.startswith("  "))
        return cost

    def _price_mark(self, mark: str, is_after_a_space: bool, is_before_one_space: bool) -> int:
        if mark.isascii():
            return self._ctok.punctuation(mark, is_after_a_space, is_before_one_space)
        opened = f" {mark}" if is_after_a_space else mark
        return self._price("a", f"{opened} ", "a") if is_before_one_space else self._price("a", opened, "0")

    def _price_number(self, digits: str) -> int:
        return self._ctok.number(_within_limit(digits))

    def _price(self, left: str, segment: str, right: str) -> int:
        return self._direct(left + segment + right) - self._before[left] - self._after[right]

    def _direct(self, text: str) -> int:
        return self._ctok.content(_within_limit(text))


def has_contraction(line: bytes) -> bool:
    return _APOSTROPHE in line and _CONTRACTION_IN_BYTES.search(line) is not None


def is_unusual(text: str) -> bool:
    """Whether it holds a character by which ctok may spell the words beside it."""
    return _UNUSUAL.search(text) is not None


def _within_limit(run: str) -> str:
    if len(run) > LONGEST_SEGMENT:
        cause = f"the text has an unbroken run of over {LONGEST_SEGMENT >> 20} MB, too long for Claude's tokenizers"
        raise RunTooLong(cause, "Count it without that run, or with o200k")
    return run


def _segments(text: str) -> Iterator[list[str]]:
    """In batches, since a list of them all takes up to thirty times the memory of the text."""
    start = 0
    while cut := _CUT.search(text, start + BATCH):
        yield _SEGMENT.findall(text, start, cut.end())
        start = cut.end()
    yield _SEGMENT.findall(text, start)


def _unlike(edge: str) -> str:
    return "0" if edge.isalpha() else "a"
