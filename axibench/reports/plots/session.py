"""The plots of a session."""

from matplotlib.axes import Axes

from axibench.model.columns import ColumnType
from axibench.model.result import Result
from axibench.reports.cells import shown
from axibench.reports.plots.style import Bar, bars, lines, short

_MOST = 15
_MAIN = ("as-given", "toon", "json", "json-pretty", "csv", "hybrid", "fields", "truncate")


def available(result: Result) -> list[str]:
    return ["context", "commands"] * bool(result.tables["commands"].rows)


def context(axes: Axes, result: Result) -> tuple[str, float]:
    savings, points = result.tables["savings"].rows, result.tables["timeline"].rows
    tokens = {row["policy"]: row["tokens"] for row in savings}
    names = [
        name
        for name in tokens
        if name == "as-given" or ((name in _MAIN or len(tokens) <= 8) and tokens[name] != tokens["as-given"])
    ]
    series = {
        name: (
            [0, *(row["call"] for row in points if row["policy"] == name)],
            [0, *(row["tokens"] for row in points if row["policy"] == name)],
        )
        for name in names
    }
    axes.set(xlabel="tool calls; dashed policies may lose something", ylabel="tokens of tool output so far")
    best = next(row for row in savings if row["kind"] == "lossless")
    saved = tokens["as-given"] - best["tokens"]
    finding = f"{best['policy']} would save {saved:,} of" if saved else "No lossless format would save any of"
    height = lines(axes, series, [row["policy"] for row in savings if row["kind"] != "lossless"])
    return f"{finding} {tokens['as-given']:,} tokens of tool output", height


def commands(axes: Axes, result: Result) -> tuple[str, float]:
    rows = result.tables["commands"].rows[:_MOST]
    measure, kind = (
        ("usd", ColumnType.USD) if all(row["usd"] is not None for row in rows) else ("tokens", ColumnType.INT)
    )
    rows = sorted(rows, key=lambda row: -row[measure])
    marks = [Bar(row["command"], row[measure], f"{shown(row[measure], kind)}  ×{row['calls']:,}") for row in rows]
    unit = "dollars, with later re-reads" if measure == "usd" else "tokens"
    return f"The output of {short(rows[0]['command'])} cost the most", bars(axes, marks, unit)
