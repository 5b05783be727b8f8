"""Markdown tables and lists. Tables are not padded: padding only adds tokens."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any

from axibench.formats.base import Document, Losses, joined
from axibench.formats.outline import member_lines
from axibench.formats.sheet import ABSENT, sheet_of, spell
from axibench.model.losses import Loss


def _in_line(text: str) -> str:
    return text.replace("\r\n", "<br>").replace("\n", "<br>").replace("\r", "<br>")


def _in_cell(text: str) -> str:
    padding = " " if text.endswith("\\") else ""  # or it would escape the border of a tight table
    return _in_line(text.replace("\\", "\\\\").replace("|", "\\|")) + padding


def _cells(column: list[Any], escape: Callable[[str], str], null: str = "") -> list[str]:
    cells = spell(column, null=null)
    return list(map(escape, cells)) if re.search(r"[\\|\r\n]", "".join(cells)) else cells


def _under_preamble(document: Document, lines: Iterable[str]) -> str:
    above = member_lines(sheet_of(document).rest)
    return joined(chain(above, [""], lines) if above else lines)


def table_rows(document: Document, rule: str = "-") -> Iterator[tuple[str, ...]]:
    """The header, the rule under it, and each row."""
    sheet = sheet_of(document)
    head = [tuple(map(_in_cell, sheet.names)), (rule,) * len(sheet.names)]
    return chain(head, zip(*(_cells(column, _in_cell) for column in sheet.columns), strict=True))


def table_encoder(gap: str, rule: str) -> Callable[[Document], str]:
    def encode(document: Document) -> str:
        line = "|" + f"{gap}%s{gap}|" * len(sheet_of(document).names)
        return _under_preamble(document, map(line.__mod__, table_rows(document, rule)))

    return encode


def table_losses(document: Document, text: str) -> Losses:
    sheet = sheet_of(document)
    if any(None in column for column in sheet.columns):
        return (Loss.TYPES, Loss.NULLS, *sheet.losses)
    return (Loss.TYPES, *sheet.losses)


def list_losses(document: Document, text: str) -> Losses:
    return (Loss.FIELD_NAMES, Loss.TYPES, *sheet_of(document).losses)


def list_columns(document: Document) -> list[list[str]]:
    """A field that some rows lack is named, since its place would not tell."""
    columns: list[list[str]] = []
    for name, column in zip(sheet_of(document).names, sheet_of(document).columns, strict=True):
        cells = _cells(column, _in_line, "null")
        if ABSENT in column:
            label = _in_line(name)
            cells = ["" if value is ABSENT else f"{label}: {text}" for value, text in zip(column, cells, strict=True)]
        elif not columns:
            for row, value in enumerate(column):  # in place, since a second list of cells would double the memory
                if type(value) is int:
                    cells[row] = f"#{value}"
        if "" in column:
            cells = ['""' if value == "" and not text else text for value, text in zip(column, cells, strict=True)]
        columns.append(cells)
    return columns


def dump_list(document: Document) -> str:
    """`- #1 title — state (the, rest)`"""
    columns = list_columns(document)
    rows = zip(*columns, strict=True)
    if any("" in column for column in columns):
        filled = (tuple(filter(None, row)) for row in rows)
        return _under_preamble(document, (_item(len(present)) % present for present in filled))
    return _under_preamble(document, map(_item(len(columns)).__mod__, rows))


def _item(fields: int) -> str:
    """The template of a line with this many fields."""
    leading = [" %s", " %s", " — %s"][:fields]
    others = ["%s"] * (fields - len(leading))
    line = "-" + "".join(leading)
    return f"{line} ({', '.join(others)})" if others else line
