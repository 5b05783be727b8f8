"""Finds the delimiter and the header of a CSV or TSV from its first rows.

The first row is the header unless the rows below prove it a title. Where they leave a doubt, that is an error.
"""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from axibench.model.errors import NotStructured
from axibench.model.payload import MAX_BYTES

DELIMITERS = ",\t;|"
SAMPLE_ROWS = 50  # enough to get past any title, and to see what each column holds
_SAMPLE_CHARACTERS = 1_000_000  # so that a text of one huge line is not split four times over
_MOSTLY = 0.8  # a column of figures may have a few cells such as n/a
_YEAR = r"(?:19|20)\d\d"


class Row(NamedTuple):
    line: int  # where it ends, from 1
    cells: list[str]
    after_gap: bool  # an empty row stands just above it


class Layout(NamedTuple):
    delimiter: str
    width: int
    titles: list[Row]
    header: Row
    body: list[Row]  # only the first rows

    @property
    def even_rows(self) -> int:
        return sum(len(row.cells) == self.width for row in (self.header, *self.body))

    @property
    def columns(self) -> list[tuple[str, ...]]:
        return list(zip(*(row.cells for row in self.body), strict=False))


def records(text: str, delimiter: str, **dialect: Any) -> Any:
    csv.field_size_limit(max(csv.field_size_limit(), 2 * MAX_BYTES))
    return csv.reader(io.StringIO(text, newline=""), delimiter=delimiter, **dialect)


def is_blank(cells: Sequence[str]) -> bool:
    return not "".join(cells).strip()


def is_spaced(cells: Sequence[str]) -> bool:
    """Whether a space follows each delimiter, as in a sentence or a table typed by hand."""
    return len(cells) > 1 and all(cell.startswith(" ") for cell in cells[1:])


def find_layout(text: str, delimiters: str) -> Layout | None:
    """By the delimiter that splits the most rows evenly; the first one wins a tie. None if there are no rows."""
    head = text[:_SAMPLE_CHARACTERS]
    rows = _first_rows(head, delimiters[0])
    if not rows:
        return None
    unsplit = _layout(rows, delimiters[0], width=1)
    attempts = (_table(head, each, expected=each == delimiters[0]) for each in delimiters if each in head)
    tables = [table for table in attempts if table]
    if not tables:
        return unsplit
    best = max(tables, key=lambda table: table.even_rows)
    if not best.titles or _is_comment(best.titles[0], best) or _is_proven_header(best):
        return best
    if any(len(title.cells) > 1 for title in best.titles) or any(map(_are_figures, best.columns)):
        return best
    # What is left may as well be one column, whose cells have a delimiter in them: `name` over `Smith; John`.
    is_one_column = all(len(row.cells) == 1 for row in rows)
    if is_one_column and is_spaced(best.header.cells):
        return unsplit
    if is_one_column or is_spaced(best.header.cells):
        raise NotStructured(
            f"line {best.titles[0].line} may be the header of one column, or a title over columns that are split at "
            f"{best.delimiter!r}",
            "Put quotation marks around each cell of the one column, or an empty line under the title",
        )
    return best


def _first_rows(text: str, delimiter: str) -> list[Row]:
    reader = records(text, delimiter)
    rows: list[Row] = []
    after_gap = False
    for cells in reader:
        if not is_blank(cells):
            rows.append(Row(reader.line_num, cells, after_gap))
        if len(rows) == SAMPLE_ROWS:
            break
        after_gap = is_blank(cells)
    return rows


def _table(text: str, delimiter: str, expected: bool) -> Layout | None:
    """The layout as several columns, if this delimiter splits most rows. The `expected` one need split only one."""
    rows = _first_rows(text, delimiter)
    widths = Counter(len(row.cells) for row in reversed(rows) if len(row.cells) > 1)  # a tie goes to the lower rows
    if not widths:
        return None
    layout = _layout(rows, delimiter, width=max(widths, key=lambda width: widths[width]))
    unsplit_rows = sum(len(row.cells) == 1 for row in layout.body)
    only_in_a_cell = bool(layout.titles) and not layout.body
    if not expected and (only_in_a_cell or unsplit_rows > len(layout.body) / 2):
        return None
    return layout


