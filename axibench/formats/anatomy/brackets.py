"""Scanners for JSON and TOML."""

import re
from functools import cache

from axibench.formats.anatomy.marks import HEADER, KEY, PUNCTUATION, STRING, Stretches, gap, plain, scalar, unquoted
from axibench.model.fields import Field

_JSON_STEP = rf'([\s\x1e\ufeff]*(?:{STRING}\s*:\s*)?)({STRING}|[^\s,\[\]{{}}"]+|\S)(\s*,)?'
_TOML_NAME = rf"(?:[\w-]+|{STRING}|'[^']*')"
_TOML_KEY = rf"{_TOML_NAME}(?:[ \t]*\.[ \t]*{_TOML_NAME})*"
_TOML_LONG = r'"""(?:[^\\]|\\[\s\S])*?"{3,5}|' + r"'''[\s\S]*?'{3,5}"
_TOML_VALUE = rf"{_TOML_LONG}|{STRING}|'[^']*'|[^\s,\[\]{{}}#]+(?: \d\d:[^\s,\]}}]+)?|\S"


def scan_json(text: str, top: Field) -> Stretches:
    """`top` is the field of a whole document: the root, or its item where there are several."""

    @cache
    def introduce(parent: Field | None, lead: str) -> tuple[Field, str]:
        key = re.search(STRING, lead)
        if parent is None or key is None:
            return parent.element() if parent else top, gap(lead)
        return parent.member(unquoted(key[0])), gap(lead[: key.start()]) + scalar(key[0], KEY) + gap(lead[key.end() :])

    stack: list[Field | None] = [None]
    for step in re.finditer(_JSON_STEP, text):
        lead, value, comma = step.groups("")
        if value in "]}":
            yield stack.pop() or top, gap(step[0])
            continue
        field, letters = introduce(stack[-1], lead)
        if value in "[{":
            stack.append(field)
            yield field, letters + PUNCTUATION
        else:
            yield field, letters + scalar(value) + gap(comma)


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
        if value in "]}" and stack[1:]:
            yield stack.pop(), gap(step[0])
            continue
        field, letters = follow(stack[-1], key, KEY) if key else (stack[-1].element(), "")
        stack += [field] * (value in "[{")
        yield field, gap(lead) + letters + (PUNCTUATION if value in "[{" else scalar(value, quotes="\"'")) + gap(comma)
