"""Scanners for CSV, TSV and Markdown."""

import re
from itertools import chain, repeat

from axibench.formats import markdown
from axibench.formats.anatomy.lines import scan_lines
from axibench.formats.anatomy.marks import COMMENT, HEADER, NEWLINE, PUNCTUATION, VALUE, Stretches, plain, scalar
from axibench.formats.base import Document
from axibench.formats.outline import member_lines
from axibench.model.fields import Field

_QUOTED = r' *"[^"]*(?:""[^"]*)*"'


def scan_delimited(text: str, root: Field, document: Document, written: bool) -> Stretches:
    """`written` is our own text. Any other may have a title above its header, and another delimiter."""
    row = _row_field(root, document)
    above = "".join(f"# {line}\n" for line in member_lines(document.sheet.rest)) if written else ""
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


def scan_markdown(text: str, root: Field, document: Document, name: str) -> Stretches:
    """Only our own Markdown is read, so each cell's text is known, and is looked for in turn."""
    sheet, row = document.sheet, _row_field(root, document)
    columns = [row.column(title) for title in sheet.names]
    lines = text.split("\n")
    above = len(member_lines(sheet.rest)) + 1 if sheet.rest else 0
    if above:
        yield from scan_lines("\n".join(lines[:above]), root)
    is_table = name != "markdown-list"
    rows = markdown.table_rows(document) if is_table else zip(*markdown.list_columns(document), strict=True)
    for number, (line, cells) in enumerate(zip(lines[above:], rows, strict=True)):
        letters = (HEADER, HEADER) if is_table and number < 2 else (PUNCTUATION, VALUE)
        yield row, NEWLINE * bool(number or above) + letters[0]
        at = 1
        for field, cell in zip(columns, cells, strict=True):
            start = line.find(cell, at)
            yield field, plain(line[at:start], letters[0]) + plain(cell, letters[1])
            at = start + len(cell)
        yield row, plain(line[at:], letters[0])


def _row_field(root: Field, document: Document) -> Field:
    if document.collection:
        return root.at(document.collection.at).element()
    return root.children[0] if "wrapper key" in document.sheet.losses else root


def _name(cell: str) -> str:
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if cell.startswith('"') else cell


def _find_header(text: str, row: Field) -> tuple[int, str]:
    """The start of the line, and the delimiter, that name the most fields."""
    lines = list(re.finditer(r"(?m)^.+", text[:100_000]))[:50]
    candidates = [(line.start(), delimiter, line[0]) for line in lines for delimiter in ",\t;|"] or [(0, ",", "")]
    return max(candidates, key=lambda each: len({row.column(_name(cell)) for cell in each[2].split(each[1])} - {row}))[
        :2
    ]
