"""The scanner for TOML."""

import re
from functools import cache

from axibench.formats.anatomy.marks import HEADER, KEY, PUNCTUATION, STRING, gap, plain, scalar, unquoted
from axibench.formats.base import Stretches
from axibench.model.fields import Field

_TOML_NAME = rf"(?:[\w-]+|{STRING}|'[^']*')"
_TOML_KEY = rf"{_TOML_NAME}(?:[ \t]*\.[ \t]*{_TOML_NAME})*"
_TOML_LONG = r'"""(?:[^\\]|\\[\s\S])*?"{3,5}|' + r"'''[\s\S]*?'{3,5}"
_TOML_VALUE = rf"{_TOML_LONG}|{STRING}|'[^']*'|[^\s,\[\]{{}}#]+(?: \d\d:[^\s,\]}}]+)?|\S"


def scan_toml(text: str, root: Field) -> Stretches:
    @cache
    def follow(field: Field, dotted: str, letter: str) -> tuple[Field, str]:
        parts = re.split(f"({_TOML_NAME})", dotted)
        for name in parts[1::2]:
            field = field.member(unquoted(name))
        marked = (scalar(part, letter, "\"'") if at % 2 else plain(part, PUNCTUATION) for at, part in enumerate(parts))
        return field, "".join(marked)

    space = r"\s*(?:#.*\s*)*"
    header = re.compile(rf"({space})(\[\[?\s*{_TOML_KEY}\s*\]\]?)").match
    member = re.compile(rf"({space})({_TOML_KEY}[ \t]*=[ \t]*)?({_TOML_VALUE})([ \t]*,)?").match
    stack, at = [root], 0
    while step := (len(stack) == 1 and header(text, at)) or member(text, at):
        at = step.end()
        if len(step.groups()) == 2:
            stack = [follow(root, step[2], HEADER)[0].element()]
            yield stack[0], gap(step[1]) + plain(step[2], HEADER)
            continue
        lead, key, value, comma = step.groups("")
        if value in "]}" and len(stack) > 1:
            yield stack.pop(), gap(step[0])
            continue
        field, letters = follow(stack[-1], key, KEY) if key else (stack[-1].element(), "")
        if value in "[{":
            stack.append(field)
            letters += PUNCTUATION
        else:
            letters += scalar(value, quotes="\"'")
        yield field, gap(lead) + letters + gap(comma)
