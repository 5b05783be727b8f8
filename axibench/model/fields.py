"""A payload's fields as a tree, with array indexes and id-like keys folded: `[].user.login`, `packages.*.version`."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from typing import Any

from axibench.model.secrets import is_secret

ROOT = "(root)"
ITEM, ANY_KEY = "[]", "*"
STEP = r'\[\]|\.?(?:"(?:[^"\\]|\\.)*"|[^.\["]+)'  # one step of a path

_ID_LIKE = (
    r"-?\d+|\d{4}-\d\d-\d\d.*|v?\d+\.\d\S*|(?:sha\d+:)?(?=[a-f-]*\d)[0-9a-f-]{7,}|[a-z]+[-_](?=[a-f]*\d)[0-9a-f]{8,}"
    r"|[A-Z]{2,}-\d[\d-]*|node_modules/.+|\.{0,2}/.+|https?://.+"
    r"|[^@\s]+@[\w-]+\.[\w.-]+|(?:[A-Za-z]+[-_]){0,3}(?=(?:[A-Za-z]*[0-9]){2})[A-Za-z0-9]{16,}"
)
_LONGEST_KEY = 1000  # characters that are tried as the first step of a dotted name
_MAP_FROM = 5  # keys whose values are look-alike objects
_ALIKE = 0.8  # the share of a map's entries that have one field in common; a few may be stubs or links


class Field:
    def __init__(self, name: str, parent: "Field | None", values: list[Any]) -> None:
        self.name = name  # ITEM, ANY_KEY, or a key as a path spells it
        self.key = name
        self.parent = parent
        self.values = values  # one for each place that the field stands in
        self.depth: int = parent.depth + 1 if parent else 0
        above = parent.path if parent and parent.parent else ""
        self.path: str = f"{above}.{name}" if above and name != ITEM else above + name
        self.children: list[Field] = []
        self.item: Field | None = None
        self._members: dict[str, Field] = {}

    def member(self, key: str) -> "Field":
        """The field under this key, looking through lists. A key that the value lacks stays with this field."""
        return self._members.get(key) or (self.item.member(key) if self.item else self)

    def element(self) -> "Field":
        return self.item or self

    def column(self, name: str) -> "Field":
        """The field of a table's column, whose name may be dotted."""
        if name not in self._members:
            for dot in re.finditer(r"\.", name[:_LONGEST_KEY]):
                if name[: dot.start()] in self._members:
                    return self._members[name[: dot.start()]].column(name[dot.end() :])
        return self.member(name)

    def at(self, keys: tuple[str, ...]) -> "Field":
        return self.member(keys[0]).at(keys[1:]) if keys else self

    def walk(self) -> Iterator["Field"]:
        waiting = [self]
        while waiting:
            yield (field := waiting.pop())
            waiting += reversed(field.children)

    def grow(self) -> "Field":
        objects = [value for value in self.values if type(value) is dict]
        columns: dict[str, list[Any]] = {key: [] for key in chain.from_iterable(objects)}
        for key, value in chain.from_iterable(map(dict.items, objects)):
            columns[key].append(value)
        folded = columns if _is_map(objects, columns) else dict.fromkeys(filter(_is_data, columns))
        for key in columns:
            if key not in folded:
                name = key if re.fullmatch(r"[\w@$:/-]+", key) else json.dumps(key, ensure_ascii=False)
                self._members[key] = self._add(name, columns[key])
                self._members[key].key = key
        if folded:
            self._members |= dict.fromkeys(
                folded, self._add(ANY_KEY, [each for key in folded for each in columns[key]])
            )
        if items := [each for value in self.values if type(value) is list for each in value]:
            self.item = self._add(ITEM, items)
        return self

    def _add(self, name: str, values: list[Any]) -> "Field":
        child = Field(name, self, values)
        if not {dict, list}.isdisjoint(map(type, values)):
            child.grow()
        self.children.append(child)
        return child


def field_tree(value: Any) -> Field:
    return Field(ROOT, None, [value]).grow()


def _is_data(key: str) -> bool:
    """Whether a key is itself a value, such as an id or a secret, which no path may spell out."""
    return bool(re.fullmatch(_ID_LIKE, key)) or is_secret(key)


def _is_map(objects: list[dict[str, Any]], columns: dict[str, list[Any]]) -> bool:
    """Whether the keys are names of things, such as packages, and not of fields."""
    if len(columns) < _MAP_FROM or any(type(each) is not dict for column in columns.values() for each in column):
        return False
    if len(objects) > 1 and all(len(each) == len(columns) for each in objects):
        return False
    entries = [entry for column in columns.values() for entry in column if entry]
    entries_with = Counter(chain.from_iterable(entries))
    return bool(entries) and max(entries_with.values()) >= _ALIKE * len(entries)
