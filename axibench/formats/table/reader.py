"""Finds the one table that a text is."""

from collections.abc import Callable, Iterator

from axibench.formats.table.aligned import read_aligned
from axibench.formats.table.bordered import read_bordered
from axibench.formats.table.grid import Grid
from axibench.formats.table.headless import read_headless, read_tabbed
from axibench.formats.table.screen import Screen, screens

Finder = Callable[[list[str], bool], Grid | None]


def find_grid(lines: list[str], guessing: bool) -> Grid | None:
    """Unless `guessing`, the text is known to be a table, and a doubtful reading is better than none."""
    grid = next((grid for grid in _readings(lines, guessing=True) if grid.fills(lines)), None)
    if grid or guessing:
        return grid
    return next(_readings(lines, guessing=True), None) or next(_readings(lines, guessing=False), None)


def _readings(lines: list[str], guessing: bool) -> Iterator[Grid]:
    shown = screens(lines)
    for finder, on in (
        (read_bordered, shown),
        (read_aligned, shown),
        (read_tabbed, [Screen(lines, {})]),
        (read_headless, shown),
    ):
        if grid := _on_first(finder, on, guessing):
            yield grid


def _on_first(finder: Finder, shown: list[Screen], guessing: bool) -> Grid | None:
    """The table on the first screen that shows one."""
    for screen in shown:
        if grid := finder(screen.lines, guessing):
            return _restored(grid, screen) if screen.originals else grid
    return None


def _restored(grid: Grid, screen: Screen) -> Grid:
    return Grid(
        screen.restored(grid.headings),
        list(map(screen.restored, grid.rows)),
        {at: screen.restored(cells) for at, cells in grid.header.items()},
        {at: screen.restored(cells) for at, cells in grid.body.items()},
        grid.rules,
    )
