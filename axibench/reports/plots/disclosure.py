"""The plots of a surface."""

from collections import defaultdict
from itertools import accumulate

from matplotlib.axes import Axes

from axibench.model.columns import share
from axibench.model.result import Result
from axibench.reports.plots.style import Bar, bars, colour_of, lines, short

_MOST = 20


def available(result: Result) -> list[str]:
    return ["strategies", "tree"]


def strategies(axes: Axes, result: Result) -> tuple[str, float]:
    rows, resources = result.tables["strategies"].rows, result.tables["totals"].rows[0]["resources"]
    usable = {row["strategy"] for row in result.tables["typical"].rows}
    series = {
        name: (
            [row["touched"] for row in rows if row["strategy"] == name],
            [row["with_trips"] for row in rows if row["strategy"] == name],
        )
        for name in sorted(usable)
    }
    axes.set(xlabel="resources touched; a ring marks break-even", ylabel="tokens, with round trips")
    height = lines(axes, series)
    points = {
        row["strategy"]: row["with_trips"]
        for row in result.tables["break_even"].rows
        if 1 <= (row["with_trips"] or 0) <= resources
    }
    for name, touched in points.items():
        axes.plot(
            touched,
            series["manifest"][1][0],
            "o",
            markersize=9,
            markerfacecolor="none",
            markeredgewidth=1.8,
            color=colour_of(name),
        )
    if "slice" in points:
        return f"Slices cost less than the manifest up to {points['slice']:g} of {resources} resources", height
    cheaper = series["slice"][1][0] < series["manifest"][1][0]
    return f"Slices {'always' if cheaper else 'never'} cost less than the manifest", height


def tree(axes: Axes, result: Result) -> tuple[str, float]:
    branches: dict[str, list[int]] = defaultdict(list)
    for row in result.tables["pages"].rows:
        branches[row["path"].partition(" ")[0] or "(root)"] += [row["tokens"]] if row["tokens"] else []
    heaviest = sorted(branches.items(), key=lambda pair: -sum(pair[1]))[:_MOST]
    height = bars(
        axes,
        [Bar(name, sum(pages), f"{sum(pages):,}" if pages else "not read") for name, pages in heaviest],
        "tokens; each segment is a page",
    )
    for place, (_, pages) in enumerate(heaviest):
        axes.vlines(list(accumulate(pages))[:-1], place - 0.35, place + 0.35, color="white", linewidth=0.7)
    total = result.tables["totals"].rows[0]["tokens"]
    return (
        f"{short(heaviest[0][0])} takes {share(sum(heaviest[0][1]), total) or 0:.0f}% of {total:,} tokens of help",
        height,
    )
