"""What a field's values have in common, which tells a maintainer why it could go."""

import re
from typing import Any

from axibench.model.fields import Field

LONG_TEXT = 200  # characters
_PATTERNS = {
    "url": r"(?:[a-z][a-z0-9+]*://|git@)\S+",
    "timestamp": r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.{0,25})?",
    "id": r"(?:[a-z0-9]+[-:])?(?=[a-fA-F-]*\d)[0-9a-fA-F-]{7,}|sha\d+-[\w+/=]{20,}",
}
_ID_NAME = re.compile(r"(?:^|[_.-])(?i:id|uid|uuid|guid|sha|hash|digest|etag)$|[a-z](?:Id|ID|Sha|Hash)$")
_TIME_NAME = re.compile(r"(?i:_at|time|timestamp|date|created|updated)$|[a-z]At$")


def traits(root: Field) -> dict[Field, list[str]]:
    found: dict[Field, list[str]] = {}
    first_with: dict[tuple[Any, ...], Field] = {}
    for field in root.walk():
        values = field.values
        filled = [value for value in values if value or value == 0]
        if not filled:
            found[field] = ["always null" if set(map(type, values)) == {type(None)} else "always empty"]
            continue
        same = len(values) > 1 and values.count(values[0]) == len(values) and len(set(map(type, values))) == 1
        on_every_row = same and len(values) >= sum(map(bool, field.parent.values if field.parent else ()))
        found[field] = ["constant"] * on_every_row
        if field.children or {dict, list} & set(map(type, values)):
            continue
        # Two short columns can agree by chance.
        if not same and type(filled[0]) is not bool and len(values) * len(str(filled[0])) >= 8:
            original = first_with.setdefault(tuple(values), field)
            found[field] += [f"copy of {original.path}"] * (original is not field)
        found[field] += _content(field.key, filled)
    return found


def _content(key: str, filled: list[Any]) -> list[str]:
    if set(map(type, filled)) == {str}:
        for trait, pattern in _PATTERNS.items():
            if all(map(re.compile(pattern).fullmatch, filled)):
                return [trait]
        if max(map(len, filled)) > LONG_TEXT:
            return ["long text"]
    elif _TIME_NAME.search(key) and all(type(value) in (int, float) and value > 10**9 for value in filled):
        return ["timestamp"]
    return ["id"] if _ID_NAME.search(key) else []