def _layout(rows: list[Row], delimiter: str, width: int) -> Layout:
    """Rows that stop short of the last column are titles if the first one that reaches it shows them to be."""
    found = Layout(delimiter, width, titles=[], header=rows[0], body=rows[1:])
    used = min(width, max(map(_reach, rows)))  # a delimiter may end every line
    for at in range(1, len(rows)):
        lower = Layout(delimiter, width, titles=rows[:at], header=rows[at], body=rows[at + 1 :])
        if not _is_comment(rows[at - 1], lower) and _reach(rows[at - 1]) >= used:
            break
        if _reach(lower.header) >= used and all(_is_title(row, lower) for row in lower.titles):
            found = lower
    return found


def _reach(row: Row) -> int:
    """The number of the last column that has text in this row."""
    return max(number for number, cell in enumerate(row.cells, 1) if cell.strip())


def _is_comment(row: Row, table: Layout) -> bool:
    """`# of items,name` can be a header. `# total: 3` and `# made today, by hand` cannot."""
    if not row.cells[0].startswith("#"):
        return False
    if len(row.cells) != table.width:
        return True
    if table.width == 1:
        return ":" in row.cells[0]
    return is_spaced(row.cells) and not is_spaced(table.header.cells)


def _is_title(row: Row, table: Layout) -> bool:
    if _is_comment(row, table) or _is_proven_header(table):
        return True
    # One piece of text cannot name the columns below, though it can name one of two.
    is_lone = sum(bool(cell.strip()) for cell in row.cells) == 1
    is_sentence = is_spaced(row.cells) and not is_spaced(table.header.cells)
    return is_sentence or (is_lone and (len(row.cells) == 1 or table.width > 2))


def _is_proven_header(table: Layout) -> bool:
    """A gap sets the row apart from the titles, or it has a word over a column of figures."""
    if not table.body or figure_in_header(table):
        return False
    if table.header.after_gap and not table.body[0].after_gap:
        return True
    names = [name for name, cells in zip(table.header.cells, table.columns, strict=False) if _are_figures(cells)]
    return any(name.strip() and not _are_figures([name]) for name in names)


def _are_figures(cells: Sequence[str]) -> bool:
    """Numbers, dates or versions."""
    return bool(cells) and sum(bool(re.match(r" *-?[0-9]", cell)) for cell in cells) >= _MOSTLY * len(cells)


def figure_in_header(table: Layout) -> str:
    """A cell of the header that is plainly data: a figure over others of its kind, and in no series of labels."""
    names = [name.strip() for name in table.header.cells]
    if _ends_in_series(names):
        return ""
    for name, cells in zip(names, table.columns, strict=False):
        if _are_figures([name]) and _are_figures(cells):
            alike = sum(_kind(cell.strip()) == _kind(name) for cell in cells)
            if alike == len(cells) or (alike and not re.fullmatch(_YEAR, name)):
                return name
    return ""


def _ends_in_series(names: list[str]) -> bool:
    """Whether the figures come last and in order, as in `region,2023,2024` or `path,200,404,500`."""
    figures = [name for name in names if _are_figures([name])]
    if len(figures) < 2 or names[-len(figures) :] != figures:
        return False
    if not all(re.fullmatch(r"[0-9]+(?:-[0-9]+)*", name) for name in figures):
        return False
    if figures == names:  # with no word among them, only years or the 0, 1, 2 of an unnamed DataFrame are labels
        are_years = all(re.fullmatch(_YEAR, name) for name in names)
        if not are_years and names != list(map(str, range(len(names)))):
            return False
    ordered = sorted(set(figures), key=lambda name: (len(name), name))
    is_latest_first = figures == ordered[::-1] and all(re.match(_YEAR, name) for name in figures)
    return figures == ordered or is_latest_first


def _kind(figure: str) -> str:
    if re.fullmatch(_YEAR, figure):
        return "year"
    if re.search(r"\d[-/]\d", figure):
        return "date"
    return "code" if re.search("[A-Za-z]", figure) else "number"
