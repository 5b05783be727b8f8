"""The scanner for diagnostics and search hits."""

import re

from axibench.formats.anatomy.marks import LINE, NEWLINE, PUNCTUATION, VALUE, padded, plain
from axibench.formats.base import Specimen, Stretches
from axibench.formats.beside import field_beside, rows_field
from axibench.formats.diagnostics.layout import Role, lay_out
from axibench.formats.diagnostics.patterns import fields_of
from axibench.model.fields import Field


def scan_diagnostics(specimen: Specimen) -> Stretches:
    root = specimen.root
    row = rows_field(root)
    lines = lay_out(specimen.text)
    total = sum(line.role in (Role.ROW, Role.CONTEXT) for line in lines)
    rows_above = 0
    for number, line in enumerate(lines):
        if number:
            yield row, NEWLINE
        if line.role in (Role.ROW, Role.CONTEXT):
            rows_above += 1
        if line.path:
            yield row.member("path"), plain(line.path, VALUE) + PUNCTUATION
        if line.found:
            yield from _cells(line.found, row)
        elif line.role is Role.DETAIL:
            yield row.member("detail"), plain(line.text, VALUE)
        elif line.role is Role.OTHER:
            yield field_beside(root, rows_above, total), plain(line.text, LINE)
        else:
            yield row, padded(line.text)


def _cells(found: re.Match[str], row: Field) -> Stretches:
    """Each cell, with the marks that lead up to it."""
    text, at, owner = found.string, found.start(), row
    for group, (field, cell) in enumerate(zip(fields_of(found.re), found.groups(), strict=True), 1):
        if cell is not None:
            start, end = found.span(group)
            owner = row.member(field)
            yield owner, padded(text[at:start]) + plain(cell, VALUE)
            at = end
    if at < len(text):
        yield owner, padded(text[at:])
