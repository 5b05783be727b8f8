"""The list of built-in datasets."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from axibench.model.result import NextStep, Result, View, table_of


class DatasetRow(NamedTuple):
    name: str
    command: str  # the one that measures it
    holds: str


_NOT_PAYLOADS = (
    DatasetRow("trace", "session", "40 calls to a task tracker, each a command and its output"),
    DatasetRow("tmux", "disclosure", "66 commands in 12 groups, like those of tmux"),
    DatasetRow("surface", "disclosure", "the commands of a made-up CLI, of a size that you choose"),
)


def present(payloads: Mapping[str, str], domains: Iterable[str], languages: Iterable[str]) -> Result:
    """`payloads` says what each dataset of payloads holds."""
    rows = [DatasetRow(name, "compare", holds) for name, holds in payloads.items()]
    return Result(
        kind="generate",
        provenance={},
        tables={"datasets": table_of(DatasetRow, [*rows, *_NOT_PAYLOADS])},
        about={"source": "built-in generated data"},
        views=[View("datasets", DatasetRow._fields, title="Datasets, and the command that measures each")],
        findings={"domains": ", ".join(domains), "languages": ", ".join(languages)},
        next_steps=[NextStep("to print a dataset", ("generate", "list", "--rows", "3"))],
    )
