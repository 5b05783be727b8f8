"""Draws a Result's plot. A kind's module names its plots in `available`, best first, and has a function for each."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from types import ModuleType

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from axibench.model.errors import AxibenchError, unknown
from axibench.model.result import Result
from axibench.reports.plots.style import Plot, finish

KINDS = ("compare", "profile", "session", "disclosure", "quiz")
_WIDTH = 8.0  # inches


def available(result: Result) -> list[str]:
    with _needing_its_tables(result):
        return list(_module(result).available(result))


def draw(result: Result, name: str | None = None, axes: Axes | None = None) -> Figure:
    names = available(result)
    if not names:
        raise AxibenchError(f"this {result.kind} result has nothing to plot", "Write it as .md or .html")
    if name is not None and name not in names:
        raise unknown("plot", name, names)
    name = name or names[0]
    target = axes or Plot(layout="constrained").add_subplot()
    with _needing_its_tables(result):
        finding, height = getattr(_module(result), name)(target, result)
        counters = {each: about["accuracy"] for each, about in result.provenance.get("tokenizers", {}).items()}
    shown = counters if name == "tokenizers" or result.kind != "compare" else list(counters)[:1]
    counted_with = ", ".join(f"{each}: {counters[each]}" for each in shown) or "tokenizer not stated"
    finish(target, finding, None if result.kind == "trial" else counted_with)  # a trial counts no tokens
    figure = target.figure.figure
    if axes is None:
        figure.set_size_inches(_WIDTH, height + 0.2 * target.get_title().count("\n"))
    return figure


@contextmanager
def _needing_its_tables(result: Result) -> Iterator[None]:
    """A saved result may have been edited."""
    try:
        yield
    except (AttributeError, LookupError, StopIteration, TypeError, ValueError) as error:
        cause = f"this {result.kind} result lacks what its plots need ({type(error).__name__}: {error})"
        raise AxibenchError(cause, "Write it as .md, or measure it again") from error


def _module(result: Result) -> ModuleType:
    if result.kind == "trial":
        return import_module(f"{__package__}.trial")
    ours = result.kind in KINDS and "tokenizer" in result.about  # one written by hand may lack what its plots read
    if ours and "side_by_side" in result.tables:
        return import_module(f"{__package__}.sides")
    return import_module(f"{__package__}.{result.kind if ours else 'general'}")
