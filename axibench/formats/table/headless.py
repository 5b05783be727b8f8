"""Tables with no header, such as `ls -l` or piped `gh pr list`. Logs and listings are aligned too, so few qualify."""

import re
from itertools import islice

from axibench.formats.table.columns import ink, words_of
from axibench.formats.table.cutter import Cutter
from axibench.formats.table.grid import Cells, Grid, empty_cells
from axibench.formats.table.headings import are_figures

_SAMPLE = 200  # rows
_WIDEST = 400  # characters in which columns are looked for; the last column takes the rest
_LEAST_ROWS, _LEAST_COLUMNS = 3, 4  # fewer line up by chance
_LEAST_TABBED_COLUMNS = 3  # two are a numbered listing
# A log's line opens with a time or a date, a search hit with `path:line:`, and a diff, comment or list with a sign.
_OTHER_TEXT = re.compile(r"(?:\S+ +){0,3}\S*\d:\d\d:\d\d|\W?\d{4}[-/]\d\d[-/]|\S+:\d+[:-]|\s*(?:[-+*#>|]|//)\s|\s*\[")
_CODE = re.compile(r"^#[a-z]|/\*|[;{]$")


def read_headless(lines: list[str], guessing: bool) -> Grid | None:
    filled = [at for at, line in enumerate(lines) if line.strip()]
    if len(filled) > 1 and 2 * len(lines[filled[0]].split()) < len(lines[filled[1]].split()):
        del filled[0]  # a title, such as `total 20`
    sample = [lines[at][:_WIDEST] for at in filled[:_SAMPLE]]
    if not sample or (guessing and (len(sample) < _LEAST_ROWS or any(map(_is_other_text, sample)))):
        return None
    cuts = _cuts(sample)
    if not cuts:
        return None
    cutter = Cutter(cuts, sample)
    if guessing and not _is_data([cells for line in sample if (cells := cutter.in_place(line))], sample):
        return None
    return _grid({at: cutter.in_place(lines[at]) or cutter.pushed(lines[at]) for at in filled})


def read_tabbed(lines: list[str], guessing: bool) -> Grid | None:
    """One tab between cells. Under a header that is TSV, which has its own reader."""
    top = list(islice(filter(str.strip, lines), _SAMPLE))
    tabs = top[0].count("\t") if top else 0
    if not tabs or any(line.count("\t") != tabs for line in lines if line.strip()):
        return None
    if guessing:
        columns = list(zip(*(line.split("\t") for line in top), strict=True))
        if len(top) < 2 or len(columns) < _LEAST_TABBED_COLUMNS or not all(map(any, columns[:2])):
            return None
        if any(map(_OTHER_TEXT.match, columns[0])) or any(map(_CODE.search, top)):
            return None
        if not any(map(_opens_with_data, columns)):
            return None
    return _grid({at: [cell.strip() for cell in line.split("\t")] for at, line in enumerate(lines) if line.strip()})


def _opens_with_data(column: tuple[str, ...]) -> bool:
    """Whether its first cell is like those below it, as a heading is not."""
    first, *below = column
    return first in below or (are_figures([first]) and are_figures(below))


def _is_other_text(line: str) -> bool:
    return bool(_OTHER_TEXT.match(line) or _CODE.search(line))


def _grid(body: dict[int, Cells]) -> Grid:
    rows = list(body.values())
    return Grid(empty_cells(len(rows[0])), rows, {}, body, set())


def _cuts(sample: list[str]) -> list[int]:
    """Before each stretch that every row has something in. What follows the last of them belongs to it."""
    stretches = words_of("".join("x" if count else " " for count in ink(sample)))
    cuts = []
    for stretch in stretches:
        if not all(line[stretch.start : stretch.end].strip() for line in sample):
            break
        cuts.append(stretch.start - 1)
    return cuts[1:]


def _is_data(rows: list[Cells], sample: list[str]) -> bool:
    """Padded columns of single words, with figures in one that is not a line number."""
    _, *inner, _ = columns = list(zip(*rows, strict=True))
    if len(columns) < _LEAST_COLUMNS or not any("  " in line.strip() for line in sample):
        return False
    if any(" " in cell or cell == "=" or cell.endswith((",", ":")) for column in columns[:-1] for cell in column):
        return False
    return any(map(are_figures, inner))
