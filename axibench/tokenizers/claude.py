"""Claude's tokenizers as ctok reconstructs them, without the message frame.

ctok tiles text in Python, at a quarter of a megabyte a second. No piece of its vocabularies reaches across the edge
of a word, a number or a line, so the text is cut there. ctok prices each distinct segment once, and the segments of
each distinct line are added up once.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec

from axibench import native
from axibench.model import engines
from axibench.model.errors import AxibenchError, RunTooLong
from axibench.tokenizers.base import Tokenizer

VERSIONS = {"claude": "4.8", "claude-legacy": "3.0"}
_MEMORY = 250_000  # segments remembered, and lines
_LINE_MEMORY = 2**24  # characters in all the lines remembered
LONGEST_SEGMENT = 2**20  # characters; ctok takes seconds and hundreds of bytes of memory for each megabyte

# A segment is a run of ASCII letters, of digits, or of punctuation and space. Runs stay together where ctok spells one
# by its neighbour: around a control or non-ASCII character, in a contraction, and where a space or quote meets a digit.
_SYMBOLS = "→—–…•─│└"  # common in tools' output, and to ctok no different from ASCII punctuation
_RUN = rf"(?:[A-Za-z]+|[\t\n -/:-@\[-`{{-~{_SYMBOLS}]+|[0-9]+|)"
_OTHER = rf"[^\t\n -~{_SYMBOLS}]"
_JOIN = rf"{_OTHER}+|(?<=')(?=(?:[stdm]|ll|[rv]e)(?![A-Za-z]))|(?<=[0-9])(?= )|(?<=[ '])(?=[0-9])"
_SEGMENT = re.compile(rf"(?=[\s\S]){_RUN}(?:(?:{_JOIN}){_RUN})*")
_CUT = re.compile(r"[A-Za-z0-9](?=[\n!-/:-@\[-`{-~])|[A-Za-z](?= )")  # where a segment always ends
_BATCH = 2**18  # characters
_NUMBER, _UNUSUAL = re.compile("([0-9]+)"), re.compile(_OTHER)

# A break is a whole run of newlines between two lines, with the second one's number if a harness has put one there.
# ctok drops control and private characters, which may join two runs, so there is no break beside one.
_NO_EDGE = r"\x01-\x08\n-\x1f\x7f-\x9f\ue000-\uf8ff"
_BREAK = re.compile(rf"(\n(?<![{_NO_EDGE}]\n)\n*+(?: *+[0-9]++(?=[\t→]))?)(?=[^{_NO_EDGE}])")


class _Costs(dict[str, int]):
    """What a segment costs in the middle of a text, found by counting it between stand-ins for its neighbours."""

    def __init__(self, version: str) -> None:
        self._ctok = native.Ctok(version)
        self._between = lru_cache(_MEMORY)(self._price)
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

    def __missing__(self, segment: str) -> int:
        if len(self) > _MEMORY:
            self.clear()
        if segment.isascii() and segment.isalpha():
            cost = self._ctok.word(_within_limit(segment))
        else:
            cost = self._around_numbers(segment)
        self[segment] = cost
        return cost

    def _around_numbers(self, segment: str) -> int:
        """Numbers vary most, so each is priced apart from what surrounds it, which then stands beside a 0."""
        parts = [segment] if _UNUSUAL.search(segment) else _NUMBER.split(segment)
        cost = sum(self._ctok.number(_within_limit(number)) for number in parts[1::2])
        surroundings = parts[::2]
        for index, part in enumerate(surroundings):
            if part:
                left = "0" if index > 0 else _unlike(part[0])
                right = "0" if index < len(surroundings) - 1 else _unlike(part[-1])
                cost += self._between(left, part, right)
        return cost

    def _price(self, left: str, segment: str, right: str) -> int:
        return self._direct(left + segment + right) - self._before[left] - self._after[right]

    def _direct(self, text: str) -> int:
        return self._ctok.content(_within_limit(text))


class _Lines(dict[str, int]):
    """What a line, or the break between two, costs in the middle of a text. An agent reads the same lines often."""

    def __init__(self, costs: _Costs) -> None:
        self._costs = costs
        self._newline = costs["\n"]
        self._characters = 0

    def count(self, text: str) -> int:
        if len(text) > _BATCH or "\n" not in text:
            return self._costs.count(text)
        first, *middle = _BREAK.split(text.replace("\r\n", "\n"))  # ctok drops a carriage return
        if not middle:
            return self._costs.count(text)
        ends = self._costs.count(f"{first}\n{middle.pop()}") - self._newline
        return ends + sum(map(self.__getitem__, middle))

    def __missing__(self, line: str) -> int:
        if len(self) > _MEMORY or self._characters > _LINE_MEMORY:
            self.clear()
            self._characters = 0
        if line[0] == "\n":
            cost = self._costs[line]
        else:
            cost = sum(map(self._costs.__getitem__, _SEGMENT.findall(f"\n{line}\n"))) - 2 * self._newline
        self._characters += len(line)
        self[line] = cost
        return cost


def _within_limit(run: str) -> str:
    if len(run) > LONGEST_SEGMENT:
        cause = f"the text has an unbroken run of over {LONGEST_SEGMENT >> 20} MB, too long for Claude's tokenizers"
        raise RunTooLong(cause, "Count it without that run, or with o200k")
    return run


def _segments(text: str) -> Iterator[list[str]]:
    """In batches, since a list of them all takes up to thirty times the memory of the text."""
    start = 0
    while cut := _CUT.search(text, start + _BATCH):
        yield _SEGMENT.findall(text, start, cut.end())
        start = cut.end()
    yield _SEGMENT.findall(text, start)


def _unlike(edge: str) -> str:
    return "0" if edge.isalpha() else "a"


def available() -> bool:
    return find_spec("ctok") is not None


@cache
def load(name: str) -> Tokenizer:
    if not available():
        raise AxibenchError(
            f"the {name} tokenizer needs the ctok package, which needs Python 3.12 or later",
            "Install axibench on Python 3.12 or later, or use o200k",
        )
    lines = _Lines(_Costs(VERSIONS[name]))

    def count_all(texts: Sequence[str]) -> list[int]:
        engines.ran("ctok", name)
        return [lines.count(text) if text else 0 for text in texts]

    return Tokenizer(name, "reconstruction", f"ctok, Claude {VERSIONS[name]}, no message frame", count_all)
