"""One table of a Result as CSV or as a DataFrame."""

from typing import TYPE_CHECKING, Any

from axibench.model.columns import ColumnType
from axibench.model.errors import unknown
from axibench.model.result import Result, Table
from axibench.reports.cells import printable

if TYPE_CHECKING:
    import pandas

_DTYPES = {ColumnType.TEXT: "string", ColumnType.INT: "Int64", ColumnType.DELTA: "Int64", ColumnType.BOOL: "boolean"}


def pick(result: Result, name: str | None) -> Table:
    """The table of that name, or the first."""
    name = name or next(iter(result.tables))
    if name not in result.tables:
        raise unknown("table", name, result.tables)
    return result.tables[name]


def csv_text(table: Table) -> str:
    import csv
    import io

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return str(value).lower() if isinstance(value, bool) else value
        text = printable(value)
        return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text  # or a spreadsheet would run it

    sheet = io.StringIO()
    rows = [table.columns, *([row[name] for name in table.columns] for row in table.rows)]
    csv.writer(sheet, lineterminator="\n").writerows(map(cell, row) for row in rows)
    return sheet.getvalue()


def frame(table: Table) -> "pandas.DataFrame":
    import pandas

    return pandas.DataFrame(
        {
            name: pandas.Series([row[name] for row in table.rows], dtype=_DTYPES.get(kind, "float64"))
            for name, kind in table.columns.items()
        }
    )
