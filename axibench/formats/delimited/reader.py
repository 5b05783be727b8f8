"""Reads CSV and TSV as tools print them and spreadsheets save them: any usual delimiter, titles, empty rows."""

import csv
import io
import re
from collections import Counter, deque
from collections.abc import Iterator
from itertools import islice
from typing import Any, NamedTuple

from axibench.formats.delimited.cells import typed, typed_with_decimal_commas
from axibench.formats.delimited.layout import (
    DELIMITERS,
    Layout,
    figure_in_header,
    find_layout,
    is_blank,
    is_spaced,
    records,
)
from axibench.model.errors import AxibenchError, NotStructured
from axibench.model.text import plural

_FIX = "Mend it, or measure it as text with `axibench count`"
_MOST_TITLES = 3  # in a text of unknown format; more lines than that are prose with a table in it
_BATCH = 5000  # rows
_MANY_ROWS = 1_000_000  # fewer fit in the memory for a payload of 8 MB, each as an object of its own
_MOST_REMEMBERED = 100_000  # distinct rows: all that five digits can spell
_MOST_WORDS = 4  # in a column's name; more make a sentence


class _BrokenQuotes(AxibenchError):
    """A quoted cell does not end where a cell must."""


class Table(NamedTuple):
    names: list[str]
    columns: list[list[Any]]
    delimiter: str
    notes: tuple[str, ...]

    def rows(self) -> list[dict[str, Any]]:
        rows = zip(*self.columns, strict=True)
        if self.columns and len(self.columns[0]) > _MANY_ROWS:
            return list(_sharing_repeats(self.names, rows))
        return [dict(zip(self.names, row, strict=True)) for row in rows]


def _sharing_repeats(names: list[str], rows: Iterator[tuple[Any, ...]]) -> Iterator[dict[str, Any]]:
    """Equal rows are one object. An object takes 184 bytes, even for a row of two digits, but rows so short repeat."""
    seen: dict[str, dict[str, Any]] = {}
    for cells in rows:
        spelling = repr(cells)  # tells 1 from 1.0, which are equal as keys
        row = seen.get(spelling) or dict(zip(names, cells, strict=True))
        if len(seen) < _MOST_REMEMBERED:
            seen[spelling] = row
        yield row


def read(text: str, expected: str, guessing: bool = False) -> Table:
    """`expected` is the delimiter that the file's name suggests. When `guessing`, prose with commas is refused."""
    delimiters = expected + DELIMITERS.replace(expected, "")
    if declared := re.match(r'"?sep=([^"\r\n])"?(?=\n)', text):  # Excel's way to name it
        text, delimiters = text[declared.end() :], declared[1]  # the line end stays, so that line numbers hold
    layout = find_layout(text, delimiters)
    if guessing and (layout is None or not _looks_tabular(layout)):
        raise NotStructured("prose")
    if layout is None:
        raise AxibenchError("it holds no rows", _FIX)
    if cell := figure_in_header(layout):
        raise NotStructured(
            f"the table seems to have no header: line {layout.header.line} holds '{cell[:40]}', like the rows below",
            "Add a line of column names, or measure it as text with `axibench count`",
        )
    try:
        return _table(text, layout)
    except AxibenchError:
        if guessing:
            raise NotStructured("prose") from None
        raise


def _table(text: str, layout: Layout) -> Table:
    columns = _columns(text, layout)
    names = [column.pop(0).strip() for column in columns]
    kept = [index for index, name in enumerate(names) if name or any(columns[index])]
    for name, times in Counter(names[index] for index in kept).items():
        if times > 1:
            cause = f"duplicate column '{name}'" if name else f"{times} columns have no name"
            raise AxibenchError(cause, "One of them would be lost: give each a name of its own")
    convert = typed_with_decimal_commas if layout.delimiter == ";" else typed
    titles = len(layout.titles)
    notes = (f"{plural(titles, 'line')} above the header read as a title, not as data",) if titles else ()
    return Table([names[at] for at in kept], [convert(columns[at]) for at in kept], layout.delimiter, notes)


