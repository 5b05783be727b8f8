"""A payload: one response of a tool, as a JSON-like value and as the text it came in."""

from itertools import chain
from typing import Any, NamedTuple

from axibench.model.errors import AxibenchError
from axibench.model.numbers import ExactDecimal
from axibench.model.tags import TAG_TYPES

MAX_BYTES = 64 * 2**20
MAX_DEPTH = 100


class Census(NamedTuple):
    """What a value holds, so that no format has to walk it again."""

    strings: set[str]  # keys too
    floats: set[float]  # without the exact decimals
    types: set[type]  # of the values, and of the keys that carry a tag
    nodes: int
    string_nodes: int  # with every repeat, and without the keys
    string_characters: int  # of those

    @property
    def has_exact_decimals(self) -> bool:
        return ExactDecimal in self.types

    @property
    def has_tags(self) -> bool:
        return not TAG_TYPES.isdisjoint(self.types)


class Payload(NamedTuple):
    name: str
    value: Any
    text: str | None = None  # as given, less its final newline; None for a Python value
    syntax: str | None = None  # the format that `text` is in; "text" if it holds no value
    notes: tuple[str, ...] = ()  # what the reader must be told about how it was read
    rows: int | None = None  # the size that a dataset was generated at
    seed: int | None = None
    census: Census | None = None  # of `value`, where a reader has taken it
    has_comments: bool = False  # in the text that it was read from; the value has no place for them


def take_census(value: Any) -> Census:
    """Visits a level at a time, which keeps the loops in C. Refuses nesting past the limit."""
    strings: set[str] = set()
    floats: set[float] = set()
    types: set[type] = set()
    nodes = string_nodes = string_characters = 0
    level: list[Any] = [value]
    for depth in range(MAX_DEPTH + 1):
        nodes += len(level)
        present = set(map(type, level))
        types |= present
        of: dict[type, list[Any]] = {
            kind: [item for item in level if type(item) is kind] for kind in present & {str, float, dict, list}
        }
        dicts, lists = of.get(dict, ()), of.get(list, ())
        if (dicts or lists) and depth == MAX_DEPTH:
            raise too_deep()
        texts = of.get(str, ())
        string_nodes += len(texts)
        string_characters += sum(map(len, texts))
        strings.update(texts, *dicts)
        types |= TAG_TYPES.intersection(map(type, chain.from_iterable(dicts)))
        floats.update(of.get(float, ()))
        level = [*chain.from_iterable(map(dict.values, dicts)), *chain.from_iterable(lists)]
        if not level:
            break
    return Census(strings, floats, types, nodes, string_nodes, string_characters)


def without_final_newline(text: str) -> str:
    return text[:-2] if text.endswith("\r\n") else text.removesuffix("\n")


def too_deep() -> AxibenchError:
    return AxibenchError(f"nested deeper than the limit of {MAX_DEPTH} levels", "Measure a part of it")


def too_large(when: str = "") -> AxibenchError:
    return AxibenchError(f"larger than the limit of {MAX_BYTES >> 20} MB{when}", "Measure a part or a sample of it")
