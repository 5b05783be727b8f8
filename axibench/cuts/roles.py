"""What each line of a text is there for, which decides what a step may do to it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from enum import IntEnum
from functools import cached_property, lru_cache
from itertools import compress, count, pairwise
from typing import NamedTuple

from axibench.model.line_patterns import failing_lines, line_patterns
from axibench.model.text import without_colour


class Role(IntEnum):
    """From the least protected to the most."""

    ORDINARY = 0
    HIT = 1  # points at a line of a file. It is never collapsed, but a cap may leave it out.
    FINDING = 2  # a failure, a warning or a diagnostic, or a line needed to read one. It is never dropped.
    EVIDENCE = 3  # part of a traceback or of a failure's report. Its spacing and paths stay too.


class Lines:
    """Each list has an entry for every line. Patterns and roles are slow to find, so each waits until it is wanted."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.texts: Sequence[str] = text.split("\n")

    @cached_property
    def patterns(self) -> Sequence[str]:
        return line_patterns(self._text)

    @cached_property
    def roles(self) -> Sequence[Role]:
        return _roles(without_colour(self._text), lambda: self.patterns)

    def with_roles(self) -> Iterator[tuple[str, Role]]:
        return zip(self.texts, self.roles, strict=True)


class _Section(NamedTuple):
    """A report of a failure that its indentation does not delimit."""

    opens: re.Pattern[str]
    closes: re.Pattern[str]  # the first line after it


_SECTIONS = (
    _Section(  # pytest
        re.compile(r"=+ (?:FAILURES|ERRORS) =+\s*$"),
        re.compile(r"=+ (?:short test summary info|warnings summary|PASSES|slowest .*|\d+ .* in \d.*) =+\s*$"),
    ),
    _Section(re.compile(r"---- \S.* stdout ----"), re.compile(r"test result:")),  # cargo test
    _Section(re.compile(r"goroutine \d+ \["), re.compile(r"\s*$")),  # a Go panic
    _Section(re.compile(r"(?:FAIL|ERROR): \w+ \("), re.compile(r"Ran \d+ tests? in ")),  # unittest
)
_OPENER = re.compile("|".join(section.opens.pattern for section in _SECTIONS))
_ANY_OPENER = re.compile(rf"\n(?:{_OPENER.pattern})", re.MULTILINE)  # in a whole text
# `path:12:`, or the same without the path, as it stands under a file's name. A time of day is neither.
_FILE = r"\s*+(?!\W?\d{4}[-/]|\W?\d\d:\d\d:\d\d\b)(?:(?=[^\s:]*?[A-Za-z])(?:[A-Za-z]:(?=[/\\]))?[^\s:]++:)?"
_PLACE = re.compile(_FILE + r"\d++:")
_DIAGNOSTIC = re.compile(_FILE + r"\d++:(?:\d++[:\s]| \S)")  # with a column or a message, where a search gives source

REPEATED = 10  # lines of one pattern, from which they are the text's routine and no longer the rest of a message
_MESSAGE_LINES = 10  # that a message may run on for without indentation, as an assertion's diff does
LEGEND = " stands for "  # in a first line that says how the paths below it are shortened


@lru_cache(maxsize=2)  # each step is tried on the text as given, and on what the step before it left
def lines_of(text: str) -> Lines:
    return Lines(text)


def has_place(line: str) -> bool:
    return _PLACE.match(line) is not None


def evidence_among(text: str, numbers: Collection[int]) -> set[int]:
    """Those of these lines whose role is EVIDENCE, found without the cost of all the roles."""
    plain = without_colour(text)
    lines = plain.split("\n")
    if not _ANY_OPENER.search(f"\n{plain}") and not any(_could_be_a_frame(lines[number]) for number in numbers):
        return set()
    return _evidence(lines, list(compress(count(), failing_lines(plain)))).intersection(numbers)


def _could_be_a_frame(line: str) -> bool:
    return line[:1].isspace() and not has_place(line)


def _evidence(lines: Sequence[str], failing: Sequence[int]) -> set[int]:
    if not failing:
        return set()
    return {*(at for at in failing if _could_be_a_frame(lines[at])), *_sections(lines)}


def _roles(text: str, patterns: Callable[[], Sequence[str]]) -> list[Role]:
    lines = text.split("\n")
    roles = [Role.ORDINARY] * len(lines)

    def protect(numbers: Iterable[int], role: Role) -> None:
        for number in numbers:
            roles[number] = max(roles[number], role)

    for number in compress(count(), map(_PLACE.match, lines)):
        roles[number] = Role.FINDING if _DIAGNOSTIC.match(lines[number]) else Role.HIT
    failing = list(compress(count(), failing_lines(text)))
    protect(failing, Role.FINDING)
    protect(_evidence(lines, failing), Role.EVIDENCE)
    if failing:
        protect(_rest_of_messages(lines, patterns(), failing), Role.FINDING)
    for role in (Role.EVIDENCE, Role.FINDING, Role.HIT):
        protect(list(_headings(lines, roles, role)), min(role, Role.FINDING))
    if LEGEND in lines[0]:
        protect([0], Role.FINDING)
    return roles


def _rest_of_messages(lines: Sequence[str], patterns: Sequence[str], failing: Sequence[int]) -> Iterator[int]:
    """The lines after a failure, up to a blank line or the text's routine."""
    counts = Counter(patterns)
    for last, next_failure in pairwise([*failing, len(lines)]):
        for number in range(last + 1, min(last + 1 + _MESSAGE_LINES, next_failure)):
            if not lines[number].strip() or counts[patterns[number]] >= REPEATED:
                break
            yield number


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _sections(lines: Sequence[str]) -> Iterator[int]:
    inside: _Section | None = None
    for number, line in enumerate(lines):
        if inside and inside.closes.match(line):
            inside = None
        if inside is None and _OPENER.match(line):
            inside = next(section for section in _SECTIONS if section.opens.match(line))
        if inside:
            yield number


def _headings(lines: Sequence[str], roles: Sequence[Role], role: Role) -> Iterator[int]:
    """The lines that those of this role stand under, such as the name of their file."""
    searched = 0  # the lines above this one have given their headings
    for number in [number for number, each in enumerate(roles) if each is role and lines[number].strip()]:
        if number and lines[number][0].isdigit() and has_place(lines[number]):  # ripgrep does not indent under a name
            yield number - 1
        depth = _indent(lines[number])
        for above in range(number - 1, searched - 1, -1):
            if depth == 0:
                break
            if lines[above].strip() and _indent(lines[above]) < depth:
                depth = _indent(lines[above])
                yield above
        searched = number
