"""The record that every readable format fills in, and the text that it is asked about."""

import re
from collections.abc import Callable, Mapping
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple

from axibench.formats.base import Document, Scanner
from axibench.model.errors import AxibenchError
from axibench.model.memory import require_room_to_read
from axibench.model.text import without_colour

_HEAD = 4000  # characters: enough for a header and some rows, and quick to search with any pattern
# `name[3]{a,b}:`, which opens an array in TOON. YAML would take it for a key, and JSON for the start of a list.
COUNTED_HEADER = r'(?m)^ *(?:- )?(?:[\w.-]+|"[^"\n]*")?\[\d+:?[|\t]?\](?:\{.*\})?:(?: |$)'
# `2027-01-04 10:00:00 INFO: started`, which YAML would take for a key and its value.
_LOG_LINE = r"(?!- )[^:#\n]{0,40}\d:\d\d:\d\d\S{0,20}(?<!:) +\S"


class Parsed(NamedTuple):
    value: Any
    syntax: str  # the name of the reader whose format it turned out to be in
    notes: tuple[str, ...] = ()
    has_comments: bool = False


class Claim(Enum):
    """What a reader says of a text whose format nobody named."""

    NO = auto()
    SURE = auto()  # no other reader is tried, so a fault in the text is reported as a fault in this format
    LIKELY = auto()  # tried first, as a reader that is asked later might be sure of the text and misread it
    POSSIBLE = auto()  # tried if no reader is sure
    LAST_RESORT = auto()  # tried once every possible reader has refused it


class Sample:
    """A text of unknown format, with the signs that several readers go by, each looked for once."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.head = text.lstrip()[:_HEAD]

    @cached_property
    def opens_with_assignment(self) -> bool:
        """`key =`, perhaps below comments and `[table]` lines."""
        key = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
        dotted = rf"{key}(?: *\. *{key})*"
        return bool(re.match(rf"(?:#.*\n|\s)*(?:\[\[? *{dotted} *\]\]?[ \t]*\n(?:#.*\n|\s)*)*{dotted} *=", self.head))

    @cached_property
    def opens_as_outline(self) -> bool:
        """`key:`, `- item` or `---`, perhaps below comments."""
        opening = re.match(r"(?:#.*\n|\s)*(?:---|%YAML|- |-\n|[^\n,\t]*:(?:\s|$))", self.head)
        if re.match(_LOG_LINE, self.head):
            return False
        return bool(opening) and not self.opens_with_assignment and not self.is_markup

    @cached_property
    def is_markup(self) -> bool:
        """It opens with an XML declaration or a DOCTYPE, or else opens with a tag or comment and ends with one."""
        if self.head.startswith(("<?xml", "<!DOCTYPE")):
            return True
        opens_with_tag = re.match(r"<(?:[!?]|[^\W\d][\w.:-]*[\s/>])", self.head)
        return bool(opens_with_tag and re.search(r"(?:</[^<>]+|/|--)>\s*\Z", self.text[-_HEAD:]))

    @cached_property
    def opens_with_counted_header(self) -> bool:
        return bool(re.match(COUNTED_HEADER, self.head))

    @cached_property
    def has_counted_header(self) -> bool:
        return bool(re.search(COUNTED_HEADER, self.text))


class Reader(NamedTuple):
    """How a format is recognised and read."""

    name: str
    # Takes the text, and whether its format is only a guess. It then raises NotStructured for what is not its own.
    decode: Callable[[str, bool], Parsed]
    bytes_for: Mapping[str, int]  # the memory that reading takes for each such mark in the text
    claim: Callable[[Sample], Claim] = lambda sample: Claim.NO
    suffixes: tuple[str, ...] = ()  # of the files that it reads, without the dot
    scan: Scanner | None = None  # None: the text is profiled as prose
    states_count: Callable[[Document], bool] = lambda document: False  # whether the text says how long its lists are
    title: str = ""  # its name in a sentence; empty for a variant, which no message lists
    has_headings: bool = False  # whether its keys head columns, where people write them with spaces and dots
    holds_scalars: bool = False  # whether a lone number or string is a document, and not prose
    # Notes on what else a text could mean, where its format was guessed.
    doubts: Callable[[Sample, Parsed], tuple[str, ...]] = lambda sample, parsed: ()
    qualifiers: tuple[str, ...] = ()  # fields that it splits from another, as a line number from its path

    def read(self, text: str, guessing: bool = False) -> Parsed:
        require_room_to_read(text, self.bytes_for)
        return self.decode(text, guessing)

    def can_read(self, text: str) -> bool:
        try:
            self.read(text)
        except AxibenchError:
            return False
        return True


def tidied(text: str) -> str:
    """What a reader is given: no byte-order mark, no colour, and LF line ends."""
    text = without_colour(text.removeprefix("\ufeff"))
    if "\0" in text:
        raise AxibenchError("this is binary data, not text: it holds a NUL byte", "Give the text that the tool prints")
    if "\r" not in text:
        return text
    if "\n" not in text:
        return text.replace("\r", "\n")
    # Where the first line ends in a bare LF, a CRLF between quotation marks is part of a CSV cell.
    if text.partition("\n")[0].endswith("\r"):
        return text.replace("\r\n", "\n")
    pieces = text.split('"')
    pieces[::2] = [outside.replace("\r\n", "\n") for outside in pieces[::2]]
    return '"'.join(pieces)
