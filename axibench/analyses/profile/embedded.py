"""JSON that is held inside a string, as an MCP tool's result often is: where it is, and what could be done about it."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from axibench.formats.anatomy.marks import STRING
from axibench.formats.json.reader import read
from axibench.model.errors import AxibenchError
from axibench.model.payload import Payload, take_census
from axibench.model.secrets import mask_text

_OPENING = re.compile(r'\s*+(?:\{\s*+"|\[\s*+[\[{"]|\[[^\],]*+,)')  # not `[1]` or `{}`, which may well be text
_MOST_MEMBERS = 20  # an object with more is a map, where two equal values are two facts and no copy

Keys = tuple[str, ...]


class Embedded(NamedTuple):
    data: Mapping[str, Any]  # what each such string holds
    copies: list[Keys]  # the members that only repeat what a string beside them holds

    @property
    def names_of_copies(self) -> str:
        return mask_text(", ".join(".".join(keys) for keys in self.copies))

    def as_data(self, value: Any) -> Any:
        """Also of a value that was compacted first."""
        return _replaced(value, {**self.data, **{_compact(text): held for text, held in self.data.items()}})

    def compacted(self, value: Any) -> Any:
        return _replaced(value, {text: _compact(text) for text in self.data})

    def without_copies(self, value: Any) -> Any:
        for keys in self.copies:
            value = _without(value, keys)
        return value


def find(payload: Payload) -> Embedded | None:
    strings = (payload.census or take_census(payload.value)).strings
    data = {text: held for text in filter(_OPENING.match, strings) if (held := _held_in(text)) is not None}
    if not data:
        return None
    try:
        census = take_census(_replaced(payload.value, data))
        "".join(census.strings).encode()
    except (AxibenchError, RecursionError, UnicodeEncodeError):  # as data, it would be no payload that we accept
        return None
    return Embedded(data, list(_copies(payload.value, data)))


def _compact(text: str) -> str:
    """Only the space between JSON's tokens goes, so numbers and escapes stay as they were written."""
    return re.sub(rf"({STRING})|\s+", r"\1", text)


def _held_in(text: str) -> Any:
    try:
        documents = read(text)
    except (AxibenchError, RecursionError, ValueError):
        return None
    return documents[0] if len(documents) == 1 else None


def _replaced(value: Any, strings: Mapping[str, Any]) -> Any:
    if type(value) is str:
        return strings.get(value, value)
    if type(value) is list:
        return [_replaced(each, strings) for each in value]
    if type(value) is dict:
        return {key: _replaced(each, strings) for key, each in value.items()}
    return value


def _copies(value: Any, data: Mapping[str, Any], above: Keys = ()) -> Iterator[Keys]:
    """Of two members that repeat each other, the later is the copy."""
    if type(value) is not dict or len(value) > _MOST_MEMBERS:
        return
    held = {key: [data[text] for text in take_census(member).strings if text in data] for key, member in value.items()}
    for key, member in reversed(value.items()):
        elsewhere = [each for other, found in held.items() if other != key for each in found]
        if elsewhere and any(core in elsewhere for core in _unwrapped(_replaced(member, data))):
            del held[key]
            yield (*above, key)
        elif held[key]:
            yield from _copies(member, data, (*above, key))


def _unwrapped(value: Any) -> Iterator[Any]:
    """The value, and what is inside each object of one key around it."""
    yield value
    while type(value) is dict and len(value) == 1:
        (value,) = value.values()
        yield value


def _without(value: Any, keys: Keys) -> Any:
    first, *rest = keys
    if type(value) is not dict or first not in value:
        return value
    if rest:
        return {**value, first: _without(value[first], tuple(rest))}
    return {key: member for key, member in value.items() if key != first}
