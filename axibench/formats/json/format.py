"""JSON: compact, indented, and one row a line."""

import json
from typing import Any

from axibench.formats.base import (
    Appetite,
    Document,
    Exactness,
    Format,
    Indentation,
    Losses,
    Specimen,
    Stretches,
    joined,
)
from axibench.formats.compact import compact, compact_builtins, with_digits
from axibench.formats.json import reader
from axibench.formats.reading import Claim, Reader, Sample
from axibench.formats.round_trip import Seam, by_decoding, by_digits
from axibench.model import engines
from axibench.model.errors import Unsupported
from axibench.model.losses import Loss
from axibench.model.numbers import number_from
from axibench.model.shape import Keys

_ORJSON_FROM = 16_000  # nodes written by this process; for fewer, importing orjson takes longer than it saves
_PLAIN_FROM, _PLAIN_BELOW = 1e-4, 1e16  # the floats that Python spells without an exponent
_written = 0


def _indented(value: Any) -> str:
    return joined(json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(value), "")


def _dump(document: Document, indent: bool) -> str:
    global _written
    document.require_finite()
    census = document.census
    encode = _indented if indent else compact_builtins
    if census.has_exact_decimals:
        return with_digits(encode, document.value)
    _written += census.nodes
    pays = _written >= _ORJSON_FROM and (document.room is None or document.room.lists_fit)
    if pays and all(_PLAIN_FROM <= abs(number) < _PLAIN_BELOW for number in census.floats if number):
        import orjson  # outside that range, it spells exponents differently

        try:
            text = orjson.dumps(document.value, option=orjson.OPT_INDENT_2 if indent else 0).decode()
        except TypeError:
            pass  # an integer of over 64 bits, or a tag
        else:
            engines.ran("orjson")
            return text
    return encode(document.value)


def _documents(document: Document) -> list[Any]:
    found = document.collection
    if found is None:
        return [document.value]
    return [found.rest, *found.rows] if found.rest else found.rows


def _dump_lines(document: Document) -> str:
    document.require_finite()
    if document.value == []:
        raise Unsupported("an empty list would print nothing")
    encode = compact if document.census.has_exact_decimals else compact_builtins
    return joined(map(encode, _documents(document)))


def _decode_exactly(text: str) -> Any:
    return json.loads(text, parse_float=number_from)


def _line_losses(document: Document, text: str) -> Losses:
    decode = _decode_exactly if document.census.has_exact_decimals else json.loads
    decoded = decode("[" + text.replace("\n", ",") + "]")
    if decoded == (document.value if type(document.value) is list else [document.value]):
        return () if len(decoded) > 1 else (Loss.NESTING,)  # one line is a value, or a list of that one value
    return (Loss.WRAPPER_KEY, Loss.NESTING) if document.collection and document.collection.rest else (Loss.WRAPPER_KEY,)


def _seam(text: str, at: Keys) -> Seam:
    """A cut that falls inside a row gives a part that does not decode, and then the whole text is checked."""
    is_indented = text[1] == "\n"
    between_rows = f",\n{'  ' * (len(at) + 1)}{{" if is_indented else ',{"'
    if at:
        return Seam(between_rows, f'{{"{at[0]}":[null', "]}")
    return Seam(between_rows, "[null", "]")


_losses = by_digits(by_decoding(json.loads, _seam, node_bytes=0), by_decoding(_decode_exactly, node_bytes=0))


def _claim(sample: Sample) -> Claim:
    return Claim.SURE if reader.is_meant_as_json(sample, _READER.can_read) else Claim.NO


def _scan(specimen: Specimen) -> Stretches:
    from axibench.formats.json.anatomy import scan_json

    return scan_json(specimen.text, specimen.root)


def _scan_lines(specimen: Specimen) -> Stretches:
    rows = specimen.document.collection
    return _scan(specimen._replace(root=specimen.root.at(rows.at).element()) if rows else specimen)


_LINE_SUFFIXES = ("jsonl", "ndjson")
_BYTES_FOR = {"[": 104, "{": 80, '{"': 60, ":": 60, ",": 28, '"': 10, "\n": 8}  # measured on CPython 3.13
_READER = Reader("json", reader.decode_one, _BYTES_FOR, _claim, ("json",), _scan, title="JSON", holds_scalars=True)
READERS = [_READER, Reader("jsonl", reader.decode_lines, _BYTES_FOR, suffixes=_LINE_SUFFIXES, scan=_scan_lines)]
FORMATS = [
    Format(
        "json",
        lambda document: _dump(document, indent=False),
        _losses,
        reference="json",
        suffixes=("json",),
        scan=_scan,
        exactness=Exactness.BY_DESIGN,
    ),
    Format(
        "json-pretty",
        lambda document: _dump(document, indent=True),
        _losses,
        appetite=Appetite(Indentation.BRACKETS),
        reference="json",
        scan=_scan,
        exactness=Exactness.BY_DESIGN,
        variant_of="json",
    ),
    Format(
        "jsonl",
        _dump_lines,
        _line_losses,
        reference="json",
        suffixes=_LINE_SUFFIXES,
        scan=_scan_lines,
        exactness=Exactness.IF_CHECKED,
        variant_of="json",
    ),
]
