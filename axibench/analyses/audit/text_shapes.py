"""The layouts and statements that rules look for in what a tool prints."""

import re
from collections.abc import Sequence
from itertools import takewhile

_MEMBER = re.compile(r" *[\w-][\w ./()-]*:(?:\s|$)")
_TITLE_LINES = 3  # a title, its underline, and a line such as `scanning...`
_MEMBERS_UNDER_A_TITLE = 2  # prose often has one line with a colon
_NAMED_TOTAL = re.compile(r"(?im)^[^\w\n]*\w*(?:count|total)\w*\W+\d|\b\d+ (?:of \d+|total)\b")
_SUMMARY = re.compile(r"(?im)^found \d")  # its count may leave out some rows, as mypy's does its notes
_BARE_TOTAL = re.compile(r"(?m)^total (\d\S*)$")  # of anything: `ls -l` gives disk blocks so
_COUNTED_THINGS = re.compile(r"(?<![\w.:,/-])(\d[\d,]*) [^\W\d]")
# A line that is nothing but a count: `6 snapshots`, `(6 rows)`, `Found 6 open tasks.`
_ONLY_A_COUNT = re.compile(r"(?i)\W*(?:(?:found|showing|listed) )?\d[\d,]*(?: [^\W\d][\w()-]*){1,3}\W*")


def filled_lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip()]


def is_key_value(lines: Sequence[str]) -> bool:
    """Whether these are `key: value` lines and their indented continuations, perhaps under a title."""
    title = list(takewhile(lambda line: not _MEMBER.match(line), lines))
    rest = lines[len(title) :]
    members = sum(1 for line in rest if _MEMBER.match(line))
    if len(title) > _TITLE_LINES or members < (_MEMBERS_UNDER_A_TITLE if title else 1):
        return False
    return all(_MEMBER.match(line) or line.startswith(("  ", "\t")) for line in rest)


def states_total_beside(rows: int, beside: str) -> bool:
    """Whether the text beside so many rows names a total, or counts them, as in `Found 6 errors in 2 files`."""
    counts = {number.replace(",", "") for number in [*_COUNTED_THINGS.findall(beside), *_BARE_TOTAL.findall(beside)]}
    if str(rows) in counts or _SUMMARY.search(beside):
        return True
    return bool(_NAMED_TOTAL.search(_BARE_TOTAL.sub("", beside)))


def states_total_within(text: str) -> bool:
    """For a list whose rows could not be told apart: whether it names a total, or opens or closes with a count."""
    if _NAMED_TOTAL.search(text):
        return True
    lines = filled_lines(text)
    counts = [line for line in lines if _ONLY_A_COUNT.fullmatch(line)]
    return len(counts) == 1 and counts[0] in (lines[0], lines[-1])  # several such lines are rows that start with an id
