"""The plots of an MCP server's definitions."""

from matplotlib.axes import Axes
from matplotlib.patches import Patch

from axibench.model.columns import share
from axibench.model.findings.trim import Trim
from axibench.model.result import Result
from axibench.reports.plots.style import BLUE, GREEN, GREY, ORANGE, Bar, bars, short

_MOST_BARS = 20  # more would not leave their labels legible
_PART_COLOURS = {"name": GREY, "description": BLUE, "schema": ORANGE}
_CHANGE_COLOURS = {Trim.TOGETHER: GREEN, Trim.DEFERRED: ORANGE}


def available(result: Result) -> list[str]:
    return [name for name in ("what_if", "tools") if name in result.tables and result.tables[name].rows]


def what_if(axes: Axes, result: Result) -> tuple[str, float]:
    rows = result.tables["what_if"].rows
    today = rows[0]["tokens"] + rows[0]["saved"]
    marks = [Bar("today", today, f"{today:,}", GREY)]
    for row in rows:
        note = f"{row['tokens']:,} (−{row['share']:.0f}%)"
        if row["change"] == Trim.DEFERRED:
            note += ", then a round trip and definitions for each search"
        marks.append(Bar(row["change"], row["tokens"], note, _CHANGE_COLOURS.get(row["change"], BLUE)))
    height = bars(axes, marks, "tokens paid up front")
    edits = [row["share"] for row in rows if row["change"] != Trim.DEFERRED]
    if not edits:
        return f"Only deferred loading lowers the {today:,} tokens paid up front", height
    return f"Edits save up to {max(edits):.0f}% of the {today:,} tokens paid up front", height


def tools(axes: Axes, result: Result) -> tuple[str, float]:
    every = result.tables["tools"].rows
    rows = every[:_MOST_BARS]
    height = bars(axes, [Bar(row["tool"], row["tokens"], f"{row['tokens']:,}") for row in rows], "tokens")
    for place, row in enumerate(rows):
        start = 0
        for part, colour in _PART_COLOURS.items():
            axes.barh(place, row[part], 0.7, start, color=colour, linewidth=0)
            start += row[part]
    key = [Patch(color=colour, label=part) for part, colour in _PART_COLOURS.items()]
    axes.legend(handles=key, loc="upper left", bbox_to_anchor=(1, 0.8), frameon=False)
    total, largest = sum(row["tokens"] for row in every), rows[0]
    percent = share(largest["tokens"], total) or 0
    return f"{short(largest['tool'])} takes {percent:.0f}% of {total:,} tokens of definitions", height
