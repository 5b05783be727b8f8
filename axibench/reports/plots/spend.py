"""The plots of where a session's money went: by part, by request, by day and by condition."""

from datetime import date

from matplotlib.axes import Axes

from axibench.model.findings.bill import Part
from axibench.model.findings.session import Measure
from axibench.model.result import Result, Row
from axibench.reports.cells import decimals_for, money
from axibench.reports.kinds.session.result import CLEARLY_DIFFERENT
from axibench.reports.plots.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, Bar, bars, numbers, short

# In the order in which the parts are stacked.
_COLOURS: dict[str, str] = {
    Part.START_UP: "#332288",
    Part.SUMMARIES: SKY,
    Part.PROMPTS: GREEN,
    Part.INJECTED: PURPLE,
    Part.MODEL_OUTPUT: ORANGE,
    Part.TOOL_OUTPUT: BLUE,
    Part.CACHE_MISSES: RED,
    Part.FEES: "#999933",
    Part.UNEXPLAINED: "#BBBBBB",
}
_MOST_DATES = 7  # whose labels fit side by side
_LEAST_DAYS = 7  # across the plot, so that one day's bar does not fill it
_MARK_HEIGHT = 1.04  # of the largest context, so that the marks of misses stand clear of the areas


def rows_of(result: Result, table: str) -> list[Row]:
    """No rows if the result lacks the table, as one saved by an earlier release may."""
    return result.tables[table].rows if table in result.tables else []


def bill(axes: Axes, result: Result) -> tuple[str, float]:
    rows = sorted((row for row in result.tables["bill"].rows if row["usd"]), key=lambda row: -row["usd"])
    decimals = decimals_for(row["usd"] for row in rows)
    marks = []
    for row in rows:
        note = f"{money(row['usd'], decimals)}  {row['share']:.1f}%"
        marks.append(Bar(row["part"], row["usd"], note, _COLOURS.get(row["part"], GREY)))
    total = money(sum(row["usd"] for row in rows))
    finding = f"The largest part of {total} is {rows[0]['part']}, at {rows[0]['share']:.0f}%"
    return finding, bars(axes, marks, "dollars, with later re-reads")


def window(axes: Axes, result: Result) -> tuple[str, float]:
    rows = result.tables["context"].rows
    requests = sorted({row["request"] for row in rows})
    tokens = {(row["part"], row["request"]): row["tokens"] for row in rows if row["tokens"]}
    parts = [part for part in _COLOURS if any((part, request) in tokens for request in requests)]
    # Each request is a step, from half a place before its number.
    edges = [*(request - 0.5 for request in requests), requests[-1] + 0.5]
    areas = [[tokens.get((part, request), 0) for request in (*requests, requests[-1])] for part in parts]
    axes.stackplot(edges, areas, labels=parts, colors=[_COLOURS[part] for part in parts], step="post", linewidth=0)

    peak = max(map(sum, zip(*areas, strict=True)))
    if compactions := sorted({row["request"] - 0.5 for row in rows if row["compacted"]}):
        axes.vlines(compactions, 0, peak * _MARK_HEIGHT, "black", "dashed", label="compaction", linewidth=1)
    if misses := sorted({row["request"] for row in rows if row["missed"]}):
        heights = [peak * _MARK_HEIGHT] * len(misses)
        axes.plot(misses, heights, "v", color=_COLOURS[Part.CACHE_MISSES], label="cache miss", clip_on=False)

    handles, labels = axes.get_legend_handles_labels()
    axes.legend(handles[::-1], labels[::-1], loc="upper left", bbox_to_anchor=(1, 1), frameon=False)  # as stacked
    axes.set(xlabel="request", ylabel="tokens in the context", xlim=(edges[0], edges[-1]))
    numbers(axes.xaxis, whole=True)
    numbers(axes.yaxis, whole=True)
    session = short(rows[0]["session"], width=40)
    return f"The context reached about {peak:,} tokens in session {session}", 4.8


def dated_spend(result: Result) -> list[Row]:
    return [row for row in rows_of(result, "days") if row["day"] and row["usd"]]


def days(axes: Axes, result: Result) -> tuple[str, float]:
    rows = dated_spend(result)
    places = [date.fromisoformat(row["day"]).toordinal() for row in rows]
    # The outline keeps a day visible among a year of them.
    axes.bar(places, [row["usd"] for row in rows], 0.8, color=BLUE, edgecolor=BLUE, linewidth=0.8)
    first, last = places[0], places[-1]
    span = last - first
    labelled = range(first, last + 1, span // _MOST_DATES + 1)
    axes.set_xticks(labelled, [date.fromordinal(place).isoformat() for place in labelled])
    if span < _LEAST_DAYS:
        margin = (_LEAST_DAYS - span) / 2
        axes.set_xlim(first - margin, last + margin)
    axes.set(xlabel="day (UTC)", ylabel="dollars")
    numbers(axes.yaxis, whole=False)
    dearest = max(rows, key=lambda row: row["usd"])
    return f"The dearest day was {dearest['day']}, at {money(dearest['usd'])}", 4.0


def priced_conditions(result: Result) -> list[Row]:
    return [row for row in rows_of(result, "groups") if row["measure"] == Measure.USD and row["mean"] is not None]


def conditions(axes: Axes, result: Result) -> tuple[str, float]:
    rows = priced_conditions(result)
    for place, row in enumerate(rows):
        note = f"{money(row['mean'])}, n = {row['sessions']:,}"
        axes.plot(row["mean"], place, "o", color=BLUE)
        if row["low"] is not None:
            axes.plot([row["low"], row["high"]], [place, place], "|-", color=BLUE, markersize=9)
        end = row["mean"] if row["high"] is None else row["high"]
        axes.annotate(note, (end, place), (8, 0), textcoords="offset points", va="center")
    axes.set_yticks(range(len(rows)), [short(row["condition"]) for row in rows])
    axes.tick_params(axis="y", length=0)
    axes.set(xlabel="mean dollars a session, with its 95% interval", ylim=(len(rows) - 0.4, -0.6))
    axes.set_xlim(left=0)
    numbers(axes.xaxis, whole=False)
    cheapest = min(rows, key=lambda row: row["mean"])
    finding = f"{short(cheapest['condition'])} had the lowest mean cost"
    if result.decisions.get(CLEARLY_DIFFERENT) == []:
        finding += ", but none differs clearly from the first"
    return finding, 1.6 + 0.4 * len(rows)
