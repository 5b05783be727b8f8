"""What ctok makes of each segment of a text: a word, a number, or the punctuation and space between them."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise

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


class Segments(dict[str, int]):
    """What a segment costs in the middle of a text, found by counting it between stand-ins for its neighbours."""

    def __init__(self, version: str) -> None:
        self._ctok = native.Ctok(version)
        self._between = lru_cache(MEMORY)(self._price)
        self._by_runs = lru_cache(MEMORY)(self._run_by_run)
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

    def cost(self, segment: str) -> int:
        if segment.isascii() and segment.isalpha():
            return self._ctok.word(_within_limit(segment))
        if _UNUSUAL.search(segment):
            return self._between(_unlike(segment[0]), segment, _unlike(segment[-1]))
        return self._around_numbers(segment)

    def __missing__(self, segment: str) -> int:
        if len(self) > MEMORY:
            self.clear()
        cost = self[segment] = self.cost(segment)
        return cost

    def _around_numbers(self, segment: str) -> int:
        """Numbers vary most, so each is priced apart from what surrounds it, which then stands beside a 0."""
        parts = _NUMBER.split(segment)
        cost = sum(self._ctok.number(_within_limit(number)) for number in parts[1::2])
        surroundings = parts[::2]
        for index, part in enumerate(surroundings):
            if part:
                left = "0" if index > 0 else _unlike(part[0])
                right = "0" if index < len(surroundings) - 1 else _unlike(part[-1])
                cost += self._by_runs(left, part, right)
        return cost

    def _run_by_run(self, left: str, gap: str, right: str) -> int:
        """Punctuation and white space share no piece. All that punctuation takes from it is a space at either side."""
        if gap[-1] == "'" or _CONTRACTION.search(gap):  # a quote may open or join a word
            return self._between(left, gap, right)
        runs = _WHITE_SPACE.split(_within_limit(gap))
        marks, spaces = runs[::2], runs[1::2]
        cost = 0
        for space, (before, after) in zip(spaces, pairwise(marks), strict=True):
            cost += self._between("a" if before else left, space, "a" if after else right)
        for mark, (before, after) in zip(marks, pairwise(["", *spaces, ""]), strict=True):
            if mark:
                opened = f" {mark}" if before.endswith(" ") else mark
                if after.startswith(" ") and not after.startswith("  "):
                    cost += self._between("a", f"{opened} ", "a")
                else:
                    cost += self._between("a", opened, "0")
        return cost

    def _price(self, left: str, segment: str, right: str) -> int:
        return self._direct(left + segment + right) - self._before[left] - self._after[right]

    def _direct(self, text: str) -> int:
        return self._ctok.content(_within_limit(text))


def has_joins(text: str) -> bool:
    """Whether a segment in it may hold a word and something more."""
    return bool(_UNUSUAL.search(text) or _CONTRACTION.search(text))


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
