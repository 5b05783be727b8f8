"""The plots of two surfaces side by side."""

from collections.abc import Callable

from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from axibench.model.findings.sides import UP_FRONT
from axibench.model.result import Result
from axibench.model.text import plural
from axibench.reports.cells import decimals_for, money
from axibench.reports.plots.style import BLUE, ORANGE, Bar, bars, short

_ROOM_FOR_NOTES = 1.15  # times the longest bar
_LEGEND_INCHES = 0.6


def available(result: Result) -> list[str]:
    is_priced = all(row["usd"] is not None for row in result.tables["side_by_side"].rows)
    return ["tokens", "dollars"] if is_priced else ["tokens"]


def tokens(axes: Axes, result: Result) -> tuple[str, float]:
    height = _pairs(axes, result, "with_trips", "tokens, with round trips", "{:,}".format)
    return _title(result, "with_trips", "tokens"), height


def dollars(axes: Axes, result: Result) -> tuple[str, float]:
    decimals = decimals_for(row["usd"] for row in result.tables["side_by_side"].rows)
    height = _pairs(axes, result, "usd", "dollars, with round trips", lambda usd: money(usd, decimals))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda usd, _: f"${usd:g}"))
    return _title(result, "usd", "dollars"), height


def _pairs(axes: Axes, result: Result, column: str, unit: str, note: Callable[[float], str]) -> float:
    """Two bars for each task, with a gap between tasks."""
    first, second = (row["surface"] for row in result.tables["sides"].rows)
    colours = {first: BLUE, second: ORANGE}
    marks: list[Bar] = []
    middles: dict[str, float] = {}
    for row in result.tables["side_by_side"].rows:
        if row["surface"] == first:
            if marks:
                marks.append(Bar("", 0, ""))
            middles[_task(row["touched"])] = len(marks) + 0.5
        text = note(row[column])
        if row["reached"] < row["touched"]:
            text += f" (has {row['reached']})"
        marks.append(Bar("", row[column], text, colours[row["surface"]]))
    height = bars(axes, marks, unit)
    axes.set_yticks(list(middles.values()), list(middles))
    axes.set_xlim(0, max(mark.size for mark in marks) * _ROOM_FOR_NOTES or 1)
    keys = [Patch(color=colour) for colour in colours.values()]
    names = [short(name) for name in colours]
    axes.legend(keys, names, loc="upper center", bbox_to_anchor=(0.5, -0.14), ncols=2, frameon=False)
    return height + _LEGEND_INCHES


def _task(touched: int) -> str:
    return "up front" if touched == UP_FRONT else plural(touched, "resource")


def _title(result: Result, column: str, unit: str) -> str:
    """States the two ends of the plot, and leaves the verdict to the report."""
    rows = result.tables["side_by_side"].rows
    first, second = (short(row["surface"]) for row in result.tables["sides"].rows)
    ends = [(rows[0], rows[1]), (rows[-2], rows[-1])]
    if not all(other[column] for _, other in ends):
        return f"{first} against {second}, in {unit}"
    up_front, widest = (one[column] / other[column] for one, other in ends)
    task = _task(rows[-1]["touched"])
    return f"{first} takes {up_front:.0%} of the {unit} of {second} up front, and {widest:.0%} at {task}"
