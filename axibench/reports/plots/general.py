"""The plot of any other Result whose first table has tokens."""

from matplotlib.axes import Axes

from axibench.model.result import Result, Row
from axibench.reports.plots.style import BLUE, RED, Bar, bars, short


def _counted(result: Result) -> list[Row]:
    return sorted(
        (row for row in next(iter(result.tables.values())).rows if row.get("tokens")), key=lambda row: -row["tokens"]
    )


def available(result: Result) -> list[str]:
    return ["tokens"] * bool(_counted(result))


def tokens(axes: Axes, result: Result) -> tuple[str, float]:
    rows = _counted(result)[:20]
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
    unit = "tokens" + f"; the {len(rows)} largest of {len(_counted(result)):,}" * (len(rows) < len(_counted(result)))
    return f"{short(rows[0][name])} costs the most", bars(axes, marks, unit)
