"""What every command returns: named tidy tables of typed rows, how to show them briefly, and what to do next."""

from collections.abc import Iterable, Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple, TypeVar

from axibench.model.columns import ColumnType, column_type

Row = dict[str, Any]
Record = TypeVar("Record", bound=NamedTuple)


class Table(NamedTuple):
    columns: dict[str, ColumnType]
    rows: list[Row]


class View(NamedTuple):
    """The part of a table that is shown by default."""

    table: str
    columns: Sequence[str]
    limit: int = 30  # rows; about one screen
    bar: str = ""  # the column that a terminal draws as bars
    across: str = ""  # a column whose values become headings, over the last of `columns`
    title: str = ""
    # Whether a terminal gives each row a block of lines, for long text. If the next view has cards too, and the same
    # first column, each of its rows goes under the card that it names there.
    cards: bool = False
    tree: bool = False  # whether the table has a `depth` that indents the first column


class NextStep(NamedTuple):
    """What to do next. The CLI makes a line of it that is ready to run, as only it knows how it was called."""

    purpose: str  # such as "to see that text", or the whole advice if there is no command
    command: Sequence[str] = ()  # the words after `axibench`
    same_source: bool = False  # whether it runs on this run's source
    keep: Sequence[str] = ("select", "tokenizers", "model")  # this run's options that go with that source


class Hint(NamedTuple):
    """A next step as it is printed."""

    order: str  # with the command to run, which must stay on one line to be copied; empty if there is none
    purpose: str

    def __str__(self) -> str:
        return f"{self.order} {self.purpose}".lstrip()


class Result(NamedTuple):
    kind: str
    provenance: dict[str, Any]
    tables: dict[str, Table]
    about: Mapping[str, Any]  # the opening lines: what was measured, and with what
    views: Sequence[View]
    findings: Mapping[str, Any]  # the closing lines: what follows from the figures
    failed: bool = False  # whether a budget was broken or a principle was not kept
    next_steps: Sequence[NextStep] = ()
    decisions: Mapping[str, Any] = {}  # what the analysis chose, as data, where no table holds it


def table_of(row_type: type[Record], rows: Iterable[Record], without: Iterable[str] = ()) -> Table:
    """A table whose columns are the row type's fields, less those that this result has no use for."""
    left_out = set(without)
    columns = {name: column_type(kind) for name, kind in row_type.__annotations__.items() if name not in left_out}
    return Table(columns, [{name: _cell(getattr(row, name)) for name in columns} for row in rows])


def _cell(value: Any) -> Any:
    return value.value if isinstance(value, Enum) else value
