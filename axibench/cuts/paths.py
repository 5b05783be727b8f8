"""Steps that write a path once where a text repeats it. Both can be undone, so they lose nothing."""

import re
from collections import Counter, defaultdict
from itertools import compress, count, groupby
from operator import ne

from axibench.cuts.roles import LEGEND, evidence_among

_IN_A_PATH = r"[\w./\\:~@$+-]"  # no path starts after one of these, so a part of a URL is not taken for one
# A folder, with any drive and any mark that makes it part of something else. It is sought in the reversed text, where
# it opens with a separator, which `re` can skip ahead to.
_REVERSED_FOLDER = re.compile(rf"[/\\][\w./\\~@+-]*+(?:(?<=\\):[A-Za-z](?!{_IN_A_PATH}))?[:$]?")
_PATH_START = re.compile(f"(?<!{_IN_A_PATH})")
_SEPARATOR = re.compile(r"[/\\]")
_MARKS = ("@/", "~/", "$P/")  # the first that the text does not hold stands for the prefix
_FEWEST_USES = 3  # below which the line that states the prefix costs more than it saves
_SHORTEST_PREFIX = 8  # characters; a shorter one is no more tokens than its mark
_LONGEST_PREFIX = 500  # characters; each separator makes a prefix, so a blob would take quadratic time
# The path of `path:12:`. It has a letter, and is not the date of a time stamp.
_HIT = re.compile(r"^(?!\W?\d{4}-)(?=[^\s:]*?[A-Za-z])((?:[A-Za-z]:)?[^\s:]++):(?=\d+:)")
_LINE_NUMBER = re.compile(r":\d++:")  # which every hit has, and which is far quicker to look for


def state_prefix_once(text: str) -> str:
    """The folder that takes the most room is named in a first line, and a short mark stands for it."""
    prefix = _costliest_prefix(text)
    if prefix is None:
        return text
    mark = next((mark for mark in _MARKS if mark not in text), None)
    if mark is None:
        return text
    marked = _marked(text, prefix, mark).split("\n")
    lines = text.split("\n")
    for number in evidence_among(text, list(compress(count(), map(ne, lines, marked)))):
        marked[number] = lines[number]
    shortened = "\n".join(marked)
    return text if shortened == text else f"{mark}{LEGEND}{prefix}\n{shortened}"


def _marked(text: str, prefix: str, mark: str) -> str:
    """With the mark wherever the prefix starts a path. A pattern made for each prefix takes longer to compile."""
    first, *pieces = text.split(prefix)
    written, at = [first], len(first)
    for piece in pieces:
        written += [mark if _PATH_START.match(text, at) else prefix, piece]
        at += len(prefix) + len(piece)
    return "".join(written)


def _costliest_prefix(text: str) -> str | None:
    found = _REVERSED_FOLDER.findall(text[::-1])
    folders = [each[::-1] for each in reversed(found) if len(each) >= _SHORTEST_PREFIX and each[-1] not in ":$"]
    if len(folders) < _FEWEST_USES:
        return None
    uses: dict[str, int] = defaultdict(int)
    for folder, times in Counter(folders).items():
        for separator in _SEPARATOR.finditer(folder, _SHORTEST_PREFIX - 1, _LONGEST_PREFIX):
            uses[folder[: separator.end()]] += times
    common = [prefix for prefix, times in uses.items() if times >= _FEWEST_USES and any(map(str.isalpha, prefix))]
    return max(common, key=lambda prefix: (uses[prefix] - 1) * len(prefix), default=None)


def group_hits(text: str) -> str:
    """Neighbouring `path:12:` lines of one file are indented under its path."""
    if not _LINE_NUMBER.search(text):
        return text
    given = text.split("\n")
    files = {number: hit[1] for number, hit in enumerate(map(_HIT.match, given)) if hit}
    for number in evidence_among(text, files):
        del files[number]
    written = []
    for path, numbers in groupby(range(len(given)), files.get):
        lines = [given[number] for number in numbers]
        if path is None or len(lines) == 1:
            written += lines
        else:
            written += [path, *(" " + line.removeprefix(f"{path}:") for line in lines)]
    return "\n".join(written)
