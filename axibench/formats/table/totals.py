"""A line of totals under a table's closing rule, which is laid out as a row and is none."""

import re
from itertools import islice

from axibench.formats.table.grid import Grid

_LABEL = re.compile(r"(?i)(?:grand )?(?:totals?|sum):?(?: \(.*\))?")
_FEWEST_ADDED = 2  # rows; one alone adds up to any row that repeats its figures


def without_totals(grid: Grid) -> Grid:
    """That line is then kept below the rows, as any footer is."""
    if len(grid.rows) < 2:
        return grid
    last, before = islice(reversed(grid.body), 2)
    if grid.rules.isdisjoint(range(before, last)) or list(grid.rows[-1]) != list(grid.body[last]):
        return grid
    is_only_rule = grid.rules.isdisjoint(range(min(grid.body), before))
    if not any(map(_LABEL.fullmatch, grid.body[last])) and not (is_only_rule and _adds_up(grid)):
        return grid
    return grid._replace(rows=grid.rows[:-1], body={at: cells for at, cells in grid.body.items() if at != last})


def _adds_up(grid: Grid) -> bool:
    """Whether each column of whole numbers ends in the sum of the others."""
    columns = [list(map(int, cells)) for cells in zip(*grid.rows, strict=True) if all(map(str.isdecimal, cells))]
    return bool(columns) and all(len(added) >= _FEWEST_ADDED and sum(added) == total for *added, total in columns)
