"""The Report that the functions return, and `report`, which opens a saved one."""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from axibench.model.errors import UsageError
from axibench.model.result import Result, Row

if TYPE_CHECKING:
    import pandas

SUFFIXES = (".json", ".md", ".csv")


class Report:
    """A Result, and every way to show it."""

    def __init__(self, result: Result, inputs: Sequence[str] = (), **options: Any) -> None:
        if options:
            result = result._replace(provenance={**result.provenance, "options": options})
        self.result = result
        self.inputs = tuple(map(os.path.abspath, inputs))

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
        """A table as a tidy, typed DataFrame. The first table by default."""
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

    def save(self, path: str | os.PathLike[str], *, table: str | None = None, full: bool = False) -> None:
        """Writes the form that the suffix names, atomically. A CSV holds one table."""
        from axibench import store

        path = os.path.expanduser(path)
        suffix = check_suffix(path)
        content: str | bytes
        if suffix == ".json":
            content = self.to_json() + "\n"
        elif suffix == ".md":
            content = self.to_markdown(full)
        else:
            content = self.to_csv(table)
        store.write(path, content, self.inputs)

    def __repr__(self) -> str:
        from axibench.reports import agent

        return agent.render(self.result)


def check_suffix(path: str) -> str:
    suffix = os.path.splitext(path)[1].lower()
    if suffix not in SUFFIXES:
        raise UsageError(
            f"cannot tell what form to write {path} in", f"End its name with one of: {', '.join(SUFFIXES)}"
        )
    return suffix
