"""The scanner for blocks of `key: value` lines."""

from axibench.formats.anatomy.marks import INDENT, KEY, LINE, NEWLINE, VALUE, padded, plain
from axibench.formats.base import Specimen, Stretches
from axibench.formats.beside import field_beside, rows_field
from axibench.formats.key_value.layout import Line, Role, lay_out


def scan_key_value(specimen: Specimen) -> Stretches:
    root, layout = specimen.root, lay_out(specimen.text)
    parts = [layout.above, *(block.lines for block in layout.blocks)]
    has_others = any(line.role is Role.OTHER for lines in parts for line in lines)
    row = rows_field(root) if has_others else root.element()
    line_break = ""
    for rows_above, lines in enumerate(parts):
        for line in lines:
            if line.role is Role.OTHER:
                yield field_beside(root, rows_above, len(layout.blocks)), line_break + plain(line.text, LINE)
            elif line.role is Role.GAP:
                yield row, line_break + padded(line.text)
            else:
                yield row.member(line.key), line_break + _letters(line)
            line_break = NEWLINE


def _letters(line: Line) -> str:
    text = line.text.lstrip(" \t")
    indent = INDENT * (len(line.text) - len(text))
    if line.found is None:
        return indent + plain(text, VALUE)
    colon = line.text[line.found.end("key") : line.found.start("value")]
    return indent + plain(line.key, KEY) + padded(colon) + plain(line.found["value"], VALUE)
