"""Every format by name. A format's module is imported only when the format is used."""

from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from axibench.formats.base import Exactness, Format
from axibench.formats.reading import Reader
from axibench.model import engines
from axibench.model.errors import unknown

AS_GIVEN = "as-given"
BASELINE = "json"


class Entry(NamedTuple):
    """What must be known of a format without importing it."""

    module: str  # below axibench.formats
    default: bool = False  # measured unless the user names the formats
    read: bool = False  # the module's READERS holds a Reader of this name
    written: bool = True  # the module's FORMATS holds a Format of this name


# In the order in which formats are listed, and in which readers are asked about a text.
REGISTRY = {
    "diagnostics": Entry("diagnostics.format", read=True, written=False),
    "key-value": Entry("key_value.format", read=True, written=False),
    "toon": Entry("toon", default=True, read=True),
    "json": Entry("json.format", default=True, read=True),
    "json-pretty": Entry("json.format", default=True),
    "yaml": Entry("yaml.format", default=True, read=True),
    "toml": Entry("toml.format", default=True, read=True),
    "xml": Entry("xml.format", read=True),
    "csv": Entry("delimited.format", default=True, read=True),
    "markdown": Entry("markdown.format", default=True),
    "markdown-list": Entry("markdown.format", default=True),
    "markdown-kv": Entry("outline", default=True),
    "plain": Entry("outline", default=True),
    "toon-tab": Entry("toon"),
    "toon-pipe": Entry("toon"),
    "tsv": Entry("delimited.format", read=True),
    "jsonl": Entry("json.format", read=True),
    "yaml-folded": Entry("yaml.format"),
    "markdown-tight": Entry("markdown.format"),
    "hybrid": Entry("outline"),
    "table": Entry("table.format", read=True, written=False),
}
WRITTEN = tuple(name for name, entry in REGISTRY.items() if entry.written)
READ = tuple(name for name, entry in REGISTRY.items() if entry.read)
DEFAULTS = (*(name for name in WRITTEN if REGISTRY[name].default), AS_GIVEN)


@cache
def format_named(name: str) -> Format:
    if name not in WRITTEN:
        raise unknown("format", name, [*WRITTEN, AS_GIVEN])
    formats: list[Format] = import_module(f"{__package__}.{REGISTRY[name].module}").FORMATS
    found = next(each for each in formats if each.name == name)
    return found._replace(encode=engines.working_for(name, found.encode))


@cache
def reader_named(name: str) -> Reader:
    if name not in READ:
        raise unknown("readable format", name, list(READ))
    found: list[Reader] = import_module(f"{__package__}.{REGISTRY[name].module}").READERS
    return next(each for each in found if each.name == name)


def readers(first: str = BASELINE) -> Iterator[Reader]:
    """Every reader, imported as it is reached. `first` is the likeliest, so that most searches import no other."""
    return map(reader_named, sorted(READ, key=lambda name: name != first))


@cache
def recognised_in_words() -> str:
    """The formats that are recognised, for an error to list: `JSON, TOON, … or CSV`."""
    *others, last = (reader.title for reader in readers() if reader.title)
    return f"{', '.join(others)} or {last}"


def reader_for_suffix(suffix: str) -> Reader | None:
    """The reader of files whose names end so. The dot is optional."""
    suffix = suffix.lower().lstrip(".")
    if not suffix:
        return None
    return next((reader for reader in readers(first=suffix) if suffix in reader.suffixes), None)


def format_for_suffix(suffix: str) -> Format | None:
    """The format to write in a file whose name ends so. The dot is optional."""
    suffix = suffix.lower().lstrip(".")
    if not suffix:
        return None
    formats = map(format_named, sorted(WRITTEN, key=lambda name: name != suffix))
    return next((form for form in formats if suffix in form.suffixes), None)


def lossless_candidates() -> list[Format]:
    """The formats to try for a cheaper text that loses nothing: each default family that can be lossless."""
    formats = (format_named(name) for name in WRITTEN if REGISTRY[name].default)
    return [form for form in formats if form.exactness is not Exactness.NEVER and form.variant_of is None]
