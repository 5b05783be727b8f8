"""The plots of a quiz: accuracy against tokens, and each format's paired difference."""

from matplotlib.axes import Axes

from axibench.model.result import Result, Row
from axibench.reports.plots.style import GREY, colour_of, numbers, short

_HEIGHT = 4.8  # inches
_LABEL_GAP = 0.055  # of the axes' height: one line of text


def available(result: Result) -> list[str]:
    names = []
    if "accuracy" in result.tables and _scored(result):
        names.append("accuracy")
    if "differences" in result.tables and _bounded(result):
        names.append("differences")
    return names


def accuracy(axes: Axes, result: Result) -> tuple[str, float]:
    rows = sorted(_scored(result), key=lambda row: (row["accuracy"], row["tokens"]))
    place = 0.0
    for rank, row in enumerate(rows):
        colour, point = colour_of(row["format"]), (row["tokens"], row["accuracy"])
        axes.vlines(row["tokens"], row["low"], row["high"], color=colour, linewidth=1.2)
        axes.plot(*point, "o", color=colour)
        # Formats often score alike, so their names stand in the margin, moved apart.
        place = min(max(row["accuracy"] / 100, place + _LABEL_GAP), 1 - _LABEL_GAP * (len(rows) - 1 - rank))
        leader = {"arrowstyle": "-", "color": colour, "linewidth": 0.5, "linestyle": ":", "relpos": (0, 0.5)}
        name = f"{short(row['format'])}  {row['correct']:,}/{row['asked']:,}"
        axes.annotate(name, point, (1.03, place), textcoords="axes fraction", va="center", arrowprops=leader)
    axes.set(xlim=(0, 1.08 * max(row["tokens"] for row in rows)), ylim=(-2, 102))
    axes.set(xlabel="tokens of the payload", ylabel="right answers, % (with 95% interval)")
    numbers(axes.xaxis, whole=True)
    return f"Accuracy against tokens, for {short(result.about['model'])}", _HEIGHT


def differences(axes: Axes, result: Result) -> tuple[str, float]:
    rows = _bounded(result)
    axes.axvline(0, color=GREY, linewidth=0.8)
    for place, row in enumerate(rows):
        colour = colour_of(row["condition"])
        axes.hlines(place, row["low"], row["high"], color=colour)
        axes.plot(row["difference"], place, "o", color=colour)
    axes.set_yticks(range(len(rows)), [short(row["condition"]) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    axes.set_xlabel("points of accuracy, paired by question (with 95% interval)")
    title = f"Each format minus {short(result.about['baseline'])}, for {short(result.about['model'])}"
    return title, 1.6 + 0.35 * len(rows)


def _scored(result: Result) -> list[Row]:
    return [row for row in result.tables["accuracy"].rows if row["asked"]]


def _bounded(result: Result) -> list[Row]:
    return [row for row in result.tables["differences"].rows if row["low"] is not None]
