"""The lines that compilers, linters and search tools print.

A group is named for the field that it fills. Where two groups of a pattern fill one field, a digit tells them apart.
"""

import re
from functools import lru_cache

_PATH = r"(?P<path>(?:[A-Za-z]:[\\/])?[^\s:][^:]{0,400})"
_NUMBER = r"(?:[1-9][0-9]{0,8}|0)"
_LINE, _COLUMN = rf"(?P<line>{_NUMBER})", rf"(?P<column>{_NUMBER})"
_SEVERITY = r"(?P<severity>(?i:fatal error|error|warning|note|info|information|hint|help|remark))"
_CODE = r"[A-Z]{1,5}[0-9]{2,5}"
_SAID = (
    rf"(?:{_SEVERITY}(?:"
    rf"(?: (?P<code1>{_CODE})|\[(?P<code2>[\w-]+)\]): (?P<message1>.*)"  # tsc, rustc
    r"|: (?P<message2>.*\S)  ?\[(?P<code3>[\w=+.,-]+)\]"  # mypy, gcc
    r"|: (?P<message3>.*)"
    r"|  ++(?P<message4>.*\S)  ++(?P<code4>[\w@/-]+)"  # eslint
    r"|  ++(?P<message5>.*)"
    rf")|(?P<code5>{_CODE}):? (?P<message6>.*)"  # ruff, flake8, pylint
    r"|(?P<message7>\S.*))"
)

REPORT = re.compile(rf"{_PATH}:{_LINE}(?::{_COLUMN})?(?:: | - ){_SAID}")
REPORT_IN_BRACKETS = re.compile(rf"{_PATH}\({_LINE}(?:,{_COLUMN})?\): {_SAID}")
REPORT_UNDER_FILE = re.compile(rf" ++{_LINE}:{_COLUMN}:? ++{_SAID}")
# rustc and ruff say what is wrong on one line, and point at the place on the next.
HEADLINE = re.compile(_SAID)
ARROW = re.compile(rf" *--> {_PATH}:{_LINE}:{_COLUMN}")

HIT = re.compile(rf"(?:{_PATH}:)??{_LINE}:(?P<text>.*)")
HIT_WITH_COLUMN = re.compile(rf"(?:{_PATH}:)??{_LINE}:{_COLUMN}:(?P<text>.*)")
CONTEXT = re.compile(rf"{_LINE}-(?P<text>.*)")  # a line that is shown because it is near a hit
FILE_HEADING = re.compile(rf"{_PATH}:?")

# Letters in its last part tell it from a time or an address. Words before the first slash would be a log's prefix.
_FILE = re.compile(r"""(?:[^\s"'=\[(<{]*[\\/](?:[^"=]*[\\/])?[^"=\\/]*|[^\s"'=\[(<{\\/]*)""")
_EXTENSION = re.compile(r"\.[A-Za-z][\w+]{0,11}$")
_HOST = re.compile(r"[\w.-]+\.(?:com|net|io|dev|local|internal)(?:/[\w/-]*)?")  # the number after it is a port or a tag
_BARE_NAME = re.compile(r"(?:^|[\\/])[A-Za-z_][\w-]*(?<!T\d\d)$")


@lru_cache(4096)
def could_be_file(path: str) -> bool:
    return bool(_FILE.fullmatch(path) and (_EXTENSION.search(path) or _BARE_NAME.search(path)))


def is_plainly_file(path: str) -> bool:
    """`Makefile` could be any word, but `a.py` and `bin/run` could not."""
    if _HOST.fullmatch(path):
        return False
    return could_be_file(path) and bool(_EXTENSION.search(path) or re.search(r"[\\/]", path))


@lru_cache(64)
def fields_of(pattern: re.Pattern[str]) -> tuple[str, ...]:
    """The field that each group fills, in order."""
    return tuple(name.rstrip("0123456789") for name in pattern.groupindex)
