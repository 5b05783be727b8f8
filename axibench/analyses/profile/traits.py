"""What a field's values have in common, which tells a maintainer why it could go."""

import re
from typing import Any

from axibench.model.fields import Field
from axibench.model.findings.profile import CopyOf, Mark, Trait

LONG_TEXT = 200  # characters: more than a line or two, so a body and not a title
_TOO_LONG_FOR_CHANCE = 8  # characters in a column; two shorter ones can agree by chance
_EARLIEST_UNIX_TIME = 10**9  # September 2001; a smaller number is more likely a duration or a count
_PATTERNS = {
    Trait.URL: r"(?:[a-z][a-z0-9+]*://|git@)\S+",
    Trait.TIMESTAMP: r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.{0,25})?",
    Trait.ID: r"(?:[a-z0-9]+[-:])?(?=[a-fA-F-]*\d)[0-9a-fA-F-]{7,}|sha\d+-[\w+/=]{20,}",
}
_ID_NAME = re.compile(r"(?:^|[_.-])(?i:id|uid|uuid|guid|sha|hash|digest|etag)$|[a-z](?:Id|ID|Sha|Hash)$")
_TIME_NAME = re.compile(r"(?i:_at|time|timestamp|date|created|updated|modified|started|^ts)$|[a-z]At$")

_Originals = dict[tuple[Any, ...], Field]  # the first field that had each column of values


def marks_of(root: Field) -> dict[Field, tuple[Mark, ...]]:
    originals: _Originals = {}
    return {field: _marks(field, originals) for field in root.walk()}


def _marks(field: Field, originals: _Originals) -> tuple[Mark, ...]:
    values = field.values
    types = set(map(type, values))
    filled = [value for value in values if value or value == 0]
    if not filled:
        return (Trait.ALWAYS_NULL,) if types == {type(None)} else (Trait.ALWAYS_EMPTY,)

    marks: list[Mark] = []
    all_equal = len(values) > 1 and len(types) == 1 and values.count(values[0]) == len(values)
    if all_equal and _is_on_every_row(field):
        marks.append(Trait.CONSTANT)
    if field.children or dict in types or list in types:
        return tuple(marks)

    if not all_equal and _is_distinctive(filled[0], len(values)):
        original = originals.setdefault(tuple(values), field)
        if original is not field:
            marks.append(CopyOf(original.path))
    if trait := _content(field.key, filled):
        marks.append(trait)
    return tuple(marks)


def _is_on_every_row(field: Field) -> bool:
    rows = field.parent.values if field.parent else []
    return len(field.values) >= sum(1 for row in rows if row)


def _is_distinctive(sample: Any, count: int) -> bool:
    """Whether another column of `count` such values would have to be a copy."""
    return type(sample) is not bool and count * len(str(sample)) >= _TOO_LONG_FOR_CHANCE


def _content(key: str, filled: list[Any]) -> Trait | None:
    if _TIME_NAME.search(key) and all(map(_is_unix_time, filled)):
        return Trait.TIMESTAMP
    if set(map(type, filled)) == {str}:
        for trait, pattern in _PATTERNS.items():
            if all(map(re.compile(pattern).fullmatch, filled)):
                return trait
        if max(map(len, filled)) > LONG_TEXT:
            return Trait.LONG_TEXT
    return Trait.ID if _ID_NAME.search(key) else None


def _is_unix_time(value: Any) -> bool:
    if type(value) is str:  # as journalctl writes it
        return value.isdecimal() and len(value) >= len(str(_EARLIEST_UNIX_TIME))
    return type(value) in (int, float) and value > _EARLIEST_UNIX_TIME
