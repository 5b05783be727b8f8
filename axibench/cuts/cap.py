"""The step that keeps a text's head and tail within a number of tokens."""

from collections.abc import Callable, Iterable, Sequence

from axibench.cuts.roles import Role, lines_of
from axibench.model.text import plural

# Tokens. About 150 lines of a log: room for how a run began and how it ended, and a hundredth of a usual context.
DEFAULT_CAP = 2000
_WIDEST_TOKEN = 16  # characters, well above the mean of any real text. It only bounds the search.
_LONG_LINE = 200  # characters, from which a part of a line is better than none of it


def cap(text: str, tokens: int, count: Callable[[str], int]) -> str:
    """Findings and their evidence stay wherever they are, even if they alone are over the cap."""
    whole = count(text)
    if whole <= tokens:
        return text
    found = lines_of(text)
    lines = found.texts
    needed = {number: lines[number] for number, role in enumerate(found.roles) if role >= Role.FINDING}
    best = _with_gaps(lines, needed)
    least = count(best)
    if least >= tokens:
        return best if least < whole else text

    fits, too_many = 0, tokens * _WIDEST_TOKEN  # characters at each end
    while too_many - fits > 1:
        middle = (fits + too_many) // 2
        tried = _with_gaps(lines, _ends(lines, middle) | needed)
        if count(tried) <= tokens:
            fits, best = middle, tried
        else:
            too_many = middle
    return best


def _ends(lines: Sequence[str], room: int) -> dict[int, str]:
    """The lines within `room` characters of either end, by number."""
    last = len(lines) - 1
    kept = _within(lines, range(len(lines)), room) | _within(lines, range(last, -1, -1), room)
    for number in {0, last} - kept.keys():
        line = lines[number]
        if len(line) > _LONG_LINE:
            half = room // 2
            kept[number] = (
                f"{line[:half]}[{plural(len(line) - 2 * half, 'character')} left out]{line[len(line) - half :]}"
            )
    return kept


def _within(lines: Sequence[str], numbers: Iterable[int], room: int) -> dict[int, str]:
    kept = {}
    for number in numbers:
        room -= len(lines[number]) + 1
        if room < 0:
            break
        kept[number] = lines[number]
    return kept


def _with_gaps(lines: Sequence[str], kept: dict[int, str]) -> str:
    written, start = [], 0
    for number in sorted(kept):
        written += [*_gap(lines, start, number), kept[number]]
        start = number + 1
    return "\n".join([*written, *_gap(lines, start, len(lines))])


def _gap(lines: Sequence[str], start: int, end: int) -> list[str]:
    """A note of the lines that are left out, or the lines themselves where they are shorter."""
    note = f"[{plural(end - start, 'line')} left out]"
    if len(_within(lines, range(start, end), len(note))) == end - start:
        return list(lines[start:end])
    return [note]
