"""The plots of a session."""

from matplotlib.axes import Axes

from axibench.formats import AS_GIVEN
from axibench.model.columns import ColumnType
from axibench.model.findings.session import PolicyKind
from axibench.model.result import Result
from axibench.reports.cells import shown
from axibench.reports.kinds.session.closing import BEST_LOSSLESS
from axibench.reports.plots.spend import bill, conditions, dated_spend, days, priced_conditions, rows_of, window
from axibench.reports.plots.style import Bar, bars, lines, short

__all__ = ["available", "bill", "commands", "conditions", "context", "days", "window"]

_MOST_BARS = 15
_MOST_LINES = 8  # that can be told apart; of more policies, only the main ones are drawn
_MAIN_POLICIES = ("toon", "json", "json-pretty", "csv", "hybrid", "fields", "truncate", "cap", "through")


def available(result: Result) -> list[str]:
    has_calls = bool(result.tables["commands"].rows)
    can_draw = {
        "conditions": bool(priced_conditions(result)),
        "bill": any(row["usd"] for row in rows_of(result, "bill")),
        "window": any(row["tokens"] for row in rows_of(result, "context")),
        "days": bool(dated_spend(result)),
        "context": has_calls,
        "commands": has_calls,
    }
    names = [name for name, can in can_draw.items() if can]
    if has_calls and "hint_simulation" in result.tables:  # the generated trace is there to compare formats
        names.sort(key=lambda name: name != "context")
    return names


def context(axes: Axes, result: Result) -> tuple[str, float]:
    savings = result.tables["savings"].rows
    tokens = {row["policy"]: row["tokens"] for row in savings}
    series = {}
    for policy in tokens:
        if _is_drawn(policy, tokens):
            points = [row for row in result.tables["timeline"].rows if row["policy"] == policy]
            series[policy] = ([0, *(row["call"] for row in points)], [0, *(row["tokens"] for row in points)])
    axes.set(xlabel="tool calls; dashed policies may lose something", ylabel="tokens of tool output so far")
    height = lines(axes, series, [row["policy"] for row in savings if row["kind"] != PolicyKind.LOSSLESS])
    if BEST_LOSSLESS in result.findings:
        return f"Best lossless format: {result.findings[BEST_LOSSLESS]}", height
    return f"No lossless format saves much of the {tokens[AS_GIVEN]:,} tokens of tool output", height


def _is_drawn(policy: str, tokens: dict[str, int]) -> bool:
    if policy == AS_GIVEN:
        return True
    has_room = policy in _MAIN_POLICIES or len(tokens) <= _MOST_LINES
    return has_room and tokens[policy] != tokens[AS_GIVEN]


def commands(axes: Axes, result: Result) -> tuple[str, float]:
    rows = result.tables["commands"].rows[:_MOST_BARS]
    if all(row["usd"] is not None for row in rows):
        measure, kind, unit = "usd", ColumnType.USD, "dollars, with later re-reads"
    else:
        measure, kind, unit = "tokens", ColumnType.INT, "tokens"
    rows = sorted(rows, key=lambda row: -row[measure])
    marks = [Bar(row["command"], row[measure], f"{shown(row[measure], kind)}  ×{row['calls']:,}") for row in rows]
    return f"The output of {short(rows[0]['command'])} cost the most", bars(axes, marks, unit)
