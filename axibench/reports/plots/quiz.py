"""The plots of a quiz: accuracy against tokens, and each format's paired difference."""

from matplotlib.axes import Axes

from axibench.model.result import Result, Row
from axibench.reports.plots.scores import Score, against_cost, gaps
from axibench.reports.plots.style import colour_of, numbers, short


def available(result: Result) -> list[str]:
    names = []
    if "accuracy" in result.tables and _scored(result):
        names.append("accuracy")
    if "differences" in result.tables and _bounded(result):
        names.append("differences")
    return names


def accuracy(axes: Axes, result: Result) -> tuple[str, float]:
    scores = [
        Score(
            label=f"{short(row['format'])}  {row['correct']:,}/{row['asked']:,}",
            colour=colour_of(row["format"]),
            cost=row["tokens"],
            percent=row["accuracy"],
            low=row["low"],
            high=row["high"],
        )
        for row in _scored(result)
    ]
    height = against_cost(axes, scores)
    axes.set(xlabel="tokens of the payload", ylabel="right answers, % (with 95% interval)")
    numbers(axes.xaxis, whole=True)
    return f"Accuracy against tokens, for {short(result.about['model'])}", height


def differences(axes: Axes, result: Result) -> tuple[str, float]:
    height = gaps(axes, _bounded(result), colour_of)
    axes.set_xlabel("points of accuracy, paired by question (with 95% interval)")
    title = f"Each format minus {short(result.about['baseline'])}, for {short(result.about['model'])}"
    return title, height


def _scored(result: Result) -> list[Row]:
    return [row for row in result.tables["accuracy"].rows if row["asked"]]


def _bounded(result: Result) -> list[Row]:
    return [row for row in result.tables["differences"].rows if row["low"] is not None]
