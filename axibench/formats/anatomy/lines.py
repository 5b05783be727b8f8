"""The scanner for TOON, and for the `key: value` lines of the other formats."""

import re
from itertools import chain, repeat
from typing import NamedTuple

from axibench.formats.anatomy import marks
from axibench.formats.anatomy.marks import COMMENT, HEADER, HINT, KEY, STRING, gap, plain, scalar, unquoted
from axibench.formats.base import Stretches
from axibench.model.fields import Field

_MEMBER = re.compile(rf'({STRING}|[^"\[\n]*?)(\[\d+(:?)([|\t]?)\](\{{.*?\}})?)?(:(?: |$))')
_LEAD = re.compile(r"( *)((?:-(?: |$))*)")
# Indents left of the margin, so that no line closes these levels by its own indent.
_DOCUMENT, _SECTION = -2, -1


class _Level(NamedTuple):
    indent: int
    field: Field
    columns: tuple[Field, ...] = ()  # of a table, whose rows follow
    delimiter: str = ","
    keyed: bool = False


def scan_lines(text: str, root: Field, sections: bool = False, prefix: str = "") -> Stretches:
    """With `sections`, a heading or a bare `name:` also covers the unindented lines below it."""
    stack = [_Level(_DOCUMENT, root)]
    hints = root.member("help")
    lines = text.split("\n")
    for number, line in enumerate(lines):
        line_break = marks.NEWLINE if number else ""
        start = line_break + plain(prefix, marks.PUNCTUATION)
        line = line[len(prefix) :]
        if sections and line.startswith("## "):
            stack[1:] = [_Level(_SECTION, root.member(unquoted(line[3:])))]
            yield stack[1].field, start + plain(line, HEADER)
            continue
        spaces, dashes = _LEAD.match(line).groups()  # type: ignore[union-attr]
        indent = len(spaces)
        if not sections and not prefix and line.startswith("#", indent):
            yield root, start + marks.INDENT * indent + plain(line[indent:], COMMENT)
            continue
        closed_from = indent + 1 if dashes else indent  # a list may stand at its key's own indent
        while line and stack[-1].indent >= closed_from:
            stack.pop()
        level, start = stack[-1], start + marks.INDENT * indent
        if level.field is hints and hints is not root:
            yield hints, start + plain(line[indent:], HINT)
        elif level.columns and line:
            yield from _row(line[indent:], level, start)
        else:
            field = level.field
            for _ in range(0, len(dashes), 2):
                stack.append(_Level(indent + 1, field := field.element()))
                indent += 2
            below = lines[number + 1] if number + 1 < len(lines) else " "
            opens_section = sections and indent == 0 and line.endswith(":") and not below.startswith((" ", "-"))
            rest = line[len(spaces + dashes) :]
            yield from _member(rest, field, start + gap(dashes), stack, _SECTION if opens_section else indent, hints)


def _member(line: str, parent: Field, start: str, stack: list[_Level], indent: int, hints: Field) -> Stretches:
    found = _MEMBER.match(line)
    if found is None:
        yield parent, start + scalar(line)
        return
    key, header, keyed, delimiter, names, colon = found.groups("")
    field, rest, delimiter = parent.member(unquoted(key)) if key else parent, line[found.end() :], delimiter or ","
    if field is hints and field is not parent:
        stack.append(_Level(indent, field))
        yield field, start + plain(line, HINT)
        return
    yield field, start + scalar(key, KEY) + plain(header.removesuffix(names), HEADER)
    columns: list[Field] = []
    if names:
        yield from _header(names, delimiter, field, bool(keyed), columns)
    yield field, plain(colon, HEADER if header else marks.PUNCTUATION)
    if not rest:
        stack.append(_Level(indent, field, tuple(columns), delimiter, bool(keyed)))
    elif header:
        yield from _row(rest, _Level(indent, field, (field.element(),), delimiter), "")
    else:
        yield field, scalar(rest)


def _header(names: str, delimiter: str, table: Field, keyed: bool, columns: list[Field]) -> Stretches:
    """`{a,b{c,d}}`, whose leaves become the columns."""
    groups = [table.children[0] if keyed and table.children else table.element()]
    yield table, HEADER
    for lead, name, opens in re.findall(rf'([{delimiter}]?)(?:({STRING}|[^{{}}"{delimiter}]+)(\{{?)|\}})', names[1:]):
        if not name:
            yield groups.pop() if len(groups) > 1 else table, HEADER * (len(lead) + 1)
            continue
        field = groups[-1].member(unquoted(name))
        if opens:
            groups.append(field)
        else:
            columns.append(field)
        yield field, plain(lead + name + opens, HEADER)


def _row(line: str, level: _Level, start: str) -> Stretches:
    columns, found = level.columns, _MEMBER.match(line) if level.keyed else None
    if found:
        entry = level.field.member(unquoted(found[1]))
        line, columns = line[found.end() :], tuple(_under(entry, column, level.field) for column in columns)
        yield entry, start + scalar(found[1], KEY) + gap(found[0][len(found[1]) :])
    elif start:
        yield level.field.element(), start
    cells = re.findall(rf"(?:^|[{level.delimiter}])({STRING}(?![^{level.delimiter}])|[^{level.delimiter}]*)", line)
    for at, (cell, field) in enumerate(zip(cells, chain(columns, repeat(columns[-1])), strict=False)):
        separator = marks.PUNCTUATION if at else ""
        yield field, separator + scalar(cell)


def _under(entry: Field, column: Field, table: Field) -> Field:
    """The same column, under this entry of a keyed table."""
    if column.parent is None or column.depth <= table.depth + 1:
        return entry
    return _under(entry, column.parent, table).member(column.key)
