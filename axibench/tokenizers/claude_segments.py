"""What ctok makes of each segment of a text: a word, a number, or the punctuation and space between them."""

import re
from collections.abc import Collection, Iterator
from functools import lru_cache

from axibench.model.errors import RunTooLong
from axibench.native.ctok_steps import Ctok
from axibench.tokenizers.claude_plain import SYMBOLS, Plain

LONGEST_SEGMENT = 2**20  # characters; ctok takes seconds and hundreds of bytes of memory for each megabyte
_BATCH = 2**18  # characters
_MEMORY = 250_000  # entries in each memo

# A segment is a run of ASCII letters, of digits, or of punctuation and space. Runs stay together where ctok spells one
# by its neighbour: around a control or non-ASCII character, in a contraction, and where a space or quote meets a digit.
_RUN = rf"(?:[A-Za-z]+|[\t\n -/:-@\[-`{{-~{SYMBOLS}]+|[0-9]+|)"
_OTHER = rf"[^\t\n -~{SYMBOLS}]"
SUFFIX = r"(?:[stdm]|ll|[rv]e)(?![A-Za-z])|[lrv][^\t\n -~]"  # of a contraction, which a dropped character may split
_JOIN = rf"{_OTHER}+|(?<=')(?={SUFFIX})|(?<=[0-9])(?= )|(?<=[ '])(?=[0-9])"
_SEGMENT = re.compile(rf"(?=[\s\S]){_RUN}(?:(?:{_JOIN}){_RUN})*")
_CUT = re.compile(r"[A-Za-z0-9](?=[\n!-/:-@\[-`{-~])|[A-Za-z](?=[ 0-9])")  # where a segment always ends
_GAP = re.compile(rf"[\t\n -@\[-`{{-~{SYMBOLS}]+")  # a segment with no letter, and nothing unusual


class Segments:
    """Not safe across threads."""

    def __init__(self, version: str) -> None:
        self._ctok = Ctok(version)
        self._plain = Plain(self._ctok)
        self._costs: dict[str, int] = {}
        self._between = lru_cache(_MEMORY)(self._price)
        self._before = {"": 0, "a": self._ctok.content("a"), "0": self._ctok.content("0")}
        self._after = {"": 0, "a": self._before["a"], "0": self._ctok.content("a0") - self._before["a"]}

    def count(self, text: str) -> int:
        if not text:
            return 0
        batches = _segments(text.replace("\r\n", "\n"))  # ctok drops a carriage return
        first, *others = next(batches)
        cost = 0
        for batch in batches:
            cost += sum(self.in_the_middle(others))
            others = batch
        if not others:
            return self.at_an_end(first, is_first=True, is_last=True)
        cost += self.at_an_end(first, is_first=True, is_last=False)
        cost += self.at_an_end(others.pop(), is_first=False, is_last=True)
        return cost + sum(self.in_the_middle(others))

    def in_the_middle(self, segments: Collection[str]) -> Iterator[int]:
        """What each costs there."""
        if len(self._costs) > _MEMORY:
            self._costs = {}
        if new := set(segments).difference(self._costs):
            self._learn(new)
        return map(self._costs.__getitem__, segments)

    def at_an_end(self, segment: str, is_first: bool, is_last: bool) -> int:
        """ctok spells the first and the last segment of a text by the message's frame."""
        if not segment:
            return 0
        return self._between("" if is_first else _unlike(segment[0]), segment, "" if is_last else _unlike(segment[-1]))

    def _learn(self, segments: set[str]) -> None:
        _require_within_limit(max(segments, key=len))
        words = list(filter(str.isalpha, filter(str.isascii, segments)))
        segments.difference_update(words)
        gaps = list(filter(_GAP.fullmatch, segments))
        self._costs.update(zip(words, self._plain.words(words), strict=True))
        self._costs.update(zip(gaps, self._plain.gaps(gaps), strict=True))
        for segment in segments.difference(gaps):
            self._costs[segment] = self._price(_unlike(segment[0]), segment, _unlike(segment[-1]))

    def _price(self, left: str, segment: str, right: str) -> int:
        """By counting it between stand-ins for its neighbours."""
        _require_within_limit(segment)
        return self._ctok.content(left + segment + right) - self._before[left] - self._after[right]


def too_long() -> RunTooLong:
    cause = f"the text has an unbroken run of over {LONGEST_SEGMENT >> 20} MB, too long for Claude's tokenizers"
    return RunTooLong(cause, "Count it without that run, or with o200k")


def _require_within_limit(segment: str) -> None:
    if len(segment) > LONGEST_SEGMENT:
        raise too_long()


def _segments(text: str) -> Iterator[list[str]]:
    """In batches, since a list of them all takes up to thirty times the memory of the text."""
    start = 0
    while cut := _CUT.search(text, start + _BATCH):
        yield _SEGMENT.findall(text, start, cut.end())
        start = cut.end()
    yield _SEGMENT.findall(text, start)


def _unlike(edge: str) -> str:
    return "0" if edge.isalpha() else "a"
