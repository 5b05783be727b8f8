"""The lists and maps of a payload as tables, with the words that name their rows and fields."""

import json
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

from axibench.model.questions import Cells, Path

_LONGEST_TEXT = 120  # characters; a longer answer tests copying, and may not fit in a reply
_LARGEST, _SMALLEST = 1e30, 1e-12  # numbers outside these are not written out by anyone
_SAMPLED_ROWS = 200  # in which fields are looked for
_MOST_FIELDS = 60  # of a table; each costs a pass over its rows
_ID_NAMES = ("id", "number", "key", "name")  # preferred, in this order, among fields that tell rows apart


def is_askable(value: Any) -> bool:
    """Null and empty text are not: several formats write them, and a missing field, alike."""
    if isinstance(value, str):
        return 0 < len(value) <= _LONGEST_TEXT and value.isprintable() and value == value.strip()
    return isinstance(value, int | float) and (value == 0 or _SMALLEST < abs(value) < _LARGEST)


def literal(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str | bool) else str(value)


def dotted(path: Path) -> str:
    return "`" + ".".join(map(str, path)) + "`"


def spelling(value: Any) -> str:
    """Equal for values that a reader could take for each other, such as 1, 1.0 and "1"."""
    return str(value).casefold().removesuffix(".0")


def leaves(value: Any, at: Path = ()) -> Iterator[tuple[Path, Any]]:
    """Everything but objects, through any depth of objects."""
    if type(value) is dict:
        for key, item in value.items():
            yield from leaves(item, (*at, key))
    else:
        yield at, value


class Column:
    def __init__(self, field: Path, rows: list[Any]) -> None:
        self.field = field
        self.name = dotted(field) if field else "value"
        for key in field:
            rows = [row.get(key) if type(row) is dict else None for row in rows]
        self.values = rows

    @cached_property
    def groups(self) -> list[list[int]]:
        """The rows that share each value. Values that differ only in case or type are left out."""
        values = self.values
        by_spelling: dict[str, list[int]] = {}
        for row, value in enumerate(values):
            if isinstance(value, str | int | float):
                by_spelling.setdefault(spelling(value), []).append(row)
        return [
            rows
            for rows in by_spelling.values()
            if is_askable(values[rows[0]]) and (len(rows) == 1 or len({values[row] for row in rows}) == 1)
        ]

    @cached_property
    def ranked(self) -> list[int]:
        """The rows that have a number, smallest first. Empty unless all that the field holds is numbers."""
        values = self.values
        rows = [row for row, value in enumerate(values) if value is not None]
        for row in rows:
            if isinstance(values[row], str | bool) or not is_askable(values[row]):
                return []
        return sorted(rows, key=values.__getitem__)


class Table:
    """A row is named by its key in a map, else by a field that tells rows apart, else by its position."""

    def __init__(self, at: Path, entries: Any, name: str, named_by: tuple[Cells, ...] = ()) -> None:
        self.at = at
        self.name = name
        self.named_by = named_by  # what a reader must see to find this table
        self.is_map = type(entries) is dict
        self.keys: Sequence[Any] = list(entries) if self.is_map else range(len(entries))
        self.rows: list[Any] = list(entries.values()) if self.is_map else entries

    @cached_property
    def columns(self) -> list[Column]:
        sample = self.rows[:: len(self.rows) // _SAMPLED_ROWS + 1]
        fields = dict.fromkeys(field for row in sample for field, value in leaves(row) if is_askable(value))
        by_name: dict[str, list[Path]] = {}
        for field in sorted(fields, key=len):
            by_name.setdefault(dotted(field), []).append(field)
        unambiguous = (alike[0] for alike in by_name.values() if len(alike) == 1)
        return [Column(field, self.rows) for field in islice(unambiguous, _MOST_FIELDS)]

    @cached_property
    def id_column(self) -> Column | None:
        if self.is_map or len(self.rows) == 1:
            return None
        for column in sorted(self.columns, key=_id_rank):
            may_be_id = _id_rank(column) < len(_ID_NAMES) or isinstance(column.values[0], str)
            if column.field and may_be_id and len(column.groups) == len(self.rows):
                return column
        return None

    @property
    def facts(self) -> list[Column]:
        """The columns that say something about a row, as opposed to naming it."""
        return [column for column in self.columns if column is not self.id_column]

    @property
    def id_name(self) -> str:
        if self.id_column:
            return self.id_column.name
        return "key" if self.is_map else "position (the first is 1)"

    def id_of(self, row: int) -> Any:
        if self.id_column:
            return self.id_column.values[row]
        return self.keys[row] if self.is_map else row + 1

    def row_name(self, row: int) -> str:
        return f"the row of {self.name} whose {self.id_name} is {literal(self.id_of(row))}"

    def cells(self, rows: Sequence[int], *columns: Column | None) -> tuple[Cells, ...]:
        keys = [self.keys[row] for row in rows] if self.is_map else rows
        return (*self.named_by, *(Cells(self.at, keys, column.field) for column in columns if column))


def _id_rank(column: Column) -> int:
    name = column.name.strip("`").lower()
    return _ID_NAMES.index(name) if name in _ID_NAMES else len(_ID_NAMES)
