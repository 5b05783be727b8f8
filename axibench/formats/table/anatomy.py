"""The scanner for a table as a tool printed it."""

from functools import lru_cache

from axibench.formats.anatomy.marks import BOX, HEADER, LINE, NEWLINE, PADDING, VALUE, plain
from axibench.formats.anatomy.prose import scan_prose
from axibench.formats.base import Specimen, Stretches
from axibench.formats.beside import rows_field
from axibench.formats.table.reader import find_grid


def scan_table(specimen: Specimen) -> Stretches:
    """A cell is charged with the padding and the border before it, since a token takes the space before a word."""
    root, lines = specimen.root, specimen.text.split("\n")
    grid = find_grid(lines, guessing=False)
    if grid is None:
        yield from scan_prose(specimen.text, root)
        return
    row = rows_field(root)
    columns = [row.member(name) for name in grid.names()]
    asides = {at: root if root.item else root.member(place) for at, place in grid.asides(lines)}
    for at, line in enumerate(lines):
        line_break = NEWLINE if at < len(lines) - 1 else ""
        cells = grid.body.get(at) or grid.header.get(at)
        if cells is None:
            yield asides.get(at, root), (plain(line, LINE) if at in asides else _between(line)) + line_break
            continue
        letter = VALUE if at in grid.body else HEADER
        end = 0
        for column, cell in zip(columns, cells, strict=True):
            start = line.find(cell, end)
            if start < 0:  # a tab or a no-break space in it was read as a space
                start = line.find(cell.split()[0], end)
                cell = line[start : _end_of_words(line, cell, start)]
            yield column, _between(line[end:start]) + plain(cell, letter)
            end = start + len(cell)
        yield row, _between(line[end:]) + line_break


def _end_of_words(line: str, cell: str, at: int) -> int:
    for word in cell.split():
        at = line.find(word, at) + len(word)
    return at


@lru_cache(1024)
def _between(text: str) -> str:
    return "".join(plain(letter, PADDING if letter.isspace() else BOX) for letter in text)
