"""Text for an agent: TOON for tables, `key: value` for the rest, and hints last. The whole is valid TOON."""

from collections.abc import Mapping, Sequence
from typing import Any

import toons

from axibench.model.columns import ColumnType
from axibench.model.result import Hint, Result
from axibench.reports.cells import printable
from axibench.reports.grid import Grid, grids

_LONGEST = 300  # characters of a cell, unless everything is asked for


def render(result: Result, hints: Sequence[Hint | str] = (), full: bool = False) -> str:
    lines = members(result.about)
    cut = False
    for grid in grids(result, full, trees=False):
        lines.append(_table(grid, full))
        if len(grid.rows) < grid.total:
            cut = True
            lines.append(f"{grid.name}_count: {len(grid.rows)} of {grid.total}")
    if cut:
        hints = [*hints, "Add --full for every row and column"]
    return "\n".join([*lines, *members({**result.findings, "help": list(map(str, hints))})])


def members(values: Mapping[str, Any]) -> list[str]:
    lines = []
    for key, value in values.items():
        name = toons.dumps({printable(key): 0})[:-3] if not key.replace("-", "_").isidentifier() else key
        if not isinstance(value, list | tuple):
            text = printable(str(value))
            lines.append(f"{name}: {toons.dumps(text) if text[:1] in ('', chr(34), '[') else text}")
        elif value:
            lines += [f"{name}[{len(value)}]:", *(f"  - {_item(printable(str(item)))}" for item in value)]
    return lines


def _item(text: str) -> str:
    """A colon would make a list item an object."""
    return toons.dumps(text) if ":" in text or text[:1] in '"[-' else text


def _table(grid: Grid, full: bool) -> str:
    def cell(value: Any, kind: ColumnType) -> Any:
        if value is not None and kind.is_percentage:
            return round(value, 1) + 0.0  # adding 0.0 makes -0.0 plain 0.0
        if value is None or kind is not ColumnType.TEXT:
            return value
        text = printable(value, keep="\n\t")
        return text if full or len(text) <= _LONGEST else f"{text[:_LONGEST]}... ({len(text)} chars, see --full)"

    headings = [
        printable(f"{name}_pct" if kind.is_percentage else name)
        for name, kind in zip(grid.headings, grid.types, strict=True)
    ]
    rows = [dict(zip(headings, map(cell, row, grid.types), strict=True)) for row in grid.rows]
    return toons.dumps({grid.name: rows})
