"""The plots of a trial: success against cost, and each condition's paired difference in success."""

from itertools import cycle

from matplotlib.axes import Axes

from axibench.model.findings.trial import Measure
from axibench.model.result import Result, Row
from axibench.reports.plots.scores import Score, against_cost, gaps
from axibench.reports.plots.style import BLUE, GREEN, GREY, ORANGE, PURPLE, RED, SKY, numbers, short

# What stands for cost, best first: a model may have no price, and a command template reports no turns.
_COSTS = {Measure.USD: "dollars", Measure.TURNS: "turns", Measure.SECONDS: "seconds"}


def available(result: Result) -> list[str]:
    names = []
    if _cost(result) is not None:
        names.append("success")
    if _success_gaps(result):
        names.append("differences")
    return names


def success(axes: Axes, result: Result) -> tuple[str, float]:
    cost, colours = _cost(result) or Measure.USD, _colours(result)
    scores = [
        Score(
            label=f"{short(row['condition'])}  {row['success']:.0f}%",
            colour=colours[row["condition"]],
            cost=row[cost],
            percent=row["success"],
            low=row["low"],
            high=row["high"],
        )
        for row in _graded(result)
    ]
    height = against_cost(axes, scores)
    axes.set(xlabel=f"mean {_COSTS[cost]} a run", ylabel="success, % (with 95% interval over tasks)")
    numbers(axes.xaxis, whole=False)
    return f"Success against cost{_of_model(result)}", height


def differences(axes: Axes, result: Result) -> tuple[str, float]:
    height = gaps(axes, _success_gaps(result), _colours(result).__getitem__)
    axes.set_xlabel("points of success, paired by task (with 95% interval)")
    return f"Each condition minus {short(result.about['baseline'])}{_of_model(result)}", height


def _cost(result: Result) -> Measure | None:
    """The first that every condition has, so that none is left off the plot."""
    rows = _graded(result)
    if not rows:
        return None
    return next((cost for cost in _COSTS if all(row[cost] is not None for row in rows)), None)


def _graded(result: Result) -> list[Row]:
    return [row for row in result.tables["conditions"].rows if row["runs"]]


def _success_gaps(result: Result) -> list[Row]:
    return [row for row in result.tables["differences"].rows if row["measure"] == Measure.SUCCESS]


def _colours(result: Result) -> dict[str, str]:
    names = [row["condition"] for row in result.tables["conditions"].rows]
    return dict(zip(names, cycle((BLUE, RED, GREEN, ORANGE, PURPLE, SKY, GREY))))


def _of_model(result: Result) -> str:
    return f", for {short(result.about['model'])}" if "model" in result.about else ""
