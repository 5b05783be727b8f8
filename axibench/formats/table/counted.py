"""A last column that is really two, which no gutter parts: a count and what it counts, as under lsmod's `Used by`."""

import re

from axibench.formats.table.grid import Cells, Grid

_COUNT_AND_NAMES = re.compile(r"\d+(?: +([^\W\d]\S*))?")
_MOST_UNITS = 3  # different words after a figure that may all be its unit
_LONGEST_UNIT = 7  # characters, as in `seconds`


def with_count_apart(grid: Grid) -> Grid:
    if len(grid.headings[-1].split()) != 2:
        return grid
    names: set[str | None] = set()
    for cells in grid.rows:
        found = _COUNT_AND_NAMES.fullmatch(cells[-1])
        if found is None:
            return grid
        names.add(found[1])
    named = list(filter(None, names))
    could_be_units = len(named) <= _MOST_UNITS and all(len(name) <= _LONGEST_UNIT for name in named)
    if None not in names or could_be_units:
        return grid
    return grid.with_cells(_parted)


def _parted(cells: Cells) -> Cells:
    first, _, second = cells[-1].partition(" ")
    return [*cells[:-1], first, second.strip()]
