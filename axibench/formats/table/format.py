"""The `table` reader. What finds a table is imported only for a text that may be one."""

import re

from axibench.formats.base import Specimen, Stretches
from axibench.formats.reading import Claim, Parsed, Reader, Sample
from axibench.model.errors import NotStructured

_BYTES_FOR = {"\n": 700, "  ": 30, "|": 90, "│": 90}  # a row and its cells, on CPython 3.13
_OPENS_WITH_BARS = r"\|.*\|\n\|[-:| ]+\|\n"  # which would also pass for CSV with a row of dashes
_DIFF_HUNK = r"(?m)^@@ -\d"  # the lines below it may be those of a table
_LINED_UP = r"\S(?:[ \xa0]{2}|\t)|[|│┃║]|(?m:^[A-Z%]+ [A-Z% ]+$|^-+ -|^[-dl][-r][-w][-xsS])"
_FIRST_LINE_AS_ROW = "its first line is read as a row; if it is the header, pass --read-as tsv"


def _decode(text: str, guessing: bool) -> Parsed:
    from axibench.formats.table.reader import find_grid

    lines = text.split("\n")
    grid = find_grid(lines, guessing)
    if grid is not None:
        parsed = Parsed(grid.value(lines), "table")
        may_be_tsv = guessing and not grid.header and "\t" in lines[min(grid.body)]
        return parsed._replace(notes=(_FIRST_LINE_AS_ROW,)) if may_be_tsv else parsed
    if guessing:
        raise NotStructured("prose")
    raise NotStructured(
        "it holds no table: no rows have their cells lined up, or between borders",
        "Measure it as text with `--read-as text`",
    )


def _claim(sample: Sample) -> Claim:
    if re.search(_DIFF_HUNK, sample.head):
        return Claim.NO
    if re.match(_OPENS_WITH_BARS, sample.head):
        return Claim.SURE
    return Claim.LAST_RESORT if re.search(_LINED_UP, sample.head) else Claim.NO


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.table.anatomy import scan_table

    return scan_table(specimen)


READERS = [Reader("table", _decode, _BYTES_FOR, _claim, scan=_scan, title="a table", has_headings=True)]
