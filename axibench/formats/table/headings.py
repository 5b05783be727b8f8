"""Whether a line reads as the header of a table, and not as a sentence, code or a row."""

import re
from collections.abc import Sequence

from axibench.formats.table.grid import Cells

FIGURE = re.compile(r"[-+$]?\d[\d.,:]*(?: ?[A-Za-z%]{1,3})?")
_MOST_WORDS = 4  # in a heading; more make a sentence
# Operators, quotes, the end of a sentence, an option, a call, or a path.
_CODE = re.compile(r"""[=;{}"`]|\w\(\)""")
_NO_HEADING = re.compile(_CODE.pattern + r"|[,:!]$|\w{4}\.$|^[-+*>]|^[./~]+\w|^//|^# ")
_NAME = re.compile(r"[%#(\[<_]?[^\W\d]|#$|%$")


def could_head(headings: Cells) -> bool:
    """Enough where a ruler underlines them."""
    named = [heading for heading in headings if heading]
    return bool(named) and all(len(heading.split()) <= 2 * _MOST_WORDS for heading in named)


def holds_code(line: str) -> bool:
    """Then `plainly_head` is false wherever the line is cut into headings, and the cuts need not be sought."""
    return _CODE.search(line) is not None


def plainly_head(headings: Cells, rows: Sequence[Cells]) -> bool:
    """With no ruler, the headings must be names in one style, and stand out from the cells under them."""
    named = [heading for heading in headings if heading]
    if len(named) < 2 or any(_NO_HEADING.search(name) or len(name.split()) > _MOST_WORDS for name in named):
        return False
    words = [name for name in named if _NAME.match(name)]
    if 4 * len(words) < 3 * len(named):  # a few may be such as `1K-blocks`
        return False
    columns = [[cell for cell in column if cell] for column in zip(*rows, strict=True)]
    if any(map(_is_cell, headings, columns)):
        return False
    if all(name.split("(")[0].isupper() for name in words):
        return not all(cell.isupper() for column in columns for cell in column)
    figures = sum(map(are_figures, columns))
    if figures and len(rows) * figures > 1:
        return True
    if not all(name[0].isupper() for name in words):
        return False
    if len(rows) == 1 and len(named) == 2:
        return False
    return any(column and not any(cell[0].isupper() for cell in column) for column in columns)


def _is_cell(heading: str, column: Cells) -> bool:
    """One letter may be both, as `S` is in the states of `top`."""
    return bool(FIGURE.fullmatch(heading)) or (len(heading) > 1 and heading in column)


def are_figures(cells: Cells) -> bool:
    return bool(cells) and all(map(FIGURE.fullmatch, cells))
