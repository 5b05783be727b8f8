"""What every analysis returns: named tidy tables of typed rows, and how to show them briefly."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

Row = dict[str, Any]

# A column's type. `share` and `change` are percentages; `change` and `delta` are shown with their sign.
COLUMN_TYPES = ("text", "int", "delta", "float", "usd", "share", "change", "bool")


class Table(NamedTuple):
    columns: dict[str, str]  # name -> type
    rows: list[Row]


class View(NamedTuple):
    """The part of a table that is shown by default."""

    table: str
    columns: Sequence[str]
    limit: int = 30
    bar: str = ""  # the column that a terminal draws as bars
    across: str = ""  # a column whose values become headings, over the last of `columns`
    title: str = ""
    cards: bool = False  # whether a terminal gives each row a block of lines, for long text
    tree: bool = False  # whether the table has a `depth` that indents the first column


class Result(NamedTuple):
    kind: str
    provenance: dict[str, Any]
    tables: dict[str, Table]
    about: Mapping[str, Any]  # the opening lines: what was measured, and with what
    views: Sequence[View]
    findings: Mapping[str, Any]  # the closing lines: what follows from the figures

    @property
    def failed(self) -> bool:
        """Whether a budget was broken or a principle was not kept."""
        return self.kind in ("audit", "check") and any(
            row.get("status") == "fail" for table in self.tables.values() for row in table.rows
        )


def table(columns: str, rows: Iterable[Sequence[Any]]) -> Table:
    """A table from tuples, with columns written as `"name tokens:int share:share"`. The default type is text."""
    types = {name: kind or "text" for name, _, kind in (column.partition(":") for column in columns.split())}
    return Table(types, [dict(zip(types, row, strict=True)) for row in rows])


def share(part: float | None, whole: float | None) -> float | None:
    return round(100 * part / whole, 2) if part is not None and whole else None


def change(new: float | None, old: float | None) -> float | None:
    return None if new is None or old is None else share(new - old, old)


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")
