"""The scanner for CSV and TSV."""

import re
from itertools import chain, islice, repeat

from axibench.formats.anatomy.lines import scan_lines
from axibench.formats.anatomy.marks import COMMENT, HEADER, NEWLINE, PUNCTUATION, plain, scalar
from axibench.formats.anatomy.prose import scan_prose
from axibench.formats.anatomy.rows import row_field
from axibench.formats.base import Specimen, Stretches
from axibench.formats.delimited.writer import preamble
from axibench.formats.sheet import sheet_of
from axibench.model.errors import Unsupported
from axibench.model.fields import Field

# How far down the header is looked for. A title and notes above it take a few lines.
_HEADER_LINES, _HEADER_CHARACTERS = 50, 100_000
_QUOTED = r' *"[^"]*(?:""[^"]*)*"'


def scan_delimited(specimen: Specimen) -> Stretches:
    """Text that we did not write may have a title above its header, and another delimiter."""
    text, root, document = specimen.text, specimen.root, specimen.document
    try:
        sheet = sheet_of(document)
    except Unsupported:  # a header with nothing under it
        yield from scan_prose(text, root)
        return
    row = row_field(root, document)
    above = preamble(sheet) if specimen.written else ""
    if above:
        yield from scan_lines(above[:-1], root, prefix="# ")
        yield root, NEWLINE
    text = text[len(above) :]
    start, delimiter = _find_header(text, row)
    yield root, plain(text[:start], COMMENT)
    columns: list[Field] = []
    fields, in_header = iter(columns), True
    cell_pattern = re.compile(rf"(\n|[{delimiter}]|)({_QUOTED}(?![^{delimiter}\n])|[^{delimiter}\n]*)")
    for lead, cell in (found.groups() for found in cell_pattern.finditer(text, start) if found[0]):
        if lead == "\n":
            fields, in_header = chain(columns, repeat(row)), False
            yield row, NEWLINE
            lead = ""
        if in_header:
            if lead and not columns:  # the first column has no name, as in a pandas index
                columns.append(row.column(""))
            columns.append(row.column(_name(cell)))
            yield columns[-1], plain(lead + cell, HEADER)
        else:
            yield next(fields), PUNCTUATION * len(lead) + scalar(cell)


def _name(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell


def _find_header(text: str, row: Field) -> tuple[int, str]:
    """The start of the line, and the delimiter, that name the most fields."""
    best, most_named = (0, ","), -1
    for line in islice(re.finditer(r"(?m)^.+", text[:_HEADER_CHARACTERS]), _HEADER_LINES):
        for delimiter in ",\t;|":
            named = len({row.column(_name(cell)) for cell in line[0].split(delimiter)} - {row})
            if named > most_named:
                best, most_named = (line.start(), delimiter), named
    return best
