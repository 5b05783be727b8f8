"""The Report that the functions return, and `report`, which opens a saved one."""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, cast

from axibench.model import engines
from axibench.model.errors import UsageError
from axibench.model.result import Result, Row

if TYPE_CHECKING:
    import pandas
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SUFFIXES = (".json", ".md", ".csv", ".html", ".png", ".svg")


class Report:
    """A Result, and every way to show it."""

    def __init__(self, result: Result, inputs: Sequence[str] = (), **options: Any) -> None:
        if options:
            result = result._replace(provenance={**result.provenance, "options": options})
        if "axibench" not in result.provenance:  # a saved result keeps its own
            result = result._replace(provenance=engines.named_in(result.provenance))
        self.result = result
        tokenizers = result.provenance.get("tokenizers", ())  # one that was read from a file is named by its path
        self.inputs = tuple(os.path.abspath(os.path.expanduser(each)) for each in (*inputs, *tokenizers))

    @property
    def kind(self) -> str:
        return self.result.kind

    @property
    def tables(self) -> dict[str, list[Row]]:
        """Each table's rows, as in the JSON form."""
        return {name: table.rows for name, table in self.result.tables.items()}

    @property
    def findings(self) -> Mapping[str, Any]:
        """The closing lines."""
        return self.result.findings

    @property
    def ok(self) -> bool:
        """False if a budget was broken or an audit rule failed."""
        return not self.result.failed

    def frame(self, name: str | None = None) -> "pandas.DataFrame":
        """A table as a tidy, typed DataFrame. The first table by default.

        Args:
            name: A key of `tables`.
        """
        from axibench.reports import tabular

        return tabular.frame(tabular.pick(self.result, name))

    def to_dict(self) -> dict[str, Any]:
        from axibench.reports import saved

        return saved.to_document(self.result)

    def to_json(self) -> str:
        import json

        return json.dumps(self.to_dict(), separators=(",", ":"), allow_nan=False)

    def to_markdown(self, full: bool = False) -> str:
        from axibench.reports import markdown

        return markdown.render(self.result, full)

    def to_csv(self, name: str | None = None) -> str:
        from axibench.reports import tabular

        return tabular.csv_text(tabular.pick(self.result, name))

    def to_html(self) -> str:
        """One self-contained page, with every plot and table."""
        from axibench.reports import html
        from axibench.reports.plots.style import image

        figures = map(self.plot, self.plots)
        return html.page(self.result, [(figure.axes[0].get_title(), image(figure, "svg")) for figure in figures])

    @property
    def plots(self) -> list[str]:
        """The names that `plot` takes, best first."""
        from axibench.reports import plots

        return plots.available(self.result)

    def plot(self, name: str | None = None, ax: "Axes | None" = None) -> "Figure":
        """Draws a plot on `ax`, or on a new Figure that needs no display.

        Args:
            name: One of `plots`. The default is the first.
            ax: The matplotlib Axes to draw on.
        """
        from axibench.reports import plots

        if hasattr(name, "figure"):  # plot(ax)
            name, ax = None, cast("Axes", name)
        return plots.draw(self.result, name, ax)

    def save(
        self, path: str | os.PathLike[str], *, table: str | None = None, plot: str | None = None, full: bool = False
    ) -> None:
        """Writes the form that the suffix names, atomically. A CSV holds one table, and a picture one plot.

        Args:
            path: A name that ends in .json, .md, .csv, .html, .png or .svg.
            table: The table that a CSV holds. The default is the first.
            plot: The plot that a picture holds. The default is the first.
            full: Whether Markdown shows every table, row and column.
        """
        from axibench import store

        path = os.path.expanduser(path)
        suffix = check_suffix(path)
        writers: dict[str, Callable[[], str]] = {
            ".json": lambda: self.to_json() + "\n",
            ".md": lambda: self.to_markdown(full),
            ".csv": lambda: self.to_csv(table),
            ".html": self.to_html,
        }
        if suffix in writers:
            store.write(path, writers[suffix](), self.inputs)
        else:
            from axibench.reports.plots.style import image

            store.write(path, image(self.plot(plot), suffix[1:]), self.inputs)

    def _repr_html_(self) -> str:
        from axibench.reports import html

        return html.fragment(self.result)

    def __repr__(self) -> str:
        from axibench.reports import agent

        return agent.render(self.result)


def report(path: str | os.PathLike[str]) -> Report:
    """Opens a saved result. Nothing is measured again.

    Args:
        path: A file written by `--json`, `-o FILE.json` or `Report.save`.
    """
    from axibench.formats.recognise import parse
    from axibench.readers.files import check_schema, read_text, reading
    from axibench.reports import saved

    with reading(path := os.path.expanduser(path)):
        document = parse(read_text(path), ".json").value
        check_schema(document if type(document) is dict else {}, saved.SCHEMA)
        return Report(saved.from_document(document), [path])


def check_suffix(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in SUFFIXES:
        raise UsageError(
            f"cannot tell what form to write {path} in", f"End its name with one of: {', '.join(SUFFIXES)}"
        )
    return suffix
