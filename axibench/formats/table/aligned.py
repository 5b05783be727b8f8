"""Tables whose columns are lined up with spaces or tabs under a header."""

import re
from itertools import islice

from axibench.formats.table.columns import Span, cuts_between, headings_of, words_of
from axibench.formats.table.cutter import Cutter
from axibench.formats.table.grid import MOST_TITLES, Cells, Grid, is_hollow, unwrapped
from axibench.formats.table.headings import could_head, holds_code, plainly_head

_RULER = re.compile(r" *(?:\+\+\+-)?[-=─━═][-=─━═ ]*")
_SAMPLE = 100  # rows from the top, and as many again from all the way down
_LONGEST_HEADER = 2000  # characters, far past the widest terminal
_WIDEST_SAMPLE = 2 * _LONGEST_HEADER
_LEAST_IN_PLACE = 0.5  # of the rows; `ps` pushes many aside once a machine has much memory


def read_aligned(lines: list[str], guessing: bool) -> Grid | None:
    tops = list(islice((at for at, line in enumerate(lines) if line.strip()), MOST_TITLES + 1))
    candidates = [at for at in tops if not _is_ruler(lines, at) and len(lines[at]) <= _LONGEST_HEADER]
    # A title seldom has a ruler under it, or padding in it.
    for at in sorted(candidates, key=lambda at: (not _is_ruler(lines, at + 1), not _is_padded(lines[at]))):
        if grid := _under(lines, at, guessing):
            return grid
    return None


def _is_ruler(lines: list[str], at: int) -> bool:
    """A lone dash in each column is a row with nothing to say."""
    return at < len(lines) and bool(_RULER.fullmatch(lines[at])) and max(map(len, lines[at].split())) > 1


def _under(lines: list[str], top: int, guessing: bool) -> Grid | None:
    """The table, if this line is its header."""
    header = lines[top]
    is_ruled = _is_ruler(lines, top + 1)
    if guessing and not is_ruled and holds_code(header):
        return None
    first = top + 2 if is_ruled else top + 1
    sample = _sample(lines, first)
    if not sample or (guessing and not is_ruled and not any(map(_is_padded, [header, *sample]))):
        return None
    spans = _underlined(lines[top + 1]) if is_ruled else []
    is_underlined = len(spans) > 1
    if not is_underlined:
        spans = headings_of(header, sample)
    cuts = cuts_between(spans, sample)
    if not cuts or is_hollow(len(cuts), lines):
        return None
    cutter = Cutter(cuts, sample)
    headings = cutter.in_place(header)
    rows = [cells for line in sample if (cells := cutter.in_place(line))]
    if headings is None or not any(map(_is_full, rows)):
        return None
    if guessing:
        is_header = could_head(headings) if is_underlined else plainly_head(headings, rows)
        if not is_header or len(rows) < _LEAST_IN_PLACE * len(sample):
            return None
        if not is_ruled and not _is_padded(header) and 2 * len(headings) <= len(header.split()) + 1:
            return None  # a sentence, one of whose spaces falls over a gutter
        if not is_ruled and top and _is_row_above(lines[top - 1], cutter):
            return None
    body = _body(lines, first, cutter, headings)
    if not body:
        return None
    rules = {at for at in range(len(lines)) if at not in body and _is_ruler(lines, at)}
    on_lines = list(body.values())
    return Grid(headings, unwrapped(on_lines) if headings[0] else on_lines, {top: headings}, body, rules)


def _sample(lines: list[str], first: int) -> list[str]:
    """Of the lines down to the first that is empty or a ruler, which leaves out most footers."""
    end = first
    while end < min(len(lines), first + _SAMPLE) and lines[end].strip() and not _is_ruler(lines, end):
        end += 1
    sample = lines[first:end]
    if len(sample) == _SAMPLE:
        sample += filter(str.strip, lines[end :: len(lines) // _SAMPLE])
    if len(sample) > 1 and "  " not in sample[-1] and all("  " in line for line in sample[:-1]):
        sample.pop()
    return [line[:_WIDEST_SAMPLE] for line in sample]


def _underlined(ruler: str) -> list[Span]:
    """dpkg joins the parts of its ruler with dashes: `+++-====-====`."""
    return words_of(ruler.replace("-", " ") if ruler.startswith("+++-") else ruler)


def _is_padded(line: str) -> bool:
    return "  " in line.strip()


def _is_full(cells: Cells) -> bool:
    return len(cells) - cells.count("") > 1


def _is_row_above(line: str, cutter: Cutter) -> bool:
    cells = cutter.in_place(line)
    return cells is not None and all(cells) and _is_padded(line)


def _body(lines: list[str], first: int, cutter: Cutter, headings: Cells) -> dict[int, Cells]:
    """Past an empty line or a ruler, rows start again only with one that has all its cells in place."""
    body: dict[int, Cells] = {}
    is_open = True
    for at, line in enumerate(lines[first:], first):
        cells = cutter.in_place(line)
        if not line.strip() or (line[-1] in "-=─━═ " and _is_ruler(lines, at)):
            is_open = False
        elif not is_open and cells != headings and _opens_another_table(lines, at):
            break
        elif cells is None:
            if is_open and _is_row(line, pushed := cutter.pushed(line), body):
                body[at] = pushed
        elif cells != headings:
            is_open = is_open or (all(cells[:-1]) and _is_padded(line))
            if is_open and (cells[-1] or _is_row(line, cells, body)):
                body[at] = cells
    return body


def _opens_another_table(lines: list[str], at: int) -> bool:
    """Below an empty line, headings in capitals or with a ruler. Its rows may well fit the columns of the first."""
    if lines[at - 1].strip() or not _is_padded(lines[at]):
        return False
    return _is_ruler(lines, at + 1) or (lines[at].isupper() and not re.search(r"\d", lines[at]))


def _is_row(line: str, cells: Cells, body: dict[int, Cells]) -> bool:
    """A line with no padding, such as `6 snapshots`, is a row only if it is made like the row before it."""
    if "  " in line.rstrip() or not body:
        return True
    before = body[next(reversed(body))]
    if not _is_full(cells):
        return line.strip().count(" ") <= before[0].count(" ") and not line.rstrip().endswith(":")
    return all(
        cell[:1].isdigit() == other[:1].isdigit() and cell.count(" ") <= other.count(" ")
        for cell, other in zip(cells, before, strict=True)
    )
