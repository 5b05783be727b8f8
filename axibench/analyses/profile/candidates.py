"""The fields that could stand for a row: those of the record, and of the lists of objects below it."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from axibench.analyses.profile.columns import Column, column_of
from axibench.model.fields import ANY_KEY, ITEM, Field
from axibench.model.findings.profile import Mark

Marks = Mapping[Field, tuple[Mark, ...]]

FILE_NAMES = ("filename", "file_name", "file_path", "file", "path")
_SECTIONS = "metadata spec status state location start change node attributes fields function data extra".split()
_OWN_SECTIONS = (
    "metadata",
    "node",
    "function",
    "data",
)  # what these hold describes the row as directly as its own fields do
_NAMED_BY = {"state": "name", "status": "name", **dict.fromkeys(("user", "author", "owner", "assignee"), "login")}

_LEAST_PRESENCE = 0.6  # of the rows; a field that is missing from more cannot stand for them
_FARTHEST = 2  # sections between a row and its field; deeper ones describe a part of the row
_LONGEST_PREFIX = 2  # keys that lead to nested rows before the search stops; longer names are no use in --fields


class Candidate(NamedTuple):
    name: str  # as --fields takes it
    meaning: str  # its key in snake case, less the record's own noun: InstanceId in Instances is `id`
    field: Field
    distance: int  # the sections between the row and it
    column: Column

    @property
    def is_on_many_rows(self) -> bool:
        """One value says too little for a field of unknown name to be judged by it."""
        return len(self.field.values) > 1


class Level(NamedTuple):
    """Objects that may be the real rows, and the fields that could stand for one."""

    rows: Field
    candidates: list[Candidate]


def levels(record: Field, marks: Marks, prefix: str = "", inherited: tuple[Candidate, ...] = ()) -> Iterator[Level]:
    """The record, and the lists and maps of objects below it."""
    noun = set(_words(_owner(record).key.rstrip("s")))
    own = list(_candidates(record, marks, prefix, noun, distance=0))
    yield Level(record, [*own, *inherited])
    if prefix.count(".") >= _LONGEST_PREFIX:
        return

    # A linter names the file once, above its messages.
    files = tuple(each._replace(distance=_FARTHEST) for each in own if each.meaning in FILE_NAMES)
    for field in record.children:
        rows = next((child for child in (field, *field.children) if child.name == ANY_KEY), field.item)
        if rows and rows.children and field is not record.item:
            path = f"{prefix}{field.key}."
            if rows.name == ANY_KEY and rows is not field:
                path += f"{ANY_KEY}."
            yield from levels(rows, marks, path, files)


def name_of(field: Field, record: Field) -> str:
    """As --fields takes it: the keys that lead to it from the record."""
    keys = []
    while field is not record and field.parent:
        if field is not field.parent.item:
            keys.append(field.key)
        field = field.parent
    return ".".join(reversed(keys))


def lineage(field: Field) -> Iterator[Field]:
    """The field, and each one above it."""
    above: Field | None = field
    while above:
        yield above
        above = above.parent


def _owner(record: Field) -> Field:
    """The nearest field, from the record up, that has a name of its own."""
    while record.parent and record.name in (ITEM, ANY_KEY):
        record = record.parent
    return record


def _candidates(parent: Field, marks: Marks, prefix: str, noun: set[str], distance: int) -> Iterator[Candidate]:
    for field in parent.children:
        key = field.key.lower()
        is_rare = len(field.values) < _LEAST_PRESENCE * len(parent.values)
        if field is parent.item or is_rare or "," in key:  # --fields splits its value at commas
            continue
        label = next((child for child in field.children if child.key.lower() == _NAMED_BY.get(key)), None)
        if label:
            yield Candidate(f"{prefix}{field.key}.{label.key}", key, label, distance, column_of(label, marks[label]))
        elif not field.element().children:
            *qualifiers, last = _words(field.key)
            meaning = "_".join([*(word for word in qualifiers if word not in noun), last])
            yield Candidate(prefix + field.key, meaning, field, distance, column_of(field, marks[field]))
        elif key in _SECTIONS and distance < _FARTHEST:
            inside = distance if key in _OWN_SECTIONS else distance + 1
            yield from _candidates(field, marks, f"{prefix}{field.key}.", noun, inside)


def _words(key: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+", key)] or [key]
