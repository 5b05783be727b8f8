"""compare beside `toon --stats`, which converts JSON to TOON and estimates the tokens of both."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.compare import FORMATS
from benchmarks.inputs import dataset
from benchmarks.peers import installed
from benchmarks.timing import AXIBENCH, Argv, race, took

_PACKAGE = "@toon-format/cli@4.1.1"
_RUNS = {15: 15, 1000: 5, 10_000: 3}  # by rows


def rows(folder: Path) -> Iterator[dict[str, str]]:
    toon = installed("toon", _PACKAGE, folder / "toon")
    for size, runs in _RUNS.items():
        path = dataset(folder, "list", size)
        ours: Argv = [AXIBENCH, "compare", path, "--formats"]
        theirs, on_two, on_seven = race([[toon, "--stats", path], [*ours, "json,toon"], [*ours, FORMATS]], runs)
        yield {
            "Input": f"{size:,} rows",
            "`toon --stats`": took(theirs),
            "`compare`, JSON and TOON": f"{took(on_two)}, {theirs / on_two:.1f}×",
            "`compare`, seven formats": f"{took(on_seven)}, {theirs / on_seven:.1f}×",
        }
