"""Diagnostics or search hits -> rows, with every other line kept beside them."""

import re
from collections import Counter
from itertools import chain, pairwise
from typing import Any

from axibench.formats.beside import Beside
from axibench.formats.diagnostics.layout import Line, Role, lay_out
from axibench.formats.diagnostics.patterns import fields_of, is_plainly_file
from axibench.model.errors import NotStructured

_COLUMNS = ("path", "line", "column", "severity", "code", "message", "text", "is_context", "detail")
_SUMMARY_LINES = 2  # that may stand beside even one row, such as `Found 1 error.`
_OTHERS_PER_ROW = 2  # gcc names the function above a row, and tsc quotes the source below it
_OPENING = 20_000  # characters that are laid out first, so that a long log is turned down quickly
# pytest's banners and failed assertions, and the openings of a traceback, a panic and a diff.
_OF_ANOTHER_TEXT = re.compile(r"[=_]{3,} .* [=_]{3,}$|E {3}|Traceback \(|goroutine \d|diff --git |@@ -\d")
_FRAME = re.compile(r":\d+: ?in (?:[`']|[\w<>]+$)")  # of a stack, as Ruby and pytest print it
_MINUTES = re.compile(r"[0-5][0-9]\b")


def read(text: str, guessing: bool) -> Any:
    if guessing and len(text) > _OPENING:
        read(text[:_OPENING].rpartition("\n")[0], guessing)
    lines = lay_out(text)
    rows, beside = _gathered(lines)
    if not rows:
        raise NotStructured("no line is like `path:line: message`", "" if guessing else "Leave out --read-as")
    if guessing and not _is_convincing(lines, rows):
        raise NotStructured("too few lines are diagnostics")
    return beside.around(_uniform(rows))


def _gathered(lines: list[Line]) -> tuple[list[dict[str, Any]], Beside]:
    rows: list[dict[str, Any]] = []
    beside = Beside()
    heading: dict[str, Any] = {}
    for line in lines:
        if line.role is Role.ROW:
            rows.append(heading | _cells(line))
        elif line.role is Role.CONTEXT:
            rows.append(heading | _cells(line) | {"is_context": True})
        elif line.role is Role.PLACE:
            rows[-1] |= _cells(line)
        elif line.role is Role.DETAIL:
            rows[-1].setdefault("detail", []).append(line.text)
        elif line.role is Role.HEADING:
            heading = _cells(line)
        elif line.role is Role.OTHER:
            beside.add(line.text, rows_above=len(rows))
            heading = {}
    return rows, beside


def _cells(line: Line) -> dict[str, Any]:
    assert line.found
    named = zip(fields_of(line.found.re), line.found.groups(), strict=True)
    cells: dict[str, Any] = {field: cell for field, cell in named if cell is not None}
    if line.path:
        cells["path"] = line.path
    return cells


def _uniform(rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Every row gets each column that any has, so that a format can write them as one table."""
    present = set(chain.from_iterable(rows))
    blank: dict[str, Any] = {column: None for column in _COLUMNS if column in present}
    if "is_context" in blank:
        blank["is_context"] = False
    for row in rows:
        for number in ("line", "column"):
            if number in row:
                row[number] = int(row[number])
        if "detail" in row:
            row["detail"] = "\n".join(row["detail"])
    return [blank | row for row in rows]


def _is_convincing(lines: list[Line], rows: list[dict[str, Any]]) -> bool:
    others = [line.text for line in lines if line.role is Role.OTHER]
    if any(map(_OF_ANOTHER_TEXT.match, others)):
        return False
    paths = Counter(row.get("path") for row in rows)
    if None in paths:
        return len(paths) == 1 and not others and _are_hits_in_one_file(rows)
    if not any(is_plainly_file(str(path)) for path in paths):
        return False
    if all(_FRAME.search(line.text) for line in lines if line.role is Role.ROW):
        return False
    graded = sum("severity" in row or "code" in row for row in rows)
    return len(others) <= max(_SUMMARY_LINES + _OTHERS_PER_ROW * graded if graded else 0, len(rows) // 2)


def _are_hits_in_one_file(rows: list[dict[str, Any]]) -> bool:
    """`12:text`, in rising order. `12:30 lunch` is a time, and `404: Not found` a key with its value."""
    if len(rows) == 1 or any("text" not in row or "column" in row for row in rows):
        return False
    texts = [row["text"] for row in rows if "is_context" not in row]
    if all(map(_MINUTES.match, texts)) or all(re.match(r" \S|$", text) for text in texts):
        return False
    return all(int(above["line"]) < int(below["line"]) for above, below in pairwise(rows))
