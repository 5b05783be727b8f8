"""The long listing of `ls -l`. It has no header, but POSIX fixes its columns, so they can be named."""

import re
from collections.abc import Iterator
from itertools import islice

from axibench.formats.table.grid import MOST_TITLES, Cells, Grid

_HEADINGS = ("mode", "links", "owner", "group", "size", "modified", "name")
_LEAST_ENTRIES = 2  # one alone is likelier a line in some other output
_ENTRY = re.compile(
    r"([-bcdlps][-rwxsStT]{9}[.+@]?) ++(\d++) ++(\S++) ++(\S++) ++"
    r"(\d++, ++\d++|\d[\w.,]*+) ++"  # a device has two numbers in place of a size
    r"((?:\S++ ++\d\d?|\d\d? ++\S++) ++(?:\d\d:\d\d|\d{4})|\d{4}-\d\d-\d\d \d\d:[\d:.]++(?: [-+]\d{4})?)"
    r" ++(\S(?:.*\S)?) *"
)


def read_listing(lines: list[str], guessing: bool) -> Grid | None:
    if not any(map(_ENTRY.fullmatch, islice(_spaced(lines), MOST_TITLES + 1))):
        return None
    entries = enumerate(map(_ENTRY.fullmatch, _spaced(lines)))
    body: dict[int, Cells] = {at: entry.groups() for at, entry in entries if entry}
    if guessing and len(body) < _LEAST_ENTRIES:
        return None
    return Grid(_HEADINGS, list(body.values()), {}, body, set())


def _spaced(lines: list[str]) -> Iterator[str]:
    """A line that is copied from a web page may have no-break spaces."""
    return (line.replace("\xa0", " ") for line in lines)
