"""The layout of a help page: its sections, and the rows in each."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from axibench.execution.probing import WIDTH

_LEADING_ALIASES = re.compile(r"(?P<margin> +)(?P<aliases>(?:[A-Za-z][\w-]*, )+)(?P<name>[A-Za-z][\w:-]*)(?= |$)")


class Section(NamedTuple):
    heading: str
    inline: str  # what follows the colon
    lines: list[str]
    colon: bool = False
    aliases_first: bool = False  # the page set them to the left of the names


class Row(NamedTuple):
    head: str  # its first line
    more: str = ""  # the deeper lines that carry it on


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
        if _is_indented(line) or _is_flush_item(current, line):
            current.lines.append(line.rstrip())
        elif current.lines and indent_of(above) and _overflows(above, line) and not _is_title(line):
            current.lines[-1] += " " + line.strip()
        else:
            yield current
            current = _opened_by(line.strip())
    yield current


def _is_indented(line: str) -> bool:
    """Some tools set their headings one space in."""
    indent = indent_of(line)
    return indent > 1 or (indent == 1 and not re.match(r" [A-Z][\w ]*:", line))


def _is_flush_item(section: Section, line: str) -> bool:
    """Some tools list their usage and options at the margin."""
    is_list = section.heading.lower().startswith(("usage", "option")) and not section.inline
    return is_list and not line[0].isupper() and not line.rstrip().endswith(":")


def _is_title(line: str) -> bool:
    return line.rstrip().endswith(":") or line.isupper()


def _opened_by(line: str) -> Section:
    """A TOON header keeps its fields and loses its count."""
    parts = re.fullmatch(r"(?P<title>.{1,80}?)(?:\[\d+\](?P<fields>\{.*\})?)?:(?:\s+(?P<inline>.*))?", line)
    if not parts:
        return Section(line, "", [])
    return Section(parts["title"] + (parts["fields"] or ""), parts["inline"] or "", [], colon=True)


def _overflows(above: str, line: str) -> bool:
    """Whether this line is the rest of the one above, which a terminal library wrapped to the left margin."""
    first = line.split()[0]
    return len(above.rstrip()) <= WIDTH < len(above.rstrip()) + 1 + len(first) and not first.endswith(":")


def names_first(section: Section) -> Section:
    """pnpm aligns its names, and hangs aliases to their left. `i, install` becomes `install, i`, aligned too."""
    if not any(re.search(r"\S  ", line) for line in section.lines):
        return section  # a run of names between commas
    leftmost = _LEADING_ALIASES.match(min(section.lines, key=indent_of))
    if not leftmost:
        return section
    column = leftmost.start("name")
    hanging = {line: _LEADING_ALIASES.match(line) for line in section.lines if indent_of(line) < column}
    turned = {}
    for line, row in hanging.items():
        if not row or row.start("name") != column:
            return section
        turned[line] = f"{' ' * column}{row['name']}, {row['aliases'].removesuffix(', ')}{line[row.end() :]}"
    is_ragged = len({indent_of(line) for line in section.lines if indent_of(line) <= column}) > 1
    if not is_ragged and len(leftmost["name"]) <= leftmost["aliases"].index(","):
        return section  # `build, b` above `check, c` lines up by chance
    return section._replace(lines=[turned.get(line, line) for line in section.lines], aliases_first=True)


def aligned(rows: list[Row]) -> list[Row]:
    """In cobra's table only one space follows the longest name. It gets a second, as the other rows have."""
    columns = {gap.end() for row in rows if (gap := re.match(r"\S+  +", row.head))}
    # cobra pads names to 11 characters, so in a table of long names no row need have a wider gap.
    if not columns and all(re.match(r"\S{10,} [A-Z]", row.head) for row in rows):
        columns = {row.head.index(" ") + 1 for row in rows}
    return [
        row._replace(head=row.head.replace(" ", "  ", 1)) if row.head.find(" ") + 1 in columns else row for row in rows
    ]


def rows_of(section: Section, indent: int | None = None) -> list[Row]:
    """A row starts at each line with this indent, which by default is the section's least."""
    if indent is None:  # a stray flag under the list, as pip has, does not set its margin
        lines = [line for line in section.lines if not re.match(r" *--?\w", line)]
        indent = min(map(indent_of, lines), default=0)
    heads: list[list[str]] = []
    for line in section.lines:
        if indent_of(line) == indent:
            heads.append([line.strip()])
        elif indent_of(line) < indent:
            break
        elif heads:
            heads[-1].append(line.strip())
    return [Row(first, " ".join(more)) for first, *more in heads]
