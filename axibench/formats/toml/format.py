"""TOML as tomli-w writes it."""

import re
from typing import Any

from axibench import native
from axibench.formats.base import BARE_KEY, Appetite, Document, Exactness, Format, Indentation, Specimen, Stretches
from axibench.formats.reading import Claim, Parsed, Reader, Sample
from axibench.formats.round_trip import Seam, by_decoding, by_digits
from axibench.formats.sheet import spell, uniform_columns
from axibench.model import engines
from axibench.model.errors import AxibenchError, Unsupported
from axibench.model.numbers import number_from
from axibench.model.payload import MAX_DEPTH, too_deep
from axibench.model.shape import Keys

# Every kind of string, so that a search passes over them, or else the start of a comment.
_STRING_OR_COMMENT = (
    r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{3,5}|' r"'''[\s\S]*?'{3,5}|" r'"(?:[^"\\]++|\\.)*+"|' r"'[^']*'|#"
)
_INLINE_WIDTH = 100  # tomli-w writes rows inline only if every one fits


def _dump(document: Document) -> str:
    value, census = document.value, document.census
    if type(value) is not dict:
        raise Unsupported("it needs an object at the root")
    if type(None) in census.types:
        raise Unsupported("it has no null")
    if text := _flat_rows(document):
        return text
    import tomli_w

    engines.ran("tomli-w")
    return tomli_w.dumps(value).removesuffix("\n")


def _flat_rows(document: Document) -> str | None:
    """tomli-w's text for `{"name": [flat, uniform rows]}`, written a column at a time: some eight times faster."""
    from json.encoder import encode_basestring

    found = document.top_rows
    if found is None or found.rest or "\t" in document.letters or "\x7f" in document.letters:
        return None  # those two characters are where its strings differ from JSON's
    columns = uniform_columns(found.rows)
    if not columns or not all(re.fullmatch(BARE_KEY, name) for name in columns):
        return None
    if any(not {dict, list}.isdisjoint(map(type, column)) for column in columns.values()):
        return None
    if len(set(map(tuple, found.rows))) > 1:
        return None  # the rows order their keys differently
    cells = [spell(column, encode_basestring) for column in columns.values()]
    members = [f"{name} = %s" for name in columns]
    inline = "    { " + ", ".join(members) + " },"
    if all(map(_INLINE_WIDTH.__ge__, map(len, map(inline.__mod__, zip(*cells, strict=True))))):
        return "\n".join([f"{found.at[0]} = [", *map(inline.__mod__, zip(*cells, strict=True)), "]"])
    return "\n\n".join(map("\n".join([f"[[{found.at[0]}]]", *members]).__mod__, zip(*cells, strict=True)))


def _seam(text: str, at: Keys) -> Seam:
    header = f"\n[[{at[0]}]]\n"
    return Seam(header) if header in text else Seam("\n    { ", f"{at[0]} = [", "\n]")


def _decode(text: str) -> Any:
    try:
        return native.load_toml(text)
    except ValueError:  # rtoml stops at 80 levels and at 128-bit integers
        return read(text)


def read(text: str) -> Any:
    import tomllib

    if re.search(rf"(?m)^[ \t\[]*(?:[\w-]+ *\. *){{{MAX_DEPTH}}}", text):  # tomllib would take quadratic memory
        raise too_deep()
    try:
        return _dates_as_text(tomllib.loads(text, parse_float=number_from))
    except tomllib.TOMLDecodeError as error:
        raise AxibenchError(f"broken TOML: {error}", "Mend it, or measure it as text with `axibench count`") from None


def has_comments(text: str) -> bool:
    """Of a text that is valid TOML."""
    return "#" in text and any(found[0] == "#" for found in re.finditer(_STRING_OR_COMMENT, text))


def _dates_as_text(value: Any) -> Any:
    if type(value) is dict:
        return {key: _dates_as_text(item) for key, item in value.items()}
    if type(value) is list:
        return list(map(_dates_as_text, value))
    return value.isoformat().replace("+00:00", "Z") if hasattr(value, "isoformat") else value


_DECODER_BYTES = 600  # for each node
_losses = by_digits(by_decoding(_decode, _seam, _DECODER_BYTES), by_decoding(read, _seam, _DECODER_BYTES))
_BYTES_FOR = {"\n[": 900, "[": 200, "{": 300, "=": 150, ",": 60}  # measured on CPython 3.13


def _parse(text: str, guessing: bool) -> Parsed:
    return Parsed(read(text), "toml", has_comments=has_comments(text))


def _claim(sample: Sample) -> Claim:
    """A table's header, or a quoted or listed value, shows that even a broken text was meant as TOML."""
    if not sample.opens_with_assignment:
        return Claim.NO
    is_plain = re.search(r'(?m)^\[.*\]$|^\S+ = ["\[]', sample.head)
    return Claim.SURE if is_plain or _READER.can_read(sample.text) else Claim.NO


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.toml.anatomy import scan_toml

    return scan_toml(specimen.text, specimen.root)


_READER = Reader("toml", _parse, _BYTES_FOR, _claim, ("toml",), _scan, title="TOML")
READERS = [_READER]
FORMATS = [
    Format(
        "toml",
        _dump,
        _losses,
        appetite=Appetite(Indentation.TABLES, node_bytes=50),
        reference="tomli-w",
        suffixes=("toml",),
        scan=_scan,
        exactness=Exactness.BY_DESIGN,
        is_slow=True,
    )
]
