"""Writes the part of TOON that the tracker needs, so that it depends on no package."""

import json
import re
from typing import Any

# Text needs quotes if it would read as a number, a literal or a list item, or holds TOON's own punctuation.
_NEEDS_QUOTES = re.compile(r'^$|^[\s#+\d-]|\s$|^(true|false|null)$|[,:"\\\[\]{}\x00-\x1f]')


def encode(fields: dict[str, Any]) -> str:
    """A tuple is written on one line, a list of dicts as a table, and any other list an item a line."""
    return "\n".join(line for name, value in fields.items() for line in _lines(name, value))


def _lines(name: str, value: Any) -> list[str]:
    if isinstance(value, tuple):
        return [f"{name}[{len(value)}]: {','.join(map(_scalar, value))}".rstrip()]
    if not isinstance(value, list):
        return [f"{name}: {_scalar(value)}"]
    if value and isinstance(value[0], dict):
        rows = [f"  {','.join(map(_scalar, row.values()))}" for row in value]
        return [f"{name}[{len(value)}]{{{','.join(value[0])}}}:", *rows]
    return [f"{name}[{len(value)}]:", *(f"  - {_scalar(item)}" for item in value)]


def _scalar(value: Any) -> str:
    if isinstance(value, tuple):  # in a table, a cell cannot hold a list
        value = " ".join(map(str, value))
    if isinstance(value, str) and not _NEEDS_QUOTES.search(value):
        return value
    return json.dumps(value, ensure_ascii=False)
