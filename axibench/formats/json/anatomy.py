"""The scanner for JSON."""

import re
from functools import cache, partial

from axibench.formats.anatomy.marks import KEY, PUNCTUATION, QUOTE, STRING, gap, scalar, unquoted
from axibench.formats.base import Stretches
from axibench.formats.json.inside_strings import held_json, scan_held
from axibench.model.fields import Field

_JSON_STEP = rf'([\s\x1e\ufeff]*(?:{STRING}\s*:\s*)?)({STRING}|[^\s,\[\]{{}}"]+|\S)(\s*,)?'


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
        elif field.children and (held := held_json(value)):  # the field tree was made with such strings as data
            yield field, letters + QUOTE
            yield from scan_held(value, held, partial(scan_json, top=field))
            yield field, QUOTE + gap(comma)
        else:
            yield field, letters + scalar(value) + gap(comma)
