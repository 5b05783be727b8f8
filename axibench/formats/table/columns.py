"""Where the columns of an aligned table part, from its headings and the places that its rows leave blank."""

import re
from enum import Enum, auto
from itertools import pairwise, zip_longest
from typing import NamedTuple

_MOST_CROSSING = 0.3  # the share of rows that may be pushed across a gutter of one space


class Span(NamedTuple):
    start: int
    end: int


class _Gap(Enum):
    """What the space between two words of a header is."""

    GUTTER = auto()
    IN_HEADING = auto()
    UNPROVEN = auto()  # no row crosses it, but few have anything after it


def words_of(line: str) -> list[Span]:
    return [Span(*word.span()) for word in re.finditer(r"[^ ]+", line)]


def ink(rows: list[str]) -> list[int]:
    """For each place, how many rows have something there."""
    return [len(rows) - place.count(" ") for place in zip_longest(*rows, fillvalue=" ")]


def in_place(rows: list[str], spans: list[Span]) -> list[str]:
    """Without the rows in which a cell runs on under the next heading, and pushes the others along."""
    gutters = [slice(left.end, right.start + 1) for left, right in pairwise(spans) if right.start - left.end > 1]
    kept = [row for row in rows if all(len(row) < gutter.stop or " " in row[gutter] for gutter in gutters)]
    return kept or rows


def headings_of(header: str, rows: list[str]) -> list[Span]:
    """The header's words, with those of one heading joined."""
    words = words_of(header)
    rows = in_place(rows, words)
    gaps = [_gap(left, right, rows) for left, right in zip(words, _reaches(header, words)[1:], strict=False)]
    pairs = list(zip(pairwise(words), gaps, strict=True))
    is_tight = any(gap is _Gap.GUTTER and right.start - left.end == 1 for (left, right), gap in pairs)
    joined = sum(gap is not _Gap.GUTTER for gap in gaps)
    headings = words[:1]
    for (left, right), gap in pairs:
        both = Span(left.start, right.end)
        are_capitals = header[both.start : both.end].isupper()  # `TYPE MOUNTPOINTS`, but not `Mounted on`
        are_two = (is_tight and are_capitals) or (joined == 1 and _heads_empty_column(header, both, rows))
        if gap is _Gap.GUTTER or (gap is _Gap.UNPROVEN and are_two):
            headings.append(right)
        else:
            headings[-1] = Span(headings[-1].start, right.end)
    return headings


def _heads_empty_column(header: str, pair: Span, rows: list[str]) -> bool:
    """`Flags Mask`, with more room after it than it takes. No cell needs that room, so it is the second word's."""
    after = header[pair.end :]
    room = len(after) - len(after.lstrip())
    if not header[pair.start : pair.end].istitle() or not after.strip() or room <= pair.end - pair.start:
        return False
    second = header.rindex(" ", 0, pair.end)
    return not any(row[second : pair.end + room].strip() for row in rows)


def _reaches(header: str, words: list[Span]) -> list[Span]:
    """Where each word's cells may be. Those of `Peer Address`, aligned to the right, are under its second word."""
    reaches = [
        Span(word.start, after.end) if after.start - word.end == 1 and header[slice(*word)].istitle() else word
        for word, after in pairwise(words)
    ]
    return reaches + words[-1:]


def _gap(left: Span, right: Span, rows: list[str]) -> _Gap:
    if right.start - left.end > 1:
        return _Gap.GUTTER
    clear = [row for row in rows if not row[left.end : right.start].strip()]
    crossing = len(rows) - len(clear)
    under_left = [row for row in clear if row[left.start : left.end].strip()]
    under_both = sum(bool(row[right.start : right.end].strip()) for row in under_left)
    if crossing > _MOST_CROSSING * len(rows):
        return _Gap.IN_HEADING
    # Figures outgrow their column. Where words cross the gap, the rest are likelier phrases with a space just there.
    has_figures = all(re.search(r"\d", row[left.start : right.end]) for row in under_left)
    if 2 * under_both > len(under_left) and (not crossing or (has_figures and under_both > crossing)):
        return _Gap.GUTTER
    return _Gap.IN_HEADING if crossing else _Gap.UNPROVEN


def cuts_between(headings: list[Span], rows: list[str]) -> list[int]:
    """A place in each gutter. The first may part off a column that has no heading, such as the labels of `free`."""
    used = ink(in_place(rows, headings))
    used += [0] * (headings[-1].end - len(used))
    cuts = [_clearest(used, Span(left.end, right.start)) for left, right in pairwise(headings)]
    margin = used[: headings[0].start]
    if 0 in margin:
        cut = _clearest(used, Span(0, len(margin)))
        if any(margin[:cut]):
            return [cut, *cuts]
    return cuts


def _clearest(used: list[int], gap: Span) -> int:
    """The end of the last stretch that fewest rows touch. One place alone may be a space inside the cells."""
    counts = used[gap.start : gap.end]
    least = min(counts)
    stretches = words_of("".join("x" if count == least else " " for count in counts))
    broad = [stretch for stretch in stretches if stretch.end - stretch.start > 1]
    return gap.start + (broad or stretches)[-1].end - 1
