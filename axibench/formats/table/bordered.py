"""Tables with a border between their cells: drawn in Unicode or ASCII, or written in Markdown."""

import re
from itertools import islice, pairwise

from axibench.formats.table.grid import MOST_TITLES, Cells, Grid, empty_cells, is_hollow, stacked, unwrapped
from axibench.formats.table.headings import FIGURE

BARS = "|│┃║"
_RULE = re.compile(r"(?=.*[-=─━═])[-=+:| \u2500-\u257f]+")
_STUBS = re.compile(r" *[╷╵][╷╵ ]*")  # the ends of the bars, in a table with no frame
_BAR = re.compile(f"[{BARS}]")
_MARKDOWN_RULE = re.compile(r"\|? *:?-+:? *(?:\| *:?-+:? *)*\|?")
_MARKDOWN_BAR = re.compile(r"(?<!\\)\|")
_MARKDOWN_ESCAPE = re.compile(r"\\([\\|])")
# Unbroken across the first border. A compiler's `  |  ----` under a line of source is not.
_UNDERLINE = re.compile(r" *[^ ]?[-=─━═]+[^-=─━═ ][-=─━═]")
_DRAWN_RULE = re.compile(r"[-=]{2}|\+[-=]|[─━═]")  # which a row of lone dashes has not


def read_bordered(lines: list[str], guessing: bool) -> Grid | None:
    tops = islice((at for at, line in enumerate(lines) if line.strip()), MOST_TITLES + 2)
    for at in tops:
        line = lines[at].strip()
        if not at or not _RULE.fullmatch(line):
            continue
        if "|" in line and "|" in lines[at - 1] and _MARKDOWN_RULE.fullmatch(line):
            return _markdown(lines, at)
    return _drawn(lines, guessing)


def _markdown(lines: list[str], rule: int) -> Grid | None:
    headings = _markdown_cells(lines[rule - 1])
    width = len(headings)
    if width < 2 or is_hollow(width, lines) or width != len(_markdown_cells(lines[rule])):
        return None
    body: dict[int, Cells] = {}
    for at in range(rule + 1, len(lines)):
        if "|" not in lines[at]:
            break
        cells = _markdown_cells(lines[at])
        if len(cells) > width:  # a renderer would drop the rest
            cells = _markdown_cells(lines[at], width - 1)
        body[at] = cells + empty_cells(width - len(cells))
    if not body:
        return None
    rows = [_unescaped(cells) if "\\" in lines[at] else cells for at, cells in body.items()]
    return Grid(_unescaped(headings), rows, {rule - 1: headings}, body, {rule})


def _markdown_cells(line: str, most_bars: int = 0) -> list[str]:
    line = line.strip().removeprefix("|")
    if not line.endswith("\\|"):
        line = line.removesuffix("|")
    pieces = _MARKDOWN_BAR.split(line, most_bars) if most_bars or "\\" in line else line.split("|")
    return list(map(str.strip, pieces))


def _unescaped(cells: Cells) -> Cells:
    return [_MARKDOWN_ESCAPE.sub(r"\1", cell) for cell in cells]


def _is_rule(line: str) -> bool:
    if _STUBS.fullmatch(line):
        return True
    if not _RULE.fullmatch(line) or not _DRAWN_RULE.search(line):
        return False
    return not re.search(r"[|│┃║] +-+ ", line)  # padded dashes are cells


def _drawn(lines: list[str], guessing: bool) -> Grid | None:
    filled = islice((at for at, line in enumerate(lines) if line.strip()), MOST_TITLES + 2)
    top = next((at for at in filled if _BAR.search(lines[at].strip()[1:-1]) and not _is_rule(lines[at])), None)
    if top is None:
        return None
    splitter = _Splitter(lines[top])
    rules = {at for at in range(top) if _is_rule(lines[at])}
    bands: list[dict[int, Cells]] = [{}]  # the lines between one rule and the next
    for at, line in enumerate(lines[top:], top):
        if _is_rule(line):
            rules.add(at)
            bands.append({})
        elif cells := splitter.cells(line):
            if any(cells):
                bands[-1][at] = cells
            else:
                rules.add(at)
        elif len(bands) == 1 or not line.strip():
            break
    bands = [band for band in bands if band]
    if not rules or not bands:
        return None
    header = bands.pop(0) if len(bands) > 1 else {}
    is_underlined = bool(header) and bool(_UNDERLINE.match(lines[max(header) + 1]))
    if guessing and not is_underlined and not (splitter.is_framed and top - 1 in rules):
        return None
    headings = stacked(list(header.values())) if header else empty_cells(splitter.width)
    body = {at: cells for band in bands for at, cells in band.items()}
    return Grid(headings, _rows([list(band.values()) for band in bands]), header, body, rules)


def _rows(bands: list[list[Cells]]) -> list[Cells]:
    """Rules part either rows or sections. The later lines of a wrapped row seldom fill every column."""
    later = [cells for band in bands for cells in band[1:]]
    if len(bands) > 1 and 2 * sum(map(all, later)) <= len(later):
        return list(map(stacked, bands))
    return [row for band in bands for row in unwrapped(_rejoined(band))]


def _rejoined(lines: list[Cells]) -> list[Cells]:
    """Joins a line to the one above if its first cell is empty, and each other had no room to stand there."""
    if all(cells[0] for cells in lines):
        return lines
    columns = list(zip(*lines, strict=True))
    rooms = [max(map(len, column)) for column in columns]
    has_phrases = [any(" " in cell for cell in column) for column in columns]
    rows = [[lines[0]]]
    for above, cells in pairwise(lines):
        filled = [at for at, cell in enumerate(cells) if cell]
        is_overflow = all(len(above[at]) + 1 + len(cells[at].split()[0]) > rooms[at] for at in filled)
        is_prose = any(has_phrases[at] for at in filled) and not any(FIGURE.fullmatch(cells[at]) for at in filled)
        if not cells[0] and is_overflow and is_prose:
            rows[-1].append(cells)
        else:
            rows.append([cells])
    return list(map(stacked, rows))


class _Splitter:
    """Splits lines as the first line of the table is split."""

    def __init__(self, first: str) -> None:
        self.is_framed = first.strip()[0] in BARS and first.strip()[-1] in BARS
        # In a table drawn in Unicode, `|` is text.
        self._bar = re.compile("[│┃║]" if re.search("[│┃║]", first) else r"\|")
        self._places = [bar.start() for bar in self._bar.finditer(first)]
        self.width = len(self._places) - 1 if self.is_framed else len(self._places) + 1

    def cells(self, line: str) -> Cells | None:
        pieces = self._bar.split(line)
        if len(pieces) <= len(self._places):
            return None
        if len(pieces) > len(self._places) + 1:  # a cell has a bar in it
            if not all(self._bar.match(line, place) for place in self._places):
                return None
            starts = [0, *(place + 1 for place in self._places)]
            pieces = [line[start:end] for start, end in zip(starts, [*self._places, len(line)], strict=True)]
        cells = list(map(str.strip, pieces))
        if not self.is_framed:
            return cells
        return None if cells[0] or cells[-1] else cells[1:-1]
