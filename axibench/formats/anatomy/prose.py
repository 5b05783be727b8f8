"""The scanner for text that holds no value, such as a log or a padded table."""

import re

from axibench.formats.anatomy.marks import BOX, LINE, NEWLINE, PADDING, REPEAT, Stretches, plain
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
        parts = enumerate(_PARTS.split(line))
        yield (
            root,
            NEWLINE * bool(number) + "".join(plain(part, (LINE, PADDING, BOX)[at % 3]) for at, part in parts if part),
        )
