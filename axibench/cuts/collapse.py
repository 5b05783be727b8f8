"""The step that writes many lines of one pattern as their count."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from axibench.cuts.roles import REPEATED, Role, lines_of

_DOMINANT = 0.1  # of the lines: a pattern below this share is too rare to be called the text's routine
_FEWEST_ROUTINE = 3  # lines that say that all is well, from which a count is shorter
_ALL_IS_WELL = re.compile(r"\bPASS(?:ED)?\b|^\s*(?:ok\b|[✓✔])|\.\.\. ok\s*$")
# A word of the line's own. Lines of nothing but placeholders, such as sizes and paths, are data and no routine.
_WORD = re.compile(r"(?<![\w<])\w++(?!>)")
# A place in a pattern that takes this few values is a state, such as an HTTP status, and not a measure or a name.
_MOST_STATES = 8
_RARE_STATE = 0.05  # of the pattern's lines


def collapse_patterns(text: str) -> str:
    """The count stands where the first of its lines stood. Only ordinary lines go, and never a rare one."""
    if text.count("\n") + 1 < _FEWEST_ROUTINE:
        return text
    lines = lines_of(text)
    fewest_dominant = max(REPEATED, _DOMINANT * len(lines.texts))
    if not any(_could_collapse(*counted, fewest_dominant) for counted in Counter(lines.patterns).items()):
        return text  # without the cost of the roles
    by_pattern: dict[str, list[int]] = defaultdict(list)
    for number, role in enumerate(lines.roles):
        if role is Role.ORDINARY:
            by_pattern[lines.patterns[number]].append(number)

    written: list[str | None] = list(lines.texts)
    for pattern, numbers in by_pattern.items():
        if not _could_collapse(pattern, len(numbers), fewest_dominant):
            continue
        if _ALL_IS_WELL.search(pattern):
            routine = numbers
        else:
            odd = _in_a_rare_state([lines.texts[number] for number in numbers])
            routine = [number for place, number in enumerate(numbers) if place not in odd]
        if len(routine) >= _FEWEST_ROUTINE:
            for number in routine:
                written[number] = None
            written[routine[0]] = f"[{len(routine)} lines like: {pattern.strip()}]"
    return "\n".join(line for line in written if line is not None)


def _could_collapse(pattern: str, times: int, fewest_dominant: float) -> bool:
    if times < _FEWEST_ROUTINE or not _WORD.search(pattern):
        return False
    return times >= fewest_dominant or _ALL_IS_WELL.search(pattern) is not None


def _in_a_rare_state(lines: Sequence[str]) -> set[int]:
    """A pattern hides numbers, so the one 503 among the 200s has the pattern of the rest."""
    odd: set[int] = set()
    for column in zip(*map(str.split, lines), strict=False):
        states = Counter(column)
        if 1 < len(states) <= _MOST_STATES:
            rare = {state for state, times in states.items() if times <= max(1, _RARE_STATE * len(lines))}
            odd.update(place for place, state in enumerate(column) if state in rare)
    return odd
