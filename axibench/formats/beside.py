"""The lines of a text that are not rows, kept in its value beside the rows."""

from enum import StrEnum
from typing import Any

from axibench.model.fields import Field

ROWS = "rows"


class Place(StrEnum):
    """Where a line that is no row stands. It is kept under this key."""

    ABOVE = "above"
    BETWEEN = "between"
    BELOW = "below"


def place_of(rows_above: int, rows: int) -> Place:
    if rows_above == 0:
        return Place.ABOVE
    return Place.BELOW if rows_above == rows else Place.BETWEEN


class Beside:
    """Gathers such lines while the rows are read."""

    def __init__(self) -> None:
        self._lines: dict[int, list[str]] = {}  # by the number of rows above them

    def add(self, line: str, rows_above: int) -> None:
        self._lines.setdefault(rows_above, []).append(line.strip())

    def around(self, rows: list[dict[str, Any]]) -> Any:
        placed: dict[Place, list[str]] = {}
        for rows_above, lines in self._lines.items():
            placed.setdefault(place_of(rows_above, len(rows)), []).extend(lines)
        return with_rows(rows, placed)


def with_rows(rows: list[dict[str, Any]], placed: dict[Place, list[str]]) -> Any:
    """The value of a text: the rows themselves if it held nothing else."""
    if not placed:
        return rows
    members: dict[str, Any] = {place.value: "\n".join(lines) for place, lines in placed.items()} | {ROWS: rows}
    order = (Place.ABOVE.value, ROWS, Place.BETWEEN.value, Place.BELOW.value)
    return {key: members[key] for key in order if key in members}


def rows_field(root: Field) -> Field:
    """The field that each row stands for."""
    return root.item or root.member(ROWS).element()


def field_beside(root: Field, rows_above: int, rows: int) -> Field:
    return root.member(place_of(rows_above, rows).value)
