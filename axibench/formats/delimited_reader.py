"""Reads CSV and TSV as tools print them and spreadsheets save them: any usual delimiter, titles, empty rows."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from itertools import islice
from typing import Any

from axibench.formats.delimited import records, typed
from axibench.model.errors import AxibenchError, NotStructured
from axibench.model.result import plural

_SAMPLE = 50  # rows that decide the delimiter and where the header is
_FIX = "Mend it, or measure it as text with `axibench count`"


def read(text: str, preferred: str, guessing: bool = False) -> tuple[list[dict[str, Any]], str, tuple[str, ...]]:
    """The rows, the delimiter, and a note of any lines above the header."""
    declared = re.match(r'"?sep=(.)"?\n', text)
    if declared:
        text = text[declared.end() - 1 :]  # the newline stays, so that line numbers hold
    delimiters = [declared[1]] if declared else list(dict.fromkeys([preferred, ",", "\t", ";", "|"]))
    delimiter = max(delimiters, key=lambda candidate: _fit(text, candidate))
    if guessing and _fit(text, delimiter) < (True, 0.8 * min(text.count("\n") // 4, _SAMPLE // 4)):
        raise NotStructured("prose")  # without reading all of it
    try:
        numbered = _rows(text, delimiter)
        if not numbered:
            raise AxibenchError("it holds no rows", _FIX)
        start = _header_index([row for _, row in numbered[:_SAMPLE]])
        header, columns = _columns(numbered[start:])
    except AxibenchError:
        if guessing:
            raise NotStructured("prose") from None
        raise
    values = [_with_decimal_commas(column) if delimiter == ";" else typed(column) for column in columns]
    if guessing and (start > 3 or not _looks_tabular(text, delimiter, header, values)):
        raise NotStructured("prose")
    if cell := _data_in(header, [column[:_SAMPLE] for column in columns]):
        cause = f"the table seems to have no header: line {numbered[start][0]} holds '{cell[:40]}', like the rows below"
        raise NotStructured(cause, "Add a line of column names, or measure it as text with `axibench count`")
    notes = (f"{plural(start, 'line')} above the header read as a title, not as data",) if start else ()
    return [dict(zip(header, row, strict=True)) for row in zip(*values, strict=True)], delimiter, notes


def _reader(text: str, delimiter: str, strict: bool) -> Any:
    spaced = re.search(rf"(?m)^[^{delimiter}\n]+(?:[{delimiter}] +[^{delimiter}\n]+)+$", text[:1000].partition("\n")[0])
    return records(text, delimiter, strict=strict, skipinitialspace=bool(spaced))


def _fit(text: str, delimiter: str) -> tuple[bool, int]:
    """Whether this delimiter splits the first rows evenly, and for how many of them."""
    widths = [len(row) for row in islice(_reader(text[:200_000], delimiter, False), _SAMPLE) if any(row)]
    width, rows = Counter(widths).most_common(1)[0] if widths else (0, 0)
    return (width > 1 and width in widths[:4], rows if width > 1 else 0)


def _rows(text: str, delimiter: str) -> list[tuple[int, list[str]]]:
    reader = _reader(text, delimiter, strict=delimiter != "\t")
    if delimiter == "\t" and not _quotes_are_csv(text):
        reader = records(text, delimiter, quoting=csv.QUOTE_NONE)
    try:
        return [(reader.line_num, row) for row in reader if row == [""] or "".join(row).strip()]
    except csv.Error as error:
        raise AxibenchError(f"broken CSV at line {reader.line_num}: {error}", _FIX) from None


def _quotes_are_csv(text: str) -> bool:
    """Most tools print TSV with no quoting at all, so a cell may simply start with a quotation mark."""
    try:
        return '"' not in text or all(True for _ in records(text, "\t", strict=True))
    except csv.Error:
        return False


def _header_index(rows: list[list[str]]) -> int:
    """A title is a comment, or fills fewer cells than a row below it that plainly names a column of figures."""
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual, most = Counter(filled).most_common(1)[0][0], max(filled)
    at = filled.index(most)
    full, below = rows[at], list(zip(*rows[at + 1 :], strict=False))
    titles_above = not any("".join(row[len(full) - 1 :]).strip() for row in rows[:at])
    names = (name for name, cells in zip(full, below, strict=False) if _are_figures(cells) and not _are_figures([name]))
    if titles_above and any(names) and not _data_in(full, below) and not full[0].startswith("# "):
        return at
    for index, row in enumerate(rows[:-1]):
        is_title = (filled[index] == 1 and usual > 1) or (row[0].startswith("# ") and len(row[0]) > 2)
        if not is_title and 2 * filled[index] >= usual:
            return index
    return 0


def _are_figures(cells: Sequence[str]) -> bool:
    """Numbers, dates or versions."""
    return bool(cells) and sum(bool(re.match(r" *-?[0-9]", cell)) for cell in cells) >= 0.8 * len(cells)


def _data_in(header: Sequence[str], columns: Sequence[Sequence[str]]) -> str:
    """A cell of the header that is a figure over figures of its own kind. A year or `2xx` can name a column."""

    def kind(cell: str) -> tuple[bool, ...]:
        patterns = (r"^(?:19|20)\d\d(?![\d.])", r"[A-Za-z]", r"\d-\d")
        return tuple(bool(re.search(pattern, cell)) for pattern in patterns)

    alike = (
        name
        for name, cells in zip(header, columns, strict=False)
        if _are_figures([name]) and _are_figures(cells) and kind(name) in map(kind, cells)
    )
    return next(alike, "")


def _columns(numbered: list[tuple[int, list[str]]]) -> tuple[list[str], list[list[str]]]:
    header = [name.strip() for name in numbered[0][1]]
    width, body = len(header), []
    for line, row in numbered[1:]:
        if len(row) != width:
            if any(row[width:]) or len(row) < len(header) - (not header[-1]):
                raise AxibenchError(f"broken CSV at line {line}: {len(row)} cells under a header of {width}", _FIX)
            row = [*row, ""][:width]
        body.append(row)
    columns = list(map(list, zip(*body, strict=True))) or [[] for _ in header]
    kept = [index for index, name in enumerate(header) if name or any(columns[index])]
    twice = [name for name, times in Counter(header[index] for index in kept).items() if times > 1]
    if twice:
        raise AxibenchError(f"duplicate column '{twice[0]}'", "One of them would be lost: rename one")
    return [header[index] for index in kept], [columns[index] for index in kept]


def _with_decimal_commas(cells: list[str]) -> list[Any]:
    """0,28 is a number between semicolons. 1,234 could be either of two, so it stays text."""
    if any("," in cell for cell in cells) and not any("." in cell for cell in cells):
        numbers = typed([cell.replace(",", ".") for cell in cells])
        clear = any(not re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in cells if "," in cell)
        if clear and type(numbers[0]) is not str:
            return numbers
    return typed(cells)


def _looks_tabular(text: str, delimiter: str, header: list[str], columns: list[list[Any]]) -> bool:
    if len(header) < 2 or not columns[0]:
        return False
    if any(name.count(" ") > 3 or re.search(r"[.!{}]$|^[\[{]|  ", name) for name in header):
        return False
    if 2 * sum(name[:1].isdigit() for name in header) >= len(header) and header[0][:1].isdigit():
        return False  # a log's timestamp, or a row of data
    sentence_like = delimiter != "\t" and f"{delimiter} " in text.lstrip().partition("\n")[0]
    return not sentence_like or (delimiter != "|" and any(type(column[0]) is not str for column in columns))
