"""Finds the lines of each result that an earlier result had already put in the same context."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, count

from axibench.analyses.session.compactions import are_after_compactions
from axibench.model.session import Session, maker_of

POINTER_TOKENS = 20  # of a note such as "[lines 120 to 180 are unchanged since you read them above]"
_SHORTEST_RUN = 3  # lines; fewer repeat by chance, as a brace and a blank line do
_DIGITS = "[0-9]{1,7}+"
_AFTER = r"(?:[\t→:]| ?\|)"  # a line's number, as `cat -n`, `grep -n` and the harnesses' own readers write it
_NUMBERED_PAIR = re.compile(rf"\n *+({_DIGITS}){_AFTER}.*+\n *+({_DIGITS}){_AFTER}")
_BREAK_AND_NUMBER = re.compile(rf"\n(?: *+{_DIGITS}{_AFTER}|)")

_Lines = tuple[str, ...]


def rereads(session: Session) -> Iterator[list[str]]:
    """For each call, the runs of its result's lines that one pointer each could stand in for."""
    windows = list(accumulate(map(int, are_after_compactions(session.requests)))) or [0]
    held, window = _Held(), 0
    for call in session.calls:
        own = windows[maker_of(call.request, len(windows))]
        if own != window:
            held, window = _Held(), own
        text = call.body.rstrip("\n")
        runs = held.take(_without_numbers(text)) if text else []
        lines = text.split("\n", runs[-1].stop) if runs else []
        yield ["\n".join(lines[run]) for run in runs]


class _Held:
    """The lines that a context holds."""

    def __init__(self) -> None:
        self._lines: list[str | None] = []  # None ends a result, so that no run reaches into the next
        self._places: dict[_Lines, int] = {}  # where each shortest run last began
        self._short_results: set[_Lines] = set()

    def take(self, lines: Sequence[str]) -> list[slice]:
        """The runs that were held already, in the same order. From now on all the lines are held."""
        if len(lines) < _SHORTEST_RUN:
            is_repeat = tuple(lines) in self._short_results
            self._short_results.add(tuple(lines))
            return [slice(len(lines))] if is_repeat else []
        openings = list(zip(*(lines[skipped:] for skipped in range(_SHORTEST_RUN)), strict=False))
        runs: list[slice] = []
        is_held = bytes(map(self._places.__contains__, openings))
        end = 0
        while (start := is_held.find(True, end)) >= 0:
            end = self._end_of_run(lines, start, self._places[openings[start]])
            runs.append(slice(start, end))
        self._places.update(zip(openings, count(len(self._lines))))
        self._lines += lines
        self._lines.append(None)
        return runs

    def _end_of_run(self, lines: Sequence[str], start: int, place: int) -> int:
        for at in range(start + _SHORTEST_RUN, len(lines)):
            if lines[at] != self._lines[place + at - start]:
                return at
        return len(lines)


def _without_numbers(text: str) -> list[str]:
    """Its lines. A first column is taken for line numbers only if it counts up, which the sizes of `du` do not."""
    opened = f"\n{text}"  # a pattern that starts with a plain character is found several times as fast
    pair = _NUMBERED_PAIR.search(opened)
    if pair and int(pair[2]) == int(pair[1]) + 1:
        return _BREAK_AND_NUMBER.split(opened)[1:]
    return text.split("\n")
