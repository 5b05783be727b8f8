"""The one style of every plot: colours, type, and the few kinds of mark that the plots are made of."""

import io
import re
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.ticker import FuncFormatter, MaxNLocator

from axibench.reports.cells import printable
from axibench.reports.plots.fonts import drawable, set_font

# From the Okabe-Ito and Tol palettes, which colour-blind readers can tell apart. Every mark is labelled too.
BLUE, RED, ORANGE, GREEN, PURPLE, SKY, GREY = (
    "#0072B2",
    "#D55E00",
    "#E69F00",
    "#009E73",
    "#AA4499",
    "#56B4E9",
    "#777777",
)
_COLOURS = {
    **dict.fromkeys(("toon", "toon-tab", "toon-pipe", "slice"), BLUE),
    **dict.fromkeys(("json", "jsonl", "walk"), RED),
    **dict.fromkeys(("yaml", "yaml-folded", "fold"), GREEN),
    **dict.fromkeys(("csv", "tsv"), SKY),
    **dict.fromkeys(("markdown", "markdown-tight"), "#882255"),
    **dict.fromkeys(("json-pretty", "search"), ORANGE),
    **dict.fromkeys(("fields", "truncate", "limit", "cap"), "#222222"),
    "toml": PURPLE,
    "markdown-list": "#CC79A7",
    "markdown-kv": "#999933",
    "plain": "#44AA99",
    "hybrid": "#332288",
}
_TEXT_POINTS, _TITLE_POINTS = 9, 11
_LABEL, _TITLE = 34, 58  # characters that fit beside the bars, and on one line of the title
_DARK_FROM = 48  # per cent; past this a heat map's cell is too dark for black ink


class Plot(Figure):
    """A Figure that a notebook shows without pyplot."""

    def _repr_png_(self) -> bytes:
        return image(self, "png", dpi=96)


class Bar(NamedTuple):
    label: str
    size: float
    note: str
    colour: str = BLUE
    hatched: bool = False
    start: float = 0


def colour_of(name: str) -> str:
    return _COLOURS.get(name, GREY)


def image(figure: Figure, form: str, dpi: int = 140) -> bytes:
    """The same bytes for the same figure."""
    buffer = io.BytesIO()
    with rc_context({"svg.hashsalt": "axibench"}):
        figure.savefig(buffer, format=form, dpi=dpi, metadata={"Date": None} if form == "svg" else None)
    return buffer.getvalue()


def short(text: str, width: int = _LABEL) -> str:
    """The end of a path says most. A wide letter takes two places."""
    text = drawable(printable(text))
    if len(text) > width:
        text = re.sub(r"(\.\w{1,40}\[\]|\.\w{1,40}\.\*)\1+", lambda run: f"{run[1]}×{run[0].count(run[1])}", text)
        text = text.rpartition("/")[2] if text.startswith("/") else text
    width = width if max(text, default="") < "\u1100" else width * 3 // 5
    return text if len(text) <= width else f"{text[: width // 3]}…{text[width // 3 + 1 - width :]}"


def bars(axes: Axes, marks: Sequence[Bar], unit: str) -> float:
    """Horizontal bars, each with its note. Returns the height that they need, in inches."""
    for row, bar in enumerate(marks):
        hatch = "////" if bar.hatched else ""
        axes.barh(row, bar.size, 0.7, bar.start, color=bar.colour, hatch=hatch, edgecolor="white", linewidth=0)
        axes.annotate(
            bar.note, (max(bar.start, bar.start + bar.size), row), (4, 0), textcoords="offset points", va="center"
        )
    axes.set_yticks(range(len(marks)), [short(bar.label) for bar in marks])
    axes.set_ylim(max(len(marks), 1) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.set_xlabel(unit)
    numbers(axes.xaxis, whole=all(type(bar.size) is int for bar in marks))
    return 1.5 + 0.27 * len(marks)


def lines(
    axes: Axes, series: Mapping[str, tuple[Sequence[float], Sequence[float]]], dashed: Sequence[str] = ()
) -> float:
    """Lines named at their right ends, with the names moved apart where they would overlap."""
    for name, (xs, ys) in series.items():
        axes.plot(
            xs,
            ys,
            "--" if name in dashed else "-",
            color=colour_of(name),
            marker="o" if len(xs) < 9 else "",
            markersize=3.5,
        )
    bottom, top = axes.get_ylim()
    ends = sorted(((ys[-1] - bottom) / (top - bottom), name, xs[-1], ys[-1]) for name, (xs, ys) in series.items())
    step, place = min(0.052, 1 / max(len(ends), 1)), -1.0
    for rank, (height, name, x, y) in enumerate(ends):
        place = min(max(height, place + step), 1 - step * (len(ends) - 1 - rank))
        leader = {"arrowstyle": "-", "color": colour_of(name), "linewidth": 0.6, "relpos": (0, 0.5)}
        axes.annotate(short(name), (x, y), (1.03, place), textcoords="axes fraction", va="center", arrowprops=leader)
    numbers(axes.xaxis, whole=True)
    numbers(axes.yaxis, whole=False)
    return 4.8


def heat_map(axes: Axes, cells: Mapping[tuple[str, str], float | None]) -> float:
    """Percentages by (row, column): blue is a saving, red a loss."""
    rows, columns = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
    grid = [
        [float("nan") if (value := cells.get((row, column))) is None else value for column in columns] for row in rows
    ]
    axes.imshow(grid, cmap="RdBu_r", vmin=-80, vmax=80, aspect="auto")
    for (row, column), value in cells.items():
        ink = "white" if abs(value or 0) > _DARK_FROM else "black"
        axes.text(
            columns.index(column),
            rows.index(row),
            "–" if value is None else f"{round(value):+}%".replace("+0%", "0%"),
            ha="center",
            va="center",
            color=ink,
        )
    slanted: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor"} if len(columns) > 3 else {}
    axes.set_xticks(range(len(columns)), [short(name, 24) for name in columns], **slanted)
    axes.set_yticks(range(len(rows)), [short(name) for name in rows])
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    margins = 2.2 if slanted else 1.6  # inches, for the title and the columns' names
    return margins + 0.3 * len(rows)


def finish(axes: Axes, finding: str, tokenizers: str | None) -> None:
    axes.spines[["top", "right"]].set_visible(False)
    title = textwrap.wrap(drawable(finding), _TITLE)
    if tokenizers is not None:
        title += textwrap.wrap(f"({drawable(tokenizers)})", _TITLE)
    axes.set_title("\n".join(title))
    for text in axes.findobj(Text):
        set_font(text)
        text.set(parse_math=False, fontsize=_TITLE_POINTS if text is axes.title else _TEXT_POINTS)


def numbers(axis: Any, whole: bool) -> None:
    axis.set_major_locator(MaxNLocator(6, integer=whole, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axis.set_major_formatter(
        FuncFormatter(lambda value, _: f"{value / 1e6:g}M" if abs(value) >= 1e6 else f"{value:,.6g}")
    )
