"""CSV and TSV. What stood beside the rows, such as a total, goes above them as `# key: value` comments."""

import csv
import io
import re
from typing import Any

from axibench.formats.base import Document, Format, Losses
from axibench.formats.outline import member_lines
from axibench.formats.sheet import ABSENT, spell
from axibench.model.payload import MAX_BYTES

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?([eE][-+]?[0-9]+)?")
_BOOLEANS = {spelling: word == "true" for word in ("true", "false") for spelling in (word, word.title(), word.upper())}


def records(text: str, delimiter: str, **dialect: Any) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_BYTES))
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, **dialect)


def typed(cells: list[str]) -> list[Any]:
    """A column as numbers or booleans if every cell is one, and nothing of any cell would be lost."""
    if all(map(_BOOLEANS.__contains__, cells)):
        return list(map(_BOOLEANS.__getitem__, cells))
    if not all(map(_NUMBER.fullmatch, cells)) or max(map(len, cells)) > 4000:
        return cells
    if not re.search("[.eE]", "".join(cells)):
        return list(map(int, cells))
    numbers = [int(text) if text.lstrip("-").isdigit() else float(text) for text in cells]
    if list(map(str, numbers)) == cells:
        return numbers
    # 9.50 beside 3.25 is a price. 1.10 beside 1.2 is a version, and 12e34 is a hash.
    fractions = [match for match in map(_NUMBER.fullmatch, cells) if match and (match[1] or match[2])]
    places = {len(match[1] or "") for match in fractions}
    exact = all(len(match[0].lstrip("-0.")) <= 16 and abs(float(match[0])) < 1e300 for match in fractions)
    scientific = any(re.match("[eE][-+]", match[2] or "") for match in fractions)  # as a spreadsheet writes 9.5E+00
    return numbers if exact and (scientific or (len(places) == 1 and 0 not in places)) else cells


def _format(name: str, delimiter: str) -> Format:
    needs_quotes = re.compile(f'["\r\n{delimiter}]').search

    def quoted(text: str) -> str:
        return '"' + text.replace('"', '""') + '"' if needs_quotes(text) else text

    def preamble(document: Document) -> str:
        return "".join(f"# {line}\n" for line in member_lines(document.sheet.rest))

    def encode(document: Document) -> str:
        # Not csv.writer, which leaves a bare carriage return unquoted and is three times slower.
        sheet = document.sheet
        columns = [[title, *spell(column)] for title, column in zip(sheet.names, sheet.columns, strict=True)]
        columns = [list(map(quoted, column)) if needs_quotes("".join(column)) else column for column in columns]
        lines = map(delimiter.join, zip(*columns, strict=True)) if columns[1:] else (c or '""' for c in columns[0])
        return preamble(document) + "\n".join(lines)

    def losses(document: Document, text: str) -> Losses:
        sheet = document.sheet
        found = list(sheet.losses)
        decoded = zip(*records(text[len(preamble(document)) :], delimiter), strict=True)
        for column, (_, *cells) in zip(sheet.columns, decoded, strict=True):
            if (back := typed(cells)) != column:
                changed = {type(old) for old, new in zip(column, back, strict=True) if old != new}
                found += ["nulls"] * (type(None) in changed)
                found += ["types"] * bool(changed - {type(None), type(ABSENT), dict, list})
        return tuple(dict.fromkeys(found))

    return Format(name, encode, losses)


FORMATS = [_format("csv", ","), _format("tsv", "\t")]
