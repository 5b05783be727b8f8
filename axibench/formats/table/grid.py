"""A table found in a text: its cells, the lines they stand on, and the value that they make."""

from collections.abc import Callable, Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from axibench.formats.beside import Place, with_rows
from axibench.formats.delimited.cells import typed

Cells = Sequence[str]
MOST_TITLES = 8  # lines above the header that are not empty; `top` prints five
_MOST_CELLS_A_CHARACTER = 2  # a real table, however sparse, has under one


class Grid(NamedTuple):
    """Lines are known by their index in the text."""

    headings: Cells  # empty where a column has none
    rows: Sequence[Cells]
    header: dict[int, Cells]  # the cells on each line, as they are spelled there
    body: dict[int, Cells]  # likewise; a wrapped row has several lines
    rules: set[int]

    def names(self) -> list[str]:
        """A key for each column, no two alike."""
        names: dict[str, None] = {}
        for number, heading in enumerate(self.headings, 1):
            name = heading or f"column{number}"
            while name in names:
                name = f"{name} {number}"
            names[name] = None
        return list(names)

    def asides(self, lines: list[str]) -> Iterator[tuple[int, Place]]:
        """The lines that have text and are no part of the table."""
        first, last = min(self.body), max(self.body)
        for at in sorted(set(range(len(lines))).difference(self.body, self.header, self.rules)):
            if not lines[at].strip():
                continue
            if at < first:
                yield at, Place.ABOVE
            elif at > last:
                yield at, Place.BELOW
            else:
                yield at, Place.BETWEEN

    def value(self, lines: list[str]) -> Any:
        names = self.names()
        columns = [_typed(list(column)) for column in zip(*self.rows, strict=True)]
        rows = [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]
        texts: dict[Place, list[str]] = {}
        for at, place in self.asides(lines):
            texts.setdefault(place, []).append(lines[at].strip())
        return with_rows(rows, texts)

    def with_cells(self, change: Callable[[Cells], Cells]) -> "Grid":
        """After the same change to the headings, to each row and to each line."""
        return Grid(
            change(self.headings),
            list(map(change, self.rows)),
            {at: change(cells) for at, cells in self.header.items()},
            {at: change(cells) for at, cells in self.body.items()},
            self.rules,
        )


def _typed(cells: list[str]) -> list[Any]:
    """Numbers and booleans only where JSON spells each as the cell does, so that `1.50` and `True` stay as they are."""
    values = typed(cells)
    if type(values[0]) is str:
        return cells
    if type(values[0]) is bool:
        return values if all(map(str.islower, cells)) else cells
    return values if list(map(str, values)) == cells else cells


def is_hollow(width: int, lines: list[str]) -> bool:
    """Whether the lines are far too short for so many columns. Their empty cells would fill the memory."""
    return width * len(lines) > _MOST_CELLS_A_CHARACTER * sum(map(len, lines))


def empty_cells(columns: int) -> list[str]:
    return list(repeat("", columns))


def stacked(lines: Sequence[Cells]) -> Cells:
    """The one row that is written over these lines."""
    if len(lines) == 1:
        return lines[0]
    return [" ".join(filter(None, pieces)) for pieces in zip(*lines, strict=True)]


def unwrapped(lines: Sequence[Cells]) -> Sequence[Cells]:
    """The rows, where no rule parts them. A line carries on a row if its first cell, and half of all, are empty."""
    if all(cells[0] for cells in lines) or not lines[0][0]:
        return lines
    rows: list[list[Cells]] = []
    for cells in lines:
        if not cells[0] and 2 * cells.count("") >= len(cells):
            rows[-1].append(cells)
        else:
            rows.append([cells])
    return list(map(stacked, rows))
