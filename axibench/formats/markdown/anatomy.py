"""The scanner for Markdown tables and lists."""

from axibench.formats.anatomy.lines import scan_lines
from axibench.formats.anatomy.marks import HEADER, NEWLINE, PUNCTUATION, VALUE, plain
from axibench.formats.anatomy.rows import row_field
from axibench.formats.base import Specimen, Stretches
from axibench.formats.markdown import writer
from axibench.formats.outline import member_lines
from axibench.formats.sheet import sheet_of

_HEADER_LINES = 2  # the names, and the rule under them


def scan_markdown(specimen: Specimen, is_table: bool) -> Stretches:
    """Only our own Markdown is read, so each cell's text is known, and is looked for in turn."""
    text, root, document = specimen.text, specimen.root, specimen.document
    sheet, row = sheet_of(document), row_field(root, document)
    columns = [row.column(title) for title in sheet.names]
    lines = text.split("\n")
    above = len(member_lines(sheet.rest)) + 1 if sheet.rest else 0
    if above:
        yield from scan_lines("\n".join(lines[:above]), root)
    rows = writer.table_rows(document) if is_table else zip(*writer.list_columns(document), strict=True)
    for number, (line, cells) in enumerate(zip(lines[above:], rows, strict=True)):
        border, content = (HEADER, HEADER) if is_table and number < _HEADER_LINES else (PUNCTUATION, VALUE)
        line_break = NEWLINE if number or above else ""
        yield row, line_break + border
        at = 1
        for field, cell in zip(columns, cells, strict=True):
            start = line.find(cell, at)
            yield field, plain(line[at:start], border) + plain(cell, content)
            at = start + len(cell)
        yield row, plain(line[at:], border)
