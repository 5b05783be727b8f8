"""A payload as rows and columns, for CSV and Markdown. Work goes a column at a time, which keeps loops in C."""

from collections.abc import Callable
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

from axibench.formats.base import Appetite, Document, Losses, Room
from axibench.formats.compact import compact
from axibench.model.errors import Unsupported
from axibench.model.losses import Loss
from axibench.model.shape import is_rows, wrapper_key


class Absent:
    """The cell of a row that lacks this field."""


ABSENT = Absent()
_COLUMN_BYTES = 400  # its name and its list, in the sheet and in each copy; about 300 was measured
_CELL_BYTES = 32  # even if empty: a pointer in the sheet, and in each copy that is spelled or read back
_FEW_CELLS = 100_000  # quick to write, however many are empty
_CELLS_FOR_EACH_VALUE = 20  # past this, the table grows as the square of the payload
APPETITE = Appetite(node_bytes=70)  # each cell is spelled before the rows are joined


class Sheet(NamedTuple):
    names: list[str]
    columns: list[list[Any]]
    rest: dict[str, Any]  # what stood beside the rows, to be written above them
    losses: Losses  # of structure, whatever the cells are written in


def sheet_of(document: Document) -> Sheet:
    """Raises Unsupported for a value that has no rows."""
    return document.once(_lay_out)


def _lay_out(document: Document) -> Sheet:
    value, found = document.value, document.collection
    losses: list[str] = []
    rest: dict[str, Any] = {}
    if found:
        rows, rest = found.rows, found.rest
        if found.at:
            losses.append(Loss.WRAPPER_KEY)
        if rest:
            losses.append(Loss.NESTING)
    elif type(value) is dict:
        wrapper = wrapper_key(value) if len(value) == 1 and "error" not in value else None
        rows = [value[wrapper] if wrapper else value]
        if wrapper:
            losses.append(Loss.WRAPPER_KEY)
        losses.append(Loss.NESTING)  # one object reads as a list of one
    else:
        raise Unsupported("a single value has no rows")
    if not rows:
        raise Unsupported("an empty list would print nothing")
    if not is_rows(rows):
        if not {dict, list}.isdisjoint(map(type, rows)):
            raise Unsupported("its rows are not all objects")
        return Sheet([found.at[-1] if found and found.at else "value"], [rows], rest, (Loss.NESTING,))
    if document.room and len(rows[0]) * _COLUMN_BYTES > document.room.free:
        raise Unsupported(f"its {len(rows[0]):,} columns would take more memory than the limit leaves")
    columns = uniform_columns(rows)
    if columns is None:
        columns = _ragged_columns(rows, document.room)
        losses.append(Loss.ABSENT_FIELDS)
    if not columns:
        raise Unsupported("its rows have no fields")
    if any(not {dict, list}.isdisjoint(map(type, column)) for column in columns.values()):
        if len(rows) > 1:  # in a lone object, a nested key may be data
            columns = _flattened(columns)
        losses.append(Loss.NESTING)
    return Sheet(list(columns), list(columns.values()), rest, tuple(dict.fromkeys(losses)))


def uniform_columns(rows: list[Any]) -> dict[str, list[Any]] | None:
    """The columns, if every row is an object with the same keys."""
    if not is_rows(rows) or len(set(map(len, rows))) != 1:
        return None
    try:
        return {name: list(map(itemgetter(name), rows)) for name in rows[0]}
    except KeyError:
        return None


def _ragged_columns(rows: list[Any], room: Room | None) -> dict[str, list[Any]]:
    names = dict.fromkeys(chain.from_iterable(rows))
    if len(names) * len(rows) > max(_FEW_CELLS, _CELLS_FOR_EACH_VALUE * sum(map(len, rows))):
        raise Unsupported("its rows share so few fields that over 95% of the cells would be empty")
    if room and len(names) * len(rows) * _CELL_BYTES > room.free:
        raise Unsupported(f"its {len(names) * len(rows):,} cells would take more memory than the limit leaves")
    return {name: [row.get(name, ABSENT) for row in rows] for name in names}


def _flattened(columns: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """Objects of one shape become dotted columns. Other nested cells stay whole, to be written as JSON."""
    flat: dict[str, list[Any]] = {}
    for name, column in columns.items():
        inner = {f"{name}.{key}": cells for key, cells in _flattened(uniform_columns(column) or {}).items()}
        clashes = any(key in columns or key in flat for key in inner)
        flat.update(inner if inner and not clashes else {name: column})
    return flat


def cell(value: Any, string: Callable[[str], str] = str, null: str = "") -> str:
    kind = type(value)
    if kind is str:
        return string(value)
    if kind is bool:
        return "true" if value else "false"
    if kind is dict or kind is list:
        return string(compact(value) if value else str(value))  # the encoder is slow to start
    if value is None:
        return null
    return "" if value is ABSENT else str(value)


def spell(column: list[Any], string: Callable[[str], str] = str, null: str = "") -> list[str]:
    """Each cell as text. `string` quotes or escapes."""
    kinds = set(map(type, column))
    if kinds == {str}:
        return column if string is str else list(map(string, column))
    return list(map(str, column)) if kinds <= {int, float} else [cell(value, string, null) for value in column]
