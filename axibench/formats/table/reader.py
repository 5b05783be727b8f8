"""Finds the one table that a text is."""

import re
from collections.abc import Callable, Iterator

from axibench.formats.table.aligned import read_aligned
from axibench.formats.table.bordered import read_bordered
from axibench.formats.table.counted import with_count_apart
from axibench.formats.table.grid import Grid
from axibench.formats.table.headless import read_headless, read_tabbed
from axibench.formats.table.listing import read_listing
from axibench.formats.table.screen import Screen, screens
from axibench.formats.table.totals import without_totals

Finder = Callable[[list[str], bool], Grid | None]
_FREE_ASIDES = 4  # a title and a footer may outnumber the rows of a short table
_FREE_CHARACTERS = 240  # in those lines, about three of a terminal; more, around a smaller table, are prose
# What opens or closes a block comment or a docstring, on a line that is no row, and on the last line of the table.
_COMMENT_MARK = re.compile(r"^\s*(?:/\*|<!--)|\*/\s*$|\"{3}|'{3}")
_COMMENT_END = re.compile(r"(?:^|\s)(?:\*/|\"{3}|'{3})\s*$")


def find_grid(lines: list[str], guessing: bool) -> Grid | None:
    """Unless `guessing`, the text is known to be a table, and a doubtful reading is better than none."""
    grid = next((grid for grid in _readings(lines, guessing=True) if _is_whole_text(grid, lines)), None)
    if grid or guessing:
        return grid
    return next(_readings(lines, guessing=True), None) or next(_readings(lines, guessing=False), None)


def _is_whole_text(grid: Grid, lines: list[str]) -> bool:
    """Whether the text is this table, and not a document or a program that has a table in it."""
    asides = [lines[at] for at, _ in grid.asides(lines)]
    if len(asides) > max(_FREE_ASIDES, len(grid.body) // 2):
        return False
    beside = sum(map(len, asides))
    if beside > _FREE_CHARACTERS and 2 * beside > sum(map(len, lines)):
        return False
    header = [lines[at] for at in grid.header]
    return not any(map(_COMMENT_MARK.search, asides + header)) and not _COMMENT_END.search(lines[max(grid.body)])


def _readings(lines: list[str], guessing: bool) -> Iterator[Grid]:
    shown = screens(lines)
    for finder, on in (
        (read_listing, [Screen(lines, {})]),
        (read_bordered, shown),
        (read_aligned, shown),
        (read_tabbed, [Screen(lines, {})]),
        (read_headless, shown),
    ):
        if grid := _on_first(finder, on, guessing):
            yield with_count_apart(without_totals(grid))


def _on_first(finder: Finder, shown: list[Screen], guessing: bool) -> Grid | None:
    """The table on the first screen that shows one."""
    for screen in shown:
        if grid := finder(screen.lines, guessing):
            return grid.with_cells(screen.restored) if screen.originals else grid
    return None
