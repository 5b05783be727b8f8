"""The scanner for text that holds no value, such as a log or a padded table."""

import re
from itertools import cycle

from axibench.formats.anatomy.marks import BOX, LINE, NEWLINE, PADDING, REPEAT, plain
from axibench.formats.base import Stretches
from axibench.model.fields import Field

# One space between words is no padding. A rule or border may be drawn in ASCII too.
_PARTS = re.compile(r"(^[ \t]+|(?<=[ \t])[ \t]+|[ \t]$)|([\u2500-\u259f]+|\+?(?:[-=_]{3,}\+?)+|(?<!\S)\|(?!\S))")


def scan_prose(text: str, root: Field) -> Stretches:
    seen: set[str] = set()
    for number, line in enumerate(text.split("\n")):
        if line in seen and re.search(r"\w", line):
            yield root, REPEAT + plain(line, REPEAT)
            continue
        seen.add(line)
        parts = zip(_PARTS.split(line), cycle((LINE, PADDING, BOX)))
        line_break = NEWLINE if number else ""
        yield root, line_break + "".join(plain(part, letter) for part, letter in parts if part)
