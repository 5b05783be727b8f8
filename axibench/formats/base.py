"""The record that every format fills in, and the value that is handed to it."""

from collections.abc import Callable, Iterator
from functools import cached_property
from math import isfinite
from typing import TYPE_CHECKING, Any, NamedTuple

from axibench.model.errors import Unsupported
from axibench.model.payload import Census, take_census
from axibench.model.shape import Collection, find_collection

if TYPE_CHECKING:
    from axibench.formats.sheet import Sheet

Losses = tuple[str, ...]


class Document:
    """A value, with what several formats need to know about it worked out once."""

    def __init__(self, value: Any, census: Census | None = None) -> None:
        self.value = value
        self.census = census or take_census(value)

    @cached_property
    def letters(self) -> str:
        """Every distinct string, joined by spaces, for one search over all of them."""
        return " ".join(self.census.strings)

    @cached_property
    def collection(self) -> Collection | None:
        return find_collection(self.value)

    @cached_property
    def sheet(self) -> "Sheet":
        from axibench.formats.sheet import lay_out

        return lay_out(self)

    def require_finite(self) -> None:
        if not all(map(isfinite, self.census.floats)):
            raise Unsupported("it has no NaN or infinity")


class Format(NamedTuple):
    name: str
    encode: Callable[[Document], str]  # without a final newline; raises Unsupported
    losses: Callable[[Document, str], Losses] | None  # None: unchecked
    names_fields: bool | None = True
    states_count: Callable[[Document], bool | None] = lambda document: False


def by_decoding(decode: Callable[[str], Any]) -> Callable[[Document, str], Losses]:
    def losses(document: Document, text: str) -> Losses:
        decoded = decode(text)
        return () if decoded == document.value else differences(document.value, decoded)

    return losses


def differences(original: Any, decoded: Any) -> Losses:
    """What kinds of thing a round trip lost."""
    if type(original) is dict and len(original) == 1 and not isinstance(decoded, dict):
        return ("wrapper key", *differences(*original.values(), decoded))
    return tuple(dict.fromkeys(_differences(original, decoded)))


def _differences(original: Any, decoded: Any) -> Iterator[str]:
    if type(original) is dict and isinstance(decoded, dict):
        for key, item in original.items():
            yield from _differences(item, decoded[key]) if key in decoded else ["nulls" if item is None else "fields"]
        if decoded.keys() - original.keys():
            yield "absent fields"
    elif type(original) is list and isinstance(decoded, list | tuple):
        if len(original) != len(decoded):
            yield "items"
        for pair in zip(original, decoded, strict=False):
            yield from _differences(*pair)
    elif type(original) in (dict, list):
        yield "nesting"
    elif original is None:
        yield from () if decoded is None else ["nulls"]
    elif any(isinstance(original, kind) != isinstance(decoded, kind) for kind in (str, bool)):
        yield "types"
    elif original != decoded and (original == original or decoded == decoded):  # NaN differs from itself
        yield "values"
