"""One job through the CLI and the API: on a small input, a large one, and one ten times that."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from benchmarks.timing import AXIBENCH, Argv, memory, python, race, took

COLUMNS = ("Job", "Sizes", "Small", "Large", "10 × large", "Time grows", "Peak MB at 10 ×")


class Arguments(NamedTuple):
    cli: Argv
    api: str  # as Python source


class Case(NamedTuple):
    command: str
    make: Callable[[Path, int], Arguments]  # writes an input of that size into the folder
    unit: str
    small: int
    large: int
    note: str = ""


class Times(NamedTuple):
    cli: float
    api: float

    def __str__(self) -> str:
        return f"{took(self.cli)} / {took(self.api)}"


def on_file(path: Path) -> Arguments:
    return Arguments([path], repr(str(path)))


def timed(command: str, arguments: Arguments) -> Times:
    call = python(f"import axibench; axibench.{command}({arguments.api})")
    return Times(*race([[AXIBENCH, command, *arguments.cli], call], 1))


def measured(case: Case, folder: Path) -> dict[str, str]:
    small = timed(case.command, case.make(folder, case.small))
    large = timed(case.command, case.make(folder, case.large))
    largest = case.make(folder, 10 * case.large)
    tenfold = timed(case.command, largest)
    peak, _ = memory([AXIBENCH, case.command, *largest.cli])
    job = f"`{case.command}` {case.note}".strip()
    sizes = f"{case.small}, {case.large:,} and {10 * case.large:,} {case.unit}"
    cells = (job, sizes, small, large, tenfold, f"{tenfold.cli / large.cli:.1f}×", peak)
    return dict(zip(COLUMNS, map(str, cells), strict=True))
