"""The plot of any other Result whose first table has tokens."""

from matplotlib.axes import Axes

from axibench.model.result import Result, Row
from axibench.reports.plots.style import BLUE, RED, Bar, bars, short

_MOST_BARS = 20  # more would not leave their labels legible


def _counted(result: Result) -> list[Row]:
    return sorted(
        (row for row in next(iter(result.tables.values())).rows if row.get("tokens")), key=lambda row: -row["tokens"]
    )


def available(result: Result) -> list[str]:
    return ["tokens"] if _counted(result) else []


def tokens(axes: Axes, result: Result) -> tuple[str, float]:
    counted = _counted(result)
    rows = counted[:_MOST_BARS]
    name = next(column for column, value in rows[0].items() if type(value) is str)
    marks = [
        Bar(
            row[name],
            row["tokens"],
            f"{row['tokens']:,}  {row.get('status') or row.get('tokenizer', '')}",
            RED if row.get("status") == "fail" else BLUE,
        )
        for row in rows
    ]
    unit = "tokens"
    if len(rows) < len(counted):
        unit += f"; the {len(rows)} largest of {len(counted):,}"
    return f"{short(rows[0][name])} costs the most", bars(axes, marks, unit)
