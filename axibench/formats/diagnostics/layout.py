"""What each line of a list of diagnostics or search hits is."""

import re
from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import NamedTuple

from axibench.formats.diagnostics import patterns
from axibench.formats.diagnostics.patterns import could_be_file

_LONGEST_PATH = 400  # characters
_AFTER_PATH = re.compile(r"-(?=[0-9]+-)")


class Role(Enum):
    ROW = auto()
    CONTEXT = auto()  # a row that is shown only for being near a hit
    PLACE = auto()  # the path and line of the row above
    DETAIL = auto()  # of the row above, such as an excerpt of the source
    HEADING = auto()  # the path of the rows below
    GAP = auto()  # a blank line, or the `--` between groups of hits
    OTHER = auto()


class Line(NamedTuple):
    role: Role
    text: str
    found: re.Match[str] | None = None
    path: str = ""  # that a line of context opens with, before what `found` covers


def lay_out(text: str) -> list[Line]:
    """As diagnostics, unless search hits explain more lines: the text of a hit may follow its colon with no space."""
    texts = text.replace("\xa0", " ").split("\n")  # no-break spaces come with a copy from a web page
    reports = list(_reports(texts))
    left = (line.text for line in reports if line.role in (Role.OTHER, Role.DETAIL))
    if not any(map(_hit, left)):
        return _with_headings(reports)
    return _with_headings(max(reports, _hits(texts), key=_rows_in))


def _rows_in(lines: list[Line]) -> int:
    return sum(line.role is Role.ROW for line in lines)


def _reports(texts: list[str]) -> Iterator[Line]:
    above = Line(Role.GAP, "")
    in_block = False  # below an arrow, where all is detail up to the next blank line
    for text, below in zip(texts, [*texts[1:], ""], strict=True):
        if not text or text.isspace():
            line, in_block = Line(Role.GAP, text), False
        elif found := _report(text):
            line, in_block = Line(Role.ROW, text, found), False
        elif in_block:
            line = Line(Role.DETAIL, text)
        elif patterns.ARROW.fullmatch(below) and (found := patterns.HEADLINE.fullmatch(text)):
            line = Line(Role.ROW, text, found)
        elif above.found and above.found.re is patterns.HEADLINE and (found := patterns.ARROW.fullmatch(text)):
            line, in_block = Line(Role.PLACE, text, found), True
        elif above.role in (Role.ROW, Role.DETAIL) and (text[0].isspace() or _underlines(below) or _underlines(text)):
            line = Line(Role.DETAIL, text)
        else:
            line = Line(Role.OTHER, text)
        above = line
        yield line


def _underlines(text: str) -> bool:
    return set(text.strip()) in ({"^"}, {"~"}, {"^", "~"})


def _report(text: str) -> re.Match[str] | None:
    for pattern in (patterns.REPORT, patterns.REPORT_IN_BRACKETS):
        if (found := pattern.fullmatch(text)) and could_be_file(found["path"]):
            return found
    return patterns.REPORT_UNDER_FILE.fullmatch(text)


def _hit(text: str) -> re.Match[str] | None:
    found = patterns.HIT.fullmatch(text)
    if found and (found["path"] is None or could_be_file(found["path"])):
        return found
    return None


def _hits(texts: list[str]) -> list[Line]:
    hits = list(map(_hit, texts))
    # A hit may itself open with a number and a colon, so there is a column only if every hit has one.
    if all(patterns.HIT_WITH_COLUMN.fullmatch(hit.string) for hit in hits if hit):
        hits = [hit and patterns.HIT_WITH_COLUMN.fullmatch(hit.string) for hit in hits]
    paths = {hit["path"] for hit in hits if hit}
    lines = []
    for text, hit in zip(texts, hits, strict=True):
        if context := _context(text, paths):
            lines.append(context)
        elif hit:
            lines.append(Line(Role.ROW, text, hit))
        else:
            lines.append(Line(Role.GAP if text.strip() in ("", "--") else Role.OTHER, text))
    return lines


def _context(text: str, paths: Collection[str | None]) -> Line | None:
    """A dash may be part of a path, so `path-12-text` is known by the path of a hit. None stands for no path."""
    if None in paths and (found := patterns.CONTEXT.fullmatch(text)):
        return Line(Role.CONTEXT, text, found)
    for dash in _AFTER_PATH.finditer(text, 0, _LONGEST_PATH):
        path = text[: dash.start()]
        if path in paths and (found := patterns.CONTEXT.fullmatch(text, dash.end())):
            return Line(Role.CONTEXT, text, found, path)
    return None


def _with_headings(lines: list[Line]) -> list[Line]:
    """A path alone on a line heads the rows below it, if they have none of their own."""
    for at, line in enumerate(lines[:-1]):
        if line.role is not Role.OTHER or not _lacks_path(lines[at + 1]):
            continue
        if (found := patterns.FILE_HEADING.fullmatch(line.text)) and could_be_file(found["path"]):
            lines[at] = Line(Role.HEADING, line.text, found)
    return lines


def _lacks_path(line: Line) -> bool:
    if line.found is None or line.path:
        return False
    fields = line.found.groupdict()
    return "line" in fields and not fields.get("path")
