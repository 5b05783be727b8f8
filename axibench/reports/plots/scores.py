"""The marks that a quiz and a trial share: a score against its cost, and paired differences."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from matplotlib.axes import Axes

from axibench.model.result import Row
from axibench.reports.plots.style import GREY, short

_HEIGHT = 4.8  # inches
_LABEL_GAP = 0.055  # of the axes' height: one line of text


class Score(NamedTuple):
    label: str
    colour: str
    cost: float
    percent: float
    low: float
    high: float


def against_cost(axes: Axes, scores: Sequence[Score]) -> float:
    """Points with their intervals. Returns the height that they need, in inches."""
    gap, place = min(_LABEL_GAP, 1 / len(scores)), 0.0
    for rank, score in enumerate(sorted(scores, key=lambda score: (score.percent, score.cost))):
        point = (score.cost, score.percent)
        axes.vlines(score.cost, score.low, score.high, color=score.colour, linewidth=1.2)
        axes.plot(*point, "o", color=score.colour)
        # Scores are often alike, so their names stand in the margin, moved apart.
        place = min(max(score.percent / 100, place + gap), 1 - gap * (len(scores) - 1 - rank))
        leader = {"arrowstyle": "-", "color": score.colour, "linewidth": 0.5, "linestyle": ":", "relpos": (0, 0.5)}
        axes.annotate(score.label, point, (1.03, place), textcoords="axes fraction", va="center", arrowprops=leader)
    dearest = max(score.cost for score in scores) or 1  # an axis needs a width, even if nothing cost anything
    axes.set(xlim=(0, 1.08 * dearest), ylim=(-2, 102))
    return _HEIGHT


def gaps(axes: Axes, rows: Sequence[Row], colour_of: Callable[[str], str]) -> float:
    """Rows of a `differences` table, around zero. Returns the height that they need, in inches."""
    axes.axvline(0, color=GREY, linewidth=0.8)
    for place, row in enumerate(rows):
        colour = colour_of(row["condition"])
        axes.hlines(place, row["low"], row["high"], color=colour)
        axes.plot(row["difference"], place, "o", color=colour)
    axes.set_yticks(range(len(rows)), [short(row["condition"]) for row in rows])
    axes.set_ylim(len(rows) - 0.4, -0.6)
    return 1.6 + 0.35 * len(rows)
