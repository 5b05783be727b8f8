"""Tables with bars, for a person at a terminal."""

import textwrap
import unicodedata
from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from axibench.model.result import Result
from axibench.reports.grid import Grid, grids, label, printable, shown

_BOLD, _DIM, _RED, _GREEN, _YELLOW, _BLUE = "1", "2", "31", "32", "33", "36"
_WORDS = {
    **dict.fromkeys(("lossless", "pass", "holds"), _GREEN),
    **dict.fromkeys(("lossy", "unchecked", "holds with conditions"), _YELLOW),
    **dict.fromkeys(("unsupported", "not-checked", "skipped"), _DIM),
    **dict.fromkeys(("fail", "does not hold"), _RED),
}
_STRIPES = ("30;48;5;153", "30;48;5;223", "30;48;5;158", "30;48;5;225")
_GAP, _BAR, _NARROWEST, _MOST_LINES = 2, 20, 12, 6


class Screen:
    def __init__(self, width: int, colour: bool) -> None:
        self.width = max(width, 40)
        self.colour = colour

    def render(self, result: Result, hints: Sequence[str] = (), full: bool = False) -> str:
        blocks = [self.members(result.about), *(self._block(grid, full) for grid in grids(result, full))]
        blocks += [self.members(result.findings), [self._paint(printable(hint), _DIM) for hint in hints]]
        return "\n\n".join("\n".join(block) for block in blocks if block)

    def members(self, values: Mapping[str, Any]) -> list[str]:
        lines = []
        for key, value in values.items():
            name = label(key) + ":"
            head = self._paint(name, _RED if key == "error" else _BOLD)
            if isinstance(value, list | tuple):
                lines += [head, *(self._wrap("  " + printable(str(item)), "    ") for item in value)]
            else:
                lines.append(head + self._wrap(f"{name} {shown(value)}", "  ")[len(name) :])
        return lines

    def striped(self, pieces: Sequence[str]) -> str:
        """Text with each piece on a background that differs from its neighbours'."""
        painted = (
            "\n".join(self._paint(line, _STRIPES[index % len(_STRIPES)]) for line in lines)
            for index, piece in enumerate(pieces)
            if (lines := printable(piece, keep="\n\t").replace("\n", "↵\n").split("\n"))
        )
        return "".join(painted)

    def _wrap(self, text: str, indent: str) -> str:
        return textwrap.fill(text, self.width, subsequent_indent=indent, break_on_hyphens=False, break_long_words=False)

    def _paint(self, text: str, code: str | None) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self.colour and code and text else text

    def _block(self, grid: Grid, full: bool) -> list[str]:
        lines = [
            self._paint(printable(grid.title), _BOLD),
            *(self._cards(grid) if grid.cards else self._table(grid, full)),
        ]
        if len(grid.rows) < grid.total:
            lines.append(self._paint(f"{len(grid.rows)} of {grid.total:,} rows; --full shows all", _DIM))
        return lines

    def _cards(self, grid: Grid) -> list[str]:
        """A row's short cells make its heading, and each long one has a line of its own."""
        rows, lines = grid.text(), []
        long = [max(map(len, column)) > 28 for column in zip(*rows, strict=True)]
        for row in rows:
            cells = [
                each for each in zip(grid.headings, row, grid.numeric, long, strict=True) if each[1] not in ("", "–")
            ]
            short = [
                f"{label(name).lower()} {text}" if number else self._paint(text, _WORDS.get(text, _BOLD))
                for name, text, number, wide in cells
                if not wide
            ]
            lines += [
                "",
                "  ".join(short),
                *(self._wrap(f"  {label(name).lower()}: {text}", "    ") for name, text, _, wide in cells if wide),
            ]
        return lines

    def _table(self, grid: Grid, full: bool) -> list[str]:
        rows, numeric = [[label(heading).lower() for heading in grid.headings], *grid.text()], grid.numeric
        widths = [max(map(width_of, column)) for column in zip(*rows, strict=True)]
        room = self.width - _GAP * (len(widths) - 1)
        bar = min(_BAR, max(5, room - sum(widths) - _GAP)) if grid.bar else 0
        while sum(widths) + bar + _GAP * bool(bar) > room:
            widest = max(range(len(widths)), key=lambda index: 0 if numeric[index] else widths[index])
            if numeric[widest] or widths[widest] <= _NARROWEST:
                break
            widths[widest] = min(widths[widest] - 1, room)
        if bar:
            at = grid.headings.index(grid.bar)
            largest = max(abs(row[at] or 0) for row in grid.rows) or 1
            for cells, size in zip(rows, [0, *(abs(row[at] or 0) for row in grid.rows)], strict=True):
                cells.insert(at + 1, _bar(bar * size / largest))
            widths.insert(at + 1, bar)
            numeric.insert(at + 1, False)
        lines = []
        for index, cells in enumerate(rows):
            codes = [_DIM if index == 0 else _BLUE if cell[:1] in _BLOCKS else _WORDS.get(cell) for cell in cells]
            folded = [_fold(cell, width, full) for cell, width in zip(cells, widths, strict=True)]
            for parts in zip_longest(*folded, fillvalue=""):
                padded = map(self._cell, parts, widths, numeric, codes)
                lines.append((" " * _GAP).join(padded).rstrip())
        return lines

    def _cell(self, text: str, width: int, right: bool, code: str | None) -> str:
        padding = " " * (width - width_of(text))
        return padding + self._paint(text, code) if right else self._paint(text, code) + padding


_BLOCKS = tuple("▏▎▍▌▋▊▉█")


def _bar(cells: float) -> str:
    whole, eighths = divmod(max(round(cells * 8), cells > 0), 8)
    return "█" * whole + (_BLOCKS[eighths - 1] if eighths else "")


def width_of(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(0 if unicodedata.combining(each) else 1 + (unicodedata.east_asian_width(each) in "WF") for each in text)


def _fold(text: str, width: int, full: bool) -> list[str]:
    if width_of(text) <= width:
        return [text]
    letters = width if width_of(text) == len(text) else width // 2
    indent = " " * min(len(text) - len(text.lstrip(" ")), max(letters - 6, 0))  # a tree's row keeps its place
    kept = text.lstrip(" ")[: None if full else letters * (_MOST_LINES + 1)]
    lines = textwrap.wrap(kept, letters, initial_indent=indent, subsequent_indent=indent, break_on_hyphens=False)
    return lines if full or len(lines) <= _MOST_LINES else [*lines[: _MOST_LINES - 1], "…"]
