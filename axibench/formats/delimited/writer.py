"""CSV and TSV. What stood beside the rows, such as a total, goes above them as `# key: value` comments."""

import re
from collections.abc import Iterator
from typing import Any

from axibench.formats.base import Document, Losses, joined
from axibench.formats.delimited import reader as delimited_reader
from axibench.formats.delimited.layout import DELIMITERS, is_blank
from axibench.formats.outline import member_lines
from axibench.formats.reading import tidied
from axibench.formats.sheet import ABSENT, Sheet, sheet_of, spell
from axibench.model.errors import AxibenchError
from axibench.model.losses import Loss


def dump(document: Document, delimiter: str) -> str:
    sheet = sheet_of(document)
    return preamble(sheet) + _write(sheet, delimiter)


def losses(document: Document, text: str, delimiter: str) -> Losses:
    sheet = sheet_of(document)
    table = text[len(preamble(sheet)) :]
    return tuple(dict.fromkeys([*sheet.losses, *_read_back(sheet, table, delimiter)]))


def preamble(sheet: Sheet) -> str:
    return "".join(f"# {line}\n" for line in member_lines(sheet.rest))


def _write(sheet: Sheet, delimiter: str) -> str:
    """Not csv.writer, which leaves a bare carriage return unquoted and is three times slower."""
    # A lone column shows no delimiter of its own, so a reader would take any other for it.
    special = DELIMITERS if len(sheet.names) == 1 else delimiter
    needs_quotes = re.compile(f'["\r\n{special}]').search
    columns = [[name, *spell(column)] for name, column in zip(sheet.names, sheet.columns, strict=True)]
    for index, cells in enumerate(columns):
        if needs_quotes("".join(cells)):
            columns[index] = [_quoted(cell) if needs_quotes(cell) else cell for cell in cells]
    if ": " in sheet.names[0]:  # bare, it would open the text as a key opens YAML or TOON
        columns[0][0] = _quoted(sheet.names[0])
    if not all(map(str.strip, columns[0])):  # a row with nothing in it would pass for an empty line
        columns[0] = [_quoted(row[0]) if is_blank(row) else row[0] for row in zip(*columns, strict=True)]
    return joined(map(delimiter.join, zip(*columns, strict=True)))


def _quoted(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"'


def _read_back(sheet: Sheet, text: str, delimiter: str) -> Iterator[str]:
    """What changes on the way through the reader that every CSV source goes through."""
    try:
        table = delimited_reader.read(tidied(text), delimiter)
    except AxibenchError:
        table = None
    if table is None or table.names != sheet.names:
        yield Loss.FIELD_NAMES if "\0" not in text else Loss.VALUES
        if any(None in column for column in sheet.columns):
            yield Loss.NULLS
        return
    for written, read in zip(sheet.columns, table.columns, strict=True):
        if written != read:
            yield from _cell_losses(written, read)


def _cell_losses(written: list[Any], read: list[Any]) -> Iterator[str]:
    if len(written) != len(read):
        yield Loss.ITEMS
        return
    changes = {(type(old), type(new)) for old, new in zip(written, read, strict=True) if old != new}
    if any(old is type(None) for old, _ in changes):
        yield Loss.NULLS
    changes = {(old, new) for old, new in changes if old not in _STRUCTURAL}
    if any(old is not new for old, new in changes):
        yield Loss.TYPES
    if any(old is new for old, new in changes):
        yield Loss.VALUES


_STRUCTURAL = (type(None), type(ABSENT), dict, list)  # cells whose change has a name of its own
