"""The record that every format fills in, and the value that is handed to it."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from math import isfinite
from sys import getsizeof
from typing import TYPE_CHECKING, Any, NamedTuple

from axibench.model.errors import Unsupported
from axibench.model.numbers import ExactDecimal
from axibench.model.payload import Census, take_census
from axibench.model.shape import Collection, Keys, find_collection, is_rows

if TYPE_CHECKING:
    from axibench.formats.sheet import Sheet

Losses = tuple[str, ...]
BARE_KEY = r"[A-Za-z0-9_-]{1,100}"
_PART = 2**17  # characters
_LONGEST_PART = 2**21  # a row longer than this is no small thing to decode
_LINES = 10_000  # joined at a time
_DECODER_COPIES = 2  # of the text, as UTF-8 and as the decoder's own strings


class Room(NamedTuple):
    """The memory that one format may use, in bytes."""

    free: int
    share: int  # of that, what is left for it while other processes write other formats
    value: int  # what a decoded copy of the value would take
    lists_fit: bool = True  # whether address space for its longest list can be reserved at once, as orjson does


class TooLargeToDecode(Exception):
    """Raised by a check of fidelity, for its caller to check the value a piece at a time."""


class Document:
    """A value, with what several formats need to know about it worked out once."""

    def __init__(self, value: Any, census: Census | None = None) -> None:
        self.room: Room | None = None  # set for a large payload
        self.value = value
        self.census = census or take_census(value)

    @cached_property
    def letters(self) -> str:
        """Every distinct string, joined by spaces, for one search over all of them."""
        return " ".join(self.census.strings)

    @cached_property
    def collection(self) -> Collection | None:
        return find_collection(self.value)

    @property
    def top_rows(self) -> Collection | None:
        """The rows of `[rows]` or `{"name": [rows], …}`, under a name that needs no quotes."""
        found = self.collection
        named = found and len(found.at) <= 1 and all(re.fullmatch(BARE_KEY, key) for key in found.at)
        return found if found and named and is_rows(found.rows) else None

    @cached_property
    def sheet(self) -> "Sheet":
        from axibench.formats.sheet import lay_out

        return lay_out(self)

    def require_finite(self) -> None:
        if not all(map(isfinite, self.census.floats)):
            raise Unsupported("it has no NaN or infinity")


LossCheck = Callable[[Document, str], Losses]


class Seam(NamedTuple):
    """Where a list's text can be cut, and what makes a part a whole document."""

    between_rows: str
    opening: str = ""
    closing: str = ""


class Indentation(Enum):
    """What a format adds to the text as the value gets deeper."""

    NONE = auto()
    BRACKETS = auto()  # a line for each node, and one to close each container
    BLOCKS = auto()  # a line for each node, which the first item of a list shares
    OUTLINE = auto()  # the same, with a list of scalars on one line
    HEADED = auto()  # the same, with a line of its own at the head of each list
    TABLES = auto()  # only lists are indented, and each object is headed by its whole path


class Appetite(NamedTuple):
    """What it takes to write a format."""

    indentation: Indentation = Indentation.NONE
    node_bytes: int = 0  # held for each node, beside the text


class Format(NamedTuple):
    name: str
    encode: Callable[[Document], str]  # without a final newline; raises Unsupported
    losses: LossCheck | None  # None: unchecked
    names_fields: bool | None = True
    states_count: Callable[[Document], bool | None] = lambda document: False
    keeps_tags: bool = False  # the others show a YAML tag as a key
    appetite: Appetite = Appetite()


def joined(lines: Iterable[str], between: str = "\n") -> str:
    """`str.join`, which would first keep every line, at some 60 bytes each."""
    rest = iter(lines)
    return between.join(map(between.join, iter(lambda: list(islice(rest, _LINES)), [])))


def by_decoding(
    decode: Callable[[str], Any], seam: Callable[[str, Keys], Seam] | None = None, node_bytes: int = 150
) -> LossCheck:
    """Fidelity from a round trip. Given a `seam`, a long list is decoded in parts, in a tenth of the memory.

    `node_bytes` is what the decoder holds for each node, beside the value that it returns.
    """

    def losses(document: Document, text: str) -> Losses:
        if not text or text.isspace():
            return ("nesting",)  # an empty object in TOON or TOML, which no reader can tell from no output
        found = document.top_rows if seam and len(text) > _PART else None
        if seam and found and _equal_in_parts(found, map(decode, _parts(text, seam(text, found.at)))):
            return ()
        if document.room:
            need = document.room.value + node_bytes * document.census.nodes + (1 + _DECODER_COPIES) * getsizeof(text)
            if need > document.room.share:
                raise TooLargeToDecode
        decoded = decode(text)
        return () if decoded == document.value else differences(document.value, decoded)

    return losses


def by_digits(on_floats: LossCheck, on_exact_decimals: LossCheck) -> LossCheck:
    """The slower check, whose decoder keeps every digit, is for the documents that need it."""

    def losses(document: Document, text: str) -> Losses:
        check = on_exact_decimals if document.census.has_exact_decimals else on_floats
        return check(document, text)

    return losses


def _parts(text: str, seam: Seam) -> Iterator[str]:
    start = 0
    while start < len(text):
        end = text.find(seam.between_rows, start + _PART)
        is_last = end < 0
        if is_last:
            end = len(text)
        if end - start > _LONGEST_PART:
            raise TooLargeToDecode
        yield (seam.opening if start else "") + text[start:end] + ("" if is_last else seam.closing)
        start = end


def _equal_in_parts(found: Collection, parts: Iterator[Any]) -> bool:
    rest: dict[str, Any] = {}
    done = 0
    try:
        for part in parts:
            rows = part.pop(found.at[0]) if found.at else part
            rest |= part if found.at else {}
            if rows != found.rows[done : done + len(rows)]:
                return False
            done += len(rows)
    except Exception:  # a row is too long, or a cut fell in another list than the rows
        return False
    return done == len(found.rows) and rest == found.rest


def only_looks_numeric(key: str, text: str) -> bool:
    """The short hash 1234e56, or a version such as 3.10, which a number would spell otherwise."""
    is_version = re.search(r"(?i)version|release|python|tag", key) and re.fullmatch(r"[0-9]+\.[0-9]+0", text)
    return bool(is_version or (len(text) >= 7 and re.fullmatch(r"[0-9]+e[0-9]+", text)))


def differences(original: Any, decoded: Any) -> Losses:
    """What kinds of thing a round trip lost."""
    if type(original) is dict and len(original) == 1 and not isinstance(decoded, dict):
        return ("wrapper key", *differences(next(iter(original.values())), decoded))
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
        yield "digits" if type(original) is ExactDecimal else "values"
