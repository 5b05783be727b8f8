"""The plots of a surface."""

from collections import defaultdict
from itertools import accumulate
from typing import NamedTuple

from matplotlib.axes import Axes

from axibench.model.columns import share
from axibench.model.fields import ROOT
from axibench.model.findings.disclosure import Strategy
from axibench.model.result import Result, Row
from axibench.reports.plots import trim
from axibench.reports.plots.style import Bar, bars, colour_of, lines, short

_MOST_BARS = 20  # more would not leave their labels legible

what_if, tools = trim.what_if, trim.tools  # a plot is looked up by name in its kind's module


class _Branch(NamedTuple):
    name: str
    pages: list[int]  # the tokens of each page that was read


def available(result: Result) -> list[str]:
    return [*trim.available(result), "strategies", "tree"]


def strategies(axes: Axes, result: Result) -> tuple[str, float]:
    resources = result.tables["totals"].rows[0]["resources"]
    touched: dict[str, list[float]] = defaultdict(list)
    tokens: dict[str, list[float]] = defaultdict(list)
    for row in result.tables["strategies"].rows:
        touched[row["strategy"]].append(row["touched"])
        tokens[row["strategy"]].append(row["with_trips"])
    usable = sorted(row["strategy"] for row in result.tables["typical"].rows)
    axes.set(xlabel="resources touched; a ring marks break-even", ylabel="tokens, with round trips")
    height = lines(axes, {name: (touched[name], tokens[name]) for name in usable})

    manifest = tokens[Strategy.MANIFEST][0]
    break_even = {row["strategy"]: row["with_trips"] for row in result.tables["break_even"].rows}
    in_view = {name: point for name, point in break_even.items() if point is not None and 1 <= point <= resources}
    for name, point in in_view.items():
        axes.plot(
            point, manifest, "o", markersize=9, markerfacecolor="none", markeredgewidth=1.8, color=colour_of(name)
        )

    slices = break_even[Strategy.SLICE]
    if Strategy.SLICE in in_view:
        return f"Slices cost less than the manifest up to {slices:g} of {resources} resources", height
    when = "always" if slices is None or slices > resources else "never"
    return f"Slices {when} cost less than the manifest", height


def tree(axes: Axes, result: Result) -> tuple[str, float]:
    branches = _largest_first(result.tables["pages"].rows)[:_MOST_BARS]
    marks = [Bar(each.name, sum(each.pages), f"{sum(each.pages):,}" if each.pages else "not read") for each in branches]
    height = bars(axes, marks, "tokens; each segment is a page")
    for place, branch in enumerate(branches):
        axes.vlines(list(accumulate(branch.pages))[:-1], place - 0.35, place + 0.35, color="white", linewidth=0.7)
    total = result.tables["totals"].rows[0]["tokens"]
    largest = branches[0]
    return (
        f"{short(largest.name)} takes {share(sum(largest.pages), total) or 0:.0f}% of {total:,} tokens of help",
        height,
    )


def _largest_first(pages: list[Row]) -> list[_Branch]:
    """Each top-level command, with the pages under it."""
    branches: dict[str, _Branch] = {}
    for page in pages:
        name = page["path"].partition(" ")[0] or ROOT
        branch = branches.setdefault(name, _Branch(name, []))
        if page["tokens"]:
            branch.pages.append(page["tokens"])
    return sorted(branches.values(), key=lambda branch: -sum(branch.pages))
