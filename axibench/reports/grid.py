"""A Result's views as grids of cells, which every text renderer draws in its own way."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from axibench.model.result import Result, Row, Table, View


class Grid(NamedTuple):
    name: str
    title: str
    headings: list[str]
    types: list[str]
    rows: list[list[Any]]
    total: int  # rows before the cut
    bar: str = ""
    cards: bool = False

    def text(self) -> list[list[str]]:
        return [[shown(value, kind) for value, kind in zip(row, self.types, strict=True)] for row in self.rows]

    @property
    def numeric(self) -> list[bool]:
        return [kind not in ("text", "bool") for kind in self.types]


def grids(result: Result, full: bool = False, every_row: bool = False, trees: bool = True) -> Iterator[Grid]:
    """The default views or, with `full`, every table whole. Empty tables are left to the closing lines."""
    views = [View(name, tuple(table.columns)) for name, table in result.tables.items()] if full else result.views
    for view in views:
        table = result.tables[view.table]
        if not table.rows:
            continue
        total = len(table.rows)
        if view.tree and not every_row:
            table = table._replace(rows=_heaviest(table.rows, view))
        headings, types, rows = _pivot(table, view) if view.across else _project(table, view, trees)
        kept = rows if full or every_row else rows[: view.limit]
        if not kept:
            continue
        name = f"{view.columns[-1]}_by_{view.across}" if view.across == "rows" else view.table
        yield Grid(
            name,
            view.title or view.table.replace("_", " ").capitalize(),
            headings,
            types,
            kept,
            total if view.tree else len(rows),
            view.bar,
            view.cards,
        )


def _heaviest(rows: list[Row], view: View) -> list[Row]:
    """The heaviest branches of a tree, still in tree order."""
    kept = sorted(range(len(rows)), key=lambda index: -(rows[index][view.bar] or 0))[: view.limit]
    return [rows[index] for index in sorted(kept)]


def _project(table: Table, view: View, trees: bool) -> tuple[list[str], list[str], list[list[Any]]]:
    rows = [[row[name] for name in view.columns] for row in table.rows]
    if view.tree and trees:
        for cells, row in zip(rows, table.rows, strict=True):
            cells[0] = "  " * row["depth"] + row["name"]
    return list(view.columns), [table.columns[name] for name in view.columns], rows


def _pivot(table: Table, view: View) -> tuple[list[str], list[str], list[list[Any]]]:
    *keys, measure = view.columns
    across = list(dict.fromkeys(row[view.across] for row in table.rows))
    found: dict[tuple[Any, ...], dict[Any, Any]] = {}
    for row in table.rows:
        found.setdefault(tuple(row[name] for name in keys), {})[row[view.across]] = row[measure]
    first, later = keys[:2] if "tokenizer" in keys else keys[:1], slice(2 if "tokenizer" in keys else 1, None)
    headings = [*first, *(each if type(each) is str else f"{view.across}_{each}" for each in across), *keys[later]]
    types = [table.columns[name] for name in (*first, *[measure] * len(across), *keys[later])]
    return headings, types, [[*key[: len(first)], *map(cells.get, across), *key[later]] for key, cells in found.items()]


def shown(value: Any, kind: str = "text") -> str:
    """A value as a person reads it."""
    if value is None:
        return "" if kind == "text" else "–"
    if kind == "bool":
        return "yes" if value else "no"
    if kind == "usd":
        return ("-$" if value < 0 else "$") + (f"{abs(value):,.2f}" if abs(value) >= 10 else f"{abs(value):.4f}")
    pattern = {"int": ",.0f", "delta": "+,.0f", "float": ",.10g", "share": ".1f", "change": "+.1f"}.get(kind)
    if pattern is None:
        return f"{value:,}" if type(value) is int else printable(str(value))
    value = round(value, 1) + 0.0 if kind in ("share", "change") else value  # -0.0 becomes 0.0
    return format(value, pattern.lstrip("+") if value == 0 else pattern) + ("%" if kind in ("share", "change") else "")


def printable(text: str, keep: str = "") -> str:
    """Spells out what could move a terminal's cursor, start a line or reorder one."""
    if text.isprintable():
        return text
    with suppress(UnicodeError):  # in a C locale, a file's name comes as escaped bytes
        text = text.encode("utf-8", "surrogateescape").decode()
    unsafe = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"
    return re.sub(unsafe, lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text)


def label(key: str) -> str:
    return printable(key[:1].upper() + key[1:].replace("_", " "))
