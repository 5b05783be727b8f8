"""Tables with bars, for a person at a terminal. rich lays them out, so this is imported only for a terminal."""

import io
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from rich.bar import Bar
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from axibench.model.result import Hint, Result
from axibench.reports.cells import UNKNOWN, label, printable, shown
from axibench.reports.grid import Grid, grids

_STYLE_OF_STATE = {
    **dict.fromkeys(("lossless", "pass", "holds"), "green"),
    **dict.fromkeys(("lossy", "unchecked", "holds with conditions"), "yellow"),
    **dict.fromkeys(("unsupported", "not-checked", "skipped", "waived"), "dim"),
    **dict.fromkeys(("fail", "does not hold"), "red"),
}
_STRIPES = tuple(f"black on color({pastel})" for pastel in (153, 223, 158, 225))
_NARROWEST_SCREEN = 40  # below this no table fits, and the terminal may as well wrap it
_GAP = 2  # spaces between columns
_BAR_WIDTHS = range(5, 21)  # enough to rank rows by eye, and no more than a quarter of a usual screen
_LONGEST_CELL = 300  # characters, unless everything is asked for, so that one cell cannot fill the screen
_LONGEST_IN_A_HEADING = 28  # characters of a cell that can share a card's first line


class Screen:
    def __init__(self, width: int, colour: bool) -> None:
        self.width = max(width, _NARROWEST_SCREEN)
        self.colour = colour

    def render(self, result: Result, hints: Sequence[Hint] = (), full: bool = False) -> str:
        blocks = [self.members(result.about)]
        waiting = list(grids(result, full))
        while waiting:
            grid = waiting.pop(0)
            parts = waiting.pop(0) if waiting and _goes_under(waiting[0], grid) else None
            blocks.append(self._grid(grid, full, parts))
        blocks.append(self.members(result.findings))
        blocks.append("\n".join(map(self.hint, hints)))
        return "\n\n".join(filter(None, blocks))

    def hint(self, hint: Hint) -> str:
        line = printable(str(hint))
        if cell_len(line) <= self.width:
            return self._unwrapped(Text(line, "dim"))
        if not hint.order:
            return self._paragraph(Text(line, "dim"))
        purpose = self._paragraph(Text(printable(hint.purpose), "dim"), indent=2)
        return f"{self._unwrapped(Text(printable(hint.order), 'dim'))}\n{purpose}"

    def members(self, values: Mapping[str, Any]) -> str:
        lines = []
        for key, value in values.items():
            name = Text(label(key) + ":", "red" if key == "error" else "bold")
            if isinstance(value, list | tuple):
                lines.append(self._unwrapped(name))
                lines += [self._paragraph(Text(shown(item)), indent=2) for item in value]
            else:
                lines.append(self._paragraph(Text.assemble(name, " ", shown(value))))
        return "\n".join(lines)

    def striped(self, pieces: Sequence[str]) -> str:
        """Text with each piece on a background that differs from its neighbours'."""
        text = Text()
        for index, piece in enumerate(pieces):
            text.append(printable(piece, keep="\n\t").replace("\n", "↵\n"), _STRIPES[index % len(_STRIPES)])
        return self._unwrapped(text)

    def _grid(self, grid: Grid, full: bool, parts: Grid | None) -> str:
        lines = [self._paragraph(Text(printable(grid.title), "bold"))]
        rows = grid.text() if full else [list(map(_shortened, row)) for row in grid.text()]
        table = None if grid.cards else self._table(grid, rows)
        lines.append(self._drawn(table) if table else self._cards(grid, rows, parts))
        if len(grid.rows) < grid.total:
            lines.append(self._unwrapped(Text(f"{len(grid.rows)} of {grid.total:,} rows; --full shows all", "dim")))
        return "\n".join(lines)

    def _table(self, grid: Grid, rows: list[list[str]]) -> Table | None:
        """None if the screen is too narrow to hold it without splitting a word."""
        headings = [label(heading).lower() for heading in grid.headings]
        columns = list(zip(headings, *rows, strict=True))
        least = [max(map(_longest_word, column)) for column in columns]
        widths = [max(map(cell_len, column)) for column in columns]
        room = self.width - _GAP * (len(columns) - 1)
        if sum(least) > room:
            return None
        bar = 0
        if grid.bar and room - sum(least) - _GAP >= min(_BAR_WIDTHS):  # the bars go before any word is split
            bar = min(max(room - sum(widths) - _GAP, min(_BAR_WIDTHS)), max(_BAR_WIDTHS))
            room -= bar + _GAP
        # rich would narrow a column past its longest word, so each is told its width.
        while sum(widths) > room:
            widest = max((at for at, width in enumerate(widths) if width > least[at]), key=widths.__getitem__)
            widths[widest] -= 1
        table = Table(box=None, padding=(0, _GAP, 0, 0), pad_edge=False, header_style="dim")
        for heading, name, width, numeric in zip(headings, grid.headings, widths, grid.numeric, strict=True):
            table.add_column(Text(heading), justify="right" if numeric else "left", width=width)
            if bar and name == grid.bar:
                table.add_column(width=bar)
        bars = _bars(grid) if bar else []
        for number, row in enumerate(rows):
            cells: list[RenderableType] = [Text(cell, _STYLE_OF_STATE.get(cell, "")) for cell in row]
            if bars:
                cells.insert(grid.headings.index(grid.bar) + 1, bars[number])
            table.add_row(*cells)
        return table

    def _cards(self, grid: Grid, rows: list[list[str]], parts: Grid | None) -> str:
        """A row's short cells make its heading, and each long one has a line of its own."""
        is_long = [max(map(len, column)) > _LONGEST_IN_A_HEADING for column in zip(*rows, strict=True)]
        under: dict[str, list[str]] = defaultdict(list)
        if parts:
            for card, *cells in parts.text():
                under[card].append(self._paragraph(Text("- " + ": ".join(map(_shortened, cells))), indent=2))
        lines = []
        for row in rows:
            heading, details = [], []
            for name, cell, numeric, long in zip(grid.headings, row, grid.numeric, is_long, strict=True):
                if cell in ("", UNKNOWN):
                    continue
                if long:
                    details.append(self._paragraph(Text(f"{label(name).lower()}: {cell}"), indent=2))
                elif numeric:
                    heading.append(Text(f"{label(name).lower()} {cell}"))
                else:
                    heading.append(Text(cell, _STYLE_OF_STATE.get(cell, "bold")))
            lines += ["", self._paragraph(Text("  ").join(heading)), *details, *under[row[0]]]
        return "\n".join(lines)

    def _paragraph(self, text: Text, indent: int = 0) -> str:
        """Wrapped between words, with the lines after the first set in. A word wider than the screen stays whole."""
        hanging = indent + 2
        width = max(self.width - hanging, _longest_word(text.plain))
        first, *others = text.wrap(self._console(width), width)
        lines = [Padding.indent(first, indent), *(Padding.indent(line, hanging) for line in others)]
        return self._drawn(Group(*lines), width + hanging + 1)

    def _unwrapped(self, text: Text) -> str:
        console = self._console(self.width)
        with console.capture() as captured:
            console.print(text, soft_wrap=True, end="")
        return captured.get()

    def _drawn(self, renderable: RenderableType, width: int | None = None) -> str:
        console = self._console(width or self.width)
        with console.capture() as captured:
            console.print(renderable)
        return "\n".join(line.rstrip() for line in captured.get().splitlines())

    def _console(self, width: int) -> Console:
        colours: Literal["256"] | None = "256" if self.colour else None
        return Console(file=io.StringIO(), width=width, height=1, color_system=colours, force_jupyter=False)


def _goes_under(parts: Grid, grid: Grid) -> bool:
    return grid.cards and parts.cards and parts.headings[0] == grid.headings[0]


def _bars(grid: Grid) -> list[Bar]:
    at = grid.headings.index(grid.bar)
    sizes = [abs(row[at] or 0) for row in grid.rows]
    return [Bar(max(sizes) or 1, 0, size, color="cyan") for size in sizes]


def _longest_word(text: str) -> int:
    """In cells. The first word counts with its indent, which is its place in a tree."""
    indent = len(text) - len(text.lstrip(" "))
    first, *others = text.split() or [""]
    return max([indent + cell_len(first), *map(cell_len, others)])


def _shortened(cell: str) -> str:
    if len(cell) <= _LONGEST_CELL:
        return cell
    kept = cell[:_LONGEST_CELL]
    return (kept.rpartition(" ")[0] or kept) + " …"
