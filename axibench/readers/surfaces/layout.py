"""The layout of a help page: its sections, and the rows in each."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from axibench.execution.probing import WIDTH


class Section(NamedTuple):
    heading: str
    inline: str  # what follows the colon
    lines: list[str]
    colon: bool = False


def unboxed(text: str) -> str:
    """A box's title becomes a heading, and its rows indented lines."""
    text = re.sub(r"(?m)^ *[╭┌+][─-]+ (.*?) [─-]+[╮┐+] *$", r"\1:", text)
    return re.sub(r"(?m)^ *[│|](.*)[│|] *$|^ *[╰└+][─-]+[╯┘+] *$", lambda row: " " + (row[1] or "").rstrip(), text)


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def sections_of(text: str) -> Iterator[Section]:
    """Each line at the left margin, with the indented lines under it."""
    current = Section("", "", [])
    for above, line in pairwise(["", *text.split("\n")]):
        if not line.strip():
            continue
        titled = line.rstrip().endswith(":")
        flush_list = current.heading.lower().startswith(("usage", "option")) and not current.inline and not titled
        indented = indent_of(line) > 1 or (indent_of(line) == 1 and not re.match(r" [A-Z][\w ]*:", line))
        if indented or (flush_list and not line[0].isupper()):
            current.lines.append(line.rstrip())
        elif current.lines and indent_of(above) and _overflows(above, line) and not titled and not line.isupper():
            current.lines[-1] += " " + line.strip()
        else:
            yield current
            parts = re.fullmatch(r"(.{1,80}?)(?:\[\d+\](\{.*\})?)?:(?:\s+(.*))?", line.strip())
            heading, inline = (parts[1] + (parts[2] or ""), parts[3] or "") if parts else (line.strip(), "")
            current = Section(heading, inline, [], colon=bool(parts))
    yield current


def _overflows(above: str, line: str) -> bool:
    """Whether this line is the rest of the one above, which a terminal library wrapped to the left margin."""
    first = line.split()[0]
    return len(above.rstrip()) <= WIDTH < len(above.rstrip()) + 1 + len(first) and not first.endswith(":")


def aligned(heads: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """In cobra's table only one space follows the longest name. It gets a second, as the other rows have."""
    columns = {gap.end() for head, _ in heads if (gap := re.match(r"\S+  +", head))}
    if not columns and all(re.match(r"\S{10,} [A-Z]", head) for head, _ in heads):
        columns = {head.index(" ") + 1 for head, _ in heads}
    return [(head.replace(" ", "  ", 1) if head.find(" ") + 1 in columns else head, more) for head, more in heads]


def heads_of(section: Section, indent: int | None = None) -> list[tuple[str, str]]:
    """Each entry's first line, and the deeper lines that carry it on."""
    if indent is None:  # a stray flag under the list, as pip has, does not set its margin
        rows = [line for line in section.lines if not re.match(r" *--?\w", line)]
        indent = min(map(indent_of, rows), default=0)
    heads: list[list[str]] = []
    for line in section.lines:
        if indent_of(line) == indent:
            heads.append([line.strip()])
        elif indent_of(line) < indent:
            break
        elif heads:
            heads[-1].append(line.strip())
    return [(first, " ".join(more)) for first, *more in heads]
