"""A Result's views as grids of cells, which every text renderer draws in its own way."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from axibench.model.columns import ColumnType
from axibench.model.result import Result, Row, Table, View
from axibench.reports.cells import shown_together


class Grid(NamedTuple):
    name: str
    title: str
    headings: list[str]
    types: list[ColumnType]
    rows: list[list[Any]]
    total: int  # rows before the cut
    bar: str = ""
    cards: bool = False

    def text(self) -> list[list[str]]:
        columns = map(shown_together, zip(*self.rows, strict=True), self.types)
        return [list(row) for row in zip(*columns, strict=True)]

    @property
    def numeric(self) -> list[bool]:
        return [kind not in (ColumnType.TEXT, ColumnType.BOOL) for kind in self.types]


class _Cells(NamedTuple):
    headings: list[str]
    types: list[ColumnType]
    rows: list[list[Any]]


def grids(result: Result, full: bool = False, every_row: bool = False, trees: bool = True) -> Iterator[Grid]:
    """The default views or, with `full`, every table whole. Empty tables are left to the closing lines."""
    views = [View(name, tuple(table.columns)) for name, table in result.tables.items()] if full else result.views
    for view in views:
        table = result.tables[view.table]
        if not table.rows:
            continue
        every_branch = len(table.rows)
        if view.tree and not every_row:
            table = table._replace(rows=_heaviest(table.rows, view))
        cells = _pivot(table, view) if view.across else _project(table, view, trees)
        kept = cells.rows if full or every_row else cells.rows[: view.limit]
        if kept:
            yield Grid(
                name=f"{view.columns[-1]}_by_{view.across}" if view.across == "rows" else view.table,
                title=view.title or view.table.replace("_", " ").capitalize(),
                headings=cells.headings,
                types=cells.types,
                rows=kept,
                total=every_branch if view.tree else len(cells.rows),
                bar=view.bar,
                cards=view.cards,
            )


def _heaviest(rows: list[Row], view: View) -> list[Row]:
    """The heaviest branches of a tree, still in tree order."""
    kept = sorted(range(len(rows)), key=lambda index: -(rows[index][view.bar] or 0))[: view.limit]
    return [rows[index] for index in sorted(kept)]


def _project(table: Table, view: View, trees: bool) -> _Cells:
    rows = [[row[name] for name in view.columns] for row in table.rows]
    if view.tree and trees:
        for cells, row in zip(rows, table.rows, strict=True):
            cells[0] = "  " * row["depth"] + row["name"]
    return _Cells(list(view.columns), [table.columns[name] for name in view.columns], rows)


def _pivot(table: Table, view: View) -> _Cells:
    """What names a row stands to the left of the figures, and what describes it to the right."""
    *keys, measure = view.columns
    naming = 2 if "tokenizer" in keys else 1
    left, right = keys[:naming], keys[naming:]
    across = list(dict.fromkeys(row[view.across] for row in table.rows))
    figures: dict[tuple[Any, ...], dict[Any, Any]] = {}
    for row in table.rows:
        figures.setdefault(tuple(row[name] for name in keys), {})[row[view.across]] = row[measure]
    middle = [each if type(each) is str else f"{view.across}_{each}" for each in across]
    return _Cells(
        headings=[*left, *middle, *right],
        types=[table.columns[name] for name in (*left, *(measure for _ in across), *right)],
        rows=[[*key[:naming], *map(found.get, across), *key[naming:]] for key, found in figures.items()],
    )
