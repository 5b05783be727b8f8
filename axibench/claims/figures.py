"""The pictures of the findings."""

from collections.abc import Mapping, Sequence
from statistics import median

from matplotlib.axes import Axes

from axibench import tokenizers
from axibench.analyses.cost import ASSUMED_ROUND_TRIP
from axibench.claims.captured import Shape
from axibench.claims.evidence import Costs, Evidence, SurfaceCosts
from axibench.claims.findings import Finding, Picture
from axibench.reports.plots.style import BLUE, GREEN, GREY, ORANGE, Bar, Plot, bars, finish, image

_WIDTH = 8.0  # inches
_TOKENIZER_COLOURS = {"o200k": BLUE, "claude": ORANGE, "claude-legacy": GREEN}
_LANE = 0.22  # between the tokenizers of one row, where rows are 1 apart
_FORMAT_NAMES = {"json": "compact JSON", "json-pretty": "indented JSON", "yaml": "YAML", "toon": "TOON"}


def png(finding: Finding, evidence: Mapping[str, Evidence]) -> bytes:
    figure = Plot(layout="constrained")
    axes = figure.add_subplot()
    figure.set_size_inches(_WIDTH, _draw(finding.picture, evidence, axes))
    finish(axes, finding.advice, None)
    return image(figure, "png")


def _draw(picture: Picture, evidence: Mapping[str, Evidence], axes: Axes) -> float:
    """Returns the height that the picture needs, in inches."""
    o200k = evidence[tokenizers.DEFAULT]
    match picture:
        case Picture.FIELDS:
            return _levers(o200k.wide_lists, axes)
        case Picture.WHITESPACE:
            return _savings(o200k.whitespace_savings, axes)
        case Picture.SHAPES:
            return _toon_by_shape(evidence, axes)
        case Picture.TOKENIZERS:
            return _claude_by_format(evidence, axes)
        case Picture.DISCLOSURE:
            return _break_even(o200k.surfaces, axes)


def _levers(outputs: Sequence[Costs], axes: Axes) -> float:
    ranked = sorted(outputs, key=lambda each: -each.saved_by_format - each.saved_by_cuts)
    marks = [
        Bar(each.name, each.saved_by_cuts, f"{each.printed:,} → {each.after_cuts:,}", start=each.saved_by_format)
        for each in ranked
    ]
    height = bars(axes, marks, "% saved, and tokens before and after (o200k)")
    by_format = axes.barh(range(len(ranked)), [each.saved_by_format for each in ranked], 0.7, color=ORANGE)
    axes.legend([by_format, axes.containers[0]], ["by the best lossless format", "then by the cuts"], frameon=False)
    axes.set_xlim(0, 100)
    return height


def _savings(by_name: Mapping[str, float], axes: Axes) -> float:
    marks = [Bar(name, share, f"{share:.0f}%") for name, share in sorted(by_name.items(), key=lambda item: -item[1])]
    axes.margins(x=0.08)
    return bars(axes, marks, "% of tokens saved by compact JSON (o200k)")


def _toon_by_shape(evidence: Mapping[str, Evidence], axes: Axes) -> float:
    dots = {name: {str(shape): measured.toon_savings(shape) for shape in Shape} for name, measured in evidence.items()}
    return _dots(axes, dots, "% of tokens that TOON saves against compact JSON")


def _claude_by_format(evidence: Mapping[str, Evidence], axes: Axes) -> float:
    o200k = evidence[tokenizers.DEFAULT]
    dots = {
        name: {label: measured.increases_over(o200k, form) for form, label in _FORMAT_NAMES.items()}
        for name, measured in evidence.items()
        if name != tokenizers.DEFAULT
    }
    return _dots(axes, dots, "% more tokens than o200k counts for the same text")


def _dots(axes: Axes, by_tokenizer: Mapping[str, Mapping[str, list[float]]], unit: str) -> float:
    """A dot for each output, in a row for each label and a lane for each tokenizer."""
    labels = list(next(iter(by_tokenizer.values())))
    for lane, (name, rows) in enumerate(by_tokenizer.items()):
        offset = _LANE * (lane - (len(by_tokenizer) - 1) / 2)
        shares = [share for label in labels for share in rows[label]]
        places = [row + offset for row, label in enumerate(labels) for _ in rows[label]]
        axes.scatter(shares, places, 28, _TOKENIZER_COLOURS[name], alpha=0.7, linewidths=0, label=name)
        medians = [median(rows[label]) for label in labels]
        axes.scatter(medians, [row + offset for row in range(len(labels))], 110, "black", marker="|")
    axes.axvline(0, color=GREY, linewidth=0.8)
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.tick_params(axis="y", length=0)
    axes.set_xlabel(f"{unit}\nA dot is one output, and a stroke is the median")
    axes.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return 1.4 + 0.7 * len(labels)


def _break_even(surfaces: Sequence[SurfaceCosts], axes: Axes) -> float:
    marks = []
    for each in surfaces:
        name = f"{each.name}, {each.resources} resources"
        marks.append(Bar(name, each.break_even_with_trips, f"{each.break_even_with_trips:.1f}"))
        marks.append(Bar("", each.break_even_shown, f"{each.break_even_shown:.1f}", GREY))
    axes.margins(x=0.08)
    height = bars(axes, marks, "resources after which the whole list is cheaper (o200k)")
    axes.legend(
        axes.containers[:2], [f"at {ASSUMED_ROUND_TRIP} tokens a request", "if asking were free"], frameon=False
    )
    return height
