"""The record that every format fills in, and the value that is handed to it."""

import re
from collections.abc import Callable, Iterable, Iterator
from enum import Enum, auto
from functools import cached_property
from itertools import islice
from math import isfinite
from typing import Any, NamedTuple, TypeVar, cast

from axibench.model.errors import Unsupported
from axibench.model.fields import Field
from axibench.model.payload import MAX_DEPTH, Census, take_census
from axibench.model.shape import Collection, find_collection, is_rows

T = TypeVar("T")
Losses = tuple[str, ...]  # each is a Loss, but for the error of a user's own decoder
# A scanner yields the whole text in order, as stretches: the field that owns each, and its letters (anatomy/marks.py).
Stretches = Iterator[tuple[Field, str]]
_SHORT_HASH = 7  # characters, as git prints one
BARE_KEY = r"[A-Za-z0-9_-]{1,100}"
_HARMLESS = 20 * 10**6  # characters, if the whole input were repeated for each node
_LINES = 10_000  # joined at a time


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
        self._derived: dict[Callable[[Document], Any], Any] = {}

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
        if found is None or len(found.at) > 1 or not is_rows(found.rows):
            return None
        return found if all(re.fullmatch(BARE_KEY, key) for key in found.at) else None

    def once(self, derive: Callable[["Document"], T]) -> T:
        """`derive(self)`, kept for the next format that asks."""
        if derive not in self._derived:
            self._derived[derive] = derive(self)
        return cast("T", self._derived[derive])

    def is_small(self, given: str | None) -> bool:
        """Whether no format can come near a limit on memory. `given` is the text that the value was read from."""
        longest = len(given) if given else len(self.letters) + 2 * MAX_DEPTH
        return self.census.nodes * longest < _HARMLESS

    def require_finite(self) -> None:
        if not all(map(isfinite, self.census.floats)):
            raise Unsupported("it has no NaN or infinity")


LossCheck = Callable[[Document, str], Losses]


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


class Exactness(Enum):
    """Whether a format's text reads back as the value that was written."""

    BY_DESIGN = auto()  # it has a spelling for each type, so a caller in a hurry may skip the check
    IF_CHECKED = auto()  # it depends on the value: only reading it back tells
    NEVER = auto()


class Specimen(NamedTuple):
    """A text for a scanner to divide into its parts."""

    text: str
    root: Field
    document: Document
    written: bool  # by a format of ours, and not by a tool


Scanner = Callable[[Specimen], Stretches]


class Format(NamedTuple):
    """How a format is written, and what is known about its text."""

    name: str
    encode: Callable[[Document], str]  # without a final newline; raises Unsupported
    losses: LossCheck | None  # None: unchecked
    names_fields: bool | None = True
    states_count: Callable[[Document], bool | None] = lambda document: False
    keeps_tags: bool = False  # the others show a YAML tag as a key
    appetite: Appetite = Appetite()
    reference: str = "axibench"  # the library whose text it writes
    suffixes: tuple[str, ...] = ()  # of the output files that ask for it, without the dot
    scan: Scanner | None = None  # None: its text is profiled as prose
    exactness: Exactness = Exactness.NEVER
    variant_of: str | None = None  # the format that it differs from only in layout or delimiter
    is_slow: bool = False  # to write and check, so it starts first when formats share the processors


def joined(lines: Iterable[str], between: str = "\n") -> str:
    """`str.join`, which would first keep every line, at some 60 bytes each."""
    rest = iter(lines)
    return between.join(map(between.join, iter(lambda: list(islice(rest, _LINES)), [])))


def only_looks_numeric(key: str, text: str) -> bool:
    """The short hash 1234e56, or a version such as 3.10, which a number would spell otherwise."""
    is_version = re.search(r"(?i)version|release|python|tag", key) and re.fullmatch(r"[0-9]+\.[0-9]+0", text)
    return bool(is_version or (len(text) >= _SHORT_HASH and re.fullmatch(r"[0-9]+e[0-9]+", text)))
