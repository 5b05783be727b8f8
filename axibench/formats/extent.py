"""How much memory a value takes, and how long its text will be, estimated before anything is written."""

import re
from itertools import chain
from sys import getsizeof
from typing import Any, NamedTuple

from axibench.formats.base import Document, Indentation
from axibench.model.numbers import ExactDecimal

_POINTER_BYTES = 8
_NUMBER_BYTES = 32
_STRING_BYTES = 48  # beside its characters
_KEY_BYTES = 150  # rows share their keys, but each key of one large object is a string, and leaves a gap once read
_SHARED_INTEGERS = range(-5, 257)  # CPython keeps one object for each
_SAMPLE = 500  # nodes of a level that are weighed; the counts are exact
_PUNCTUATION = 3  # characters for each value and each key, such as quotes and a comma


class Extent(NamedTuple):
    held: int  # bytes that the value takes
    repeated: int  # of those, what only a copy would take: an object that stands in several places is held once
    characters: int  # of its text on one line
    width: int  # bytes for each character: Python stores a whole text at the width of its widest
    indentation: dict[Indentation, int]  # characters that each style adds
    longest: int  # the items of its longest list or object


def extent_of(document: Document) -> Extent:
    """Visits a level at a time, as the census does."""
    census = document.census
    held = census.string_characters
    characters = census.string_characters + _PUNCTUATION * census.string_nodes
    repeated = path = arrays = depth = longest = 0
    added = dict.fromkeys(Indentation, 0)
    level: list[Any] = [document.value]
    items = first_items = 0  # of this level's nodes, those in a list, and those that start one
    while level:
        present = set(map(type, level))
        dicts, lists = _of_kind(level, dict, present), _of_kind(level, list, present)
        sample = level[:: len(level) // _SAMPLE | 1]
        held += _POINTER_BYTES * len(level) + sum(map(_own_bytes, sample)) * len(level) // len(sample)
        repeated += _repeated_bytes(dicts)
        spelled = sum(len(str(item)) for item in sample if type(item) is not str and not isinstance(item, dict | list))
        characters += spelled * len(level) // len(sample) + len(level)
        characters += sum(map(len, chain.from_iterable(dicts))) + _PUNCTUATION * sum(map(len, dicts))

        containers = len(dicts) + len(lists)
        inline = 0 if containers else items
        added[Indentation.BRACKETS] += (2 * depth + 2) * (len(level) + containers)
        added[Indentation.BLOCKS] += 2 * depth * (len(level) - first_items)
        added[Indentation.OUTLINE] += 2 * depth * (len(level) - max(first_items, inline))
        added[Indentation.HEADED] += 2 * depth * (len(level) - inline)
        added[Indentation.TABLES] += (4 * arrays + 1) * (items + len(lists)) + path * len(dicts)

        if not containers:
            break
        path += 1 + max(map(len, chain.from_iterable(dicts[:: len(dicts) // _SAMPLE | 1])), default=0)
        widest = max(map(len, dicts), default=0)
        held += _KEY_BYTES * widest
        longest = max(longest, widest, max(map(len, lists), default=0))
        if lists:
            arrays += 1
        items, first_items = sum(map(len, lists)), sum(map(bool, lists))
        depth += 1
        if len(lists) == 1 and not dicts:
            level = lists[0]
        else:
            level = [*chain.from_iterable(map(dict.values, dicts)), *chain.from_iterable(lists)]
    return Extent(held, repeated, characters, _width(document.letters), added, longest)


def _of_kind(level: list[Any], kind: type, present: set[type]) -> list[Any]:
    kinds = {each for each in present if issubclass(each, kind)}
    if kinds == present:
        return level
    return [item for item in level if type(item) in kinds] if kinds else []


def _repeated_bytes(objects: list[Any]) -> int:
    sample = objects[:: len(objects) // _SAMPLE | 1]
    if len(set(map(id, sample))) == len(sample):
        return 0
    repeats = len(objects) - len(set(map(id, objects)))
    return repeats * min(
        getsizeof(each) + _POINTER_BYTES * len(each) for each in sample
    )  # with a pointer to each member


def _own_bytes(item: Any) -> int:
    """Without its children or its characters."""
    kind = type(item)
    if isinstance(item, dict):
        return getsizeof(item)
    if kind is list:
        return getsizeof(item) - _POINTER_BYTES * len(item)
    if kind is str:
        return _STRING_BYTES
    if kind is ExactDecimal:
        return getsizeof(item) + getsizeof(item.text)
    is_shared = item is None or kind is bool or (kind is int and item in _SHARED_INTEGERS)
    return 0 if is_shared else _NUMBER_BYTES


def _width(text: str) -> int:
    if text.isascii():
        return 1
    return 4 if re.search("[\U00010000-\U0010ffff]", text) else 2