def _columns(text: str, layout: Layout) -> list[list[str]]:
    """Each with its name first, and all of one length."""
    dialect: dict[str, Any] = {"strict": True, "skipinitialspace": is_spaced(layout.header.cells)}
    try:
        return _split(text, layout, dialect)
    except _BrokenQuotes:
        if layout.delimiter != "\t":
            raise
    # Most tools print TSV with no quoting at all, so a cell may simply start with a quotation mark.
    return _split(text, layout, dialect | {"quoting": csv.QUOTE_NONE})


def _split(text: str, layout: Layout, dialect: dict[str, Any]) -> list[list[str]]:
    reader = records(text, layout.delimiter, **dialect)
    try:
        columns = None if layout.titles else _if_tidy(reader)
        deque(reader, maxlen=0)  # a broken quote may be further down
    except csv.Error as error:
        raise _BrokenQuotes(f"broken CSV at line {reader.line_num}: {error}", _FIX) from None
    if columns:
        return columns
    rows = _tidied(text, layout, dialect)
    return [list(column) for column in zip(*rows, strict=True)]


def _if_tidy(reader: Iterator[list[str]]) -> list[list[str]] | None:
    """The columns, if the rows are of one width and none is empty. A list for each row would triple the memory."""
    columns: list[list[str]] = []
    while rows := list(islice(reader, _BATCH)):
        columns = columns or [[] for _ in rows[0]]
        if set(map(len, rows)) != {len(columns)} or not all(map(str.strip, map("".join, rows))):
            return None
        for column, cells in zip(columns, zip(*rows, strict=True), strict=True):
            column += cells
    return columns


def _tidied(text: str, layout: Layout, dialect: dict[str, Any]) -> list[list[str]]:
    """Without titles and empty rows. An empty row that has a quoted cell was written on purpose, and stays."""
    lines = io.StringIO(text, newline="").readlines()
    reader = csv.reader(lines, delimiter=layout.delimiter, **dialect)
    header = next((cells for cells in reader if reader.line_num >= layout.header.line), [""])
    width = len(header)
    least = width if header[-1].strip() else width - 1  # a delimiter may end the header alone
    rows = [header]
    for cells in reader:
        if is_blank(cells) and (len(cells) != width or '"' not in lines[reader.line_num - 1]):
            continue
        if len(cells) < least or any(cells[width:]):
            cause = f"broken CSV at line {reader.line_num}: {plural(len(cells), 'cell')} under a header of {width}"
            raise AxibenchError(cause, _FIX)
        rows.append(cells if len(cells) == width else [*cells, ""][:width])
    return rows


def _is_prose_or_code(name: str) -> bool:
    """It is long or ends as a sentence does, or it has brackets or padding."""
    return name.count(" ") >= _MOST_WORDS or bool(re.search(r"[.!{}]$|^[\[{]|  ", name))


def _looks_tabular(layout: Layout) -> bool:
    header = layout.header.cells
    names = [name.strip() for name in header]
    if len(names) < 2 or not layout.body or len(layout.titles) > _MOST_TITLES:
        return False
    if layout.even_rows <= len(layout.body) / 2:
        return False
    if any(map(_is_prose_or_code, names)):
        return False
    if names[0][:1].isdigit() and sum(name[:1].isdigit() for name in names) >= len(names) / 2:
        return False  # a log's timestamp, or a row of data
    if layout.delimiter == "\t" or not any(cell.startswith(" ") for cell in header[1:]):
        return True
    # A space after the delimiter is how sentences are written, so only a column of values makes it a table.
    columns = (typed([cell.strip() for cell in column]) for column in layout.columns)
    return layout.delimiter != "|" and any(type(column[0]) is not str for column in columns)
