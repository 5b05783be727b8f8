"""JSON: compact, indented, and one row a line."""

import json
import marshal
import re
from collections.abc import Callable
from typing import Any, NoReturn

from axibench.formats.base import Appetite, Document, Format, Indentation, Losses, by_decoding, by_digits, joined
from axibench.formats.stand_ins import MARK, with_stand_ins
from axibench.model.errors import AxibenchError, Unsupported
from axibench.model.numbers import may_hold_exact, number_from

_compact = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False, check_circular=False).encode
# How a further document starts, or what a broken one leaves behind. `[notice]` and `[1/3]` are neither.
_MORE_JSON = r'\{\s*(?:"|$)|\[\s*(?:[\[{"]|$|[-\d.]+\s*,)|[\]},:"]|//|/\*'
_ORJSON_FROM = 5_000  # nodes written by this process; for fewer, importing orjson takes longer than it saves
_written = 0


def compact(value: Any) -> str:
    """Any part of a payload as compact JSON."""
    try:
        marshal.dumps(value)  # the quickest way to learn that it holds only built-in types, and so no exact decimal
    except ValueError:
        return _with_digits(_compact, value)
    return _compact(value)


def _with_digits(encode: Callable[[Any], str], value: Any) -> str:
    return re.sub(f'"{MARK}([^"]*)"', r"\1", encode(with_stand_ins(value)))


def _indented(value: Any) -> str:
    return joined(json.JSONEncoder(indent=2, ensure_ascii=False).iterencode(value), "")


def _dump(document: Document, indent: bool) -> str:
    global _written
    document.require_finite()
    census = document.census
    encode = _indented if indent else _compact
    if census.has_exact_decimals:
        return _with_digits(encode, document.value)
    _written += census.nodes
    pays = _written >= _ORJSON_FROM and (document.room is None or document.room.lists_fit)
    if pays and all(1e-4 <= abs(number) < 1e16 for number in census.floats if number):
        import orjson  # outside that range, it spells exponents differently

        try:
            return orjson.dumps(document.value, option=orjson.OPT_INDENT_2 if indent else 0).decode()
        except TypeError:
            pass  # an integer of over 64 bits, or a tag
    return encode(document.value)


def _documents(document: Document) -> list[Any]:
    found = document.collection
    return [document.value] if found is None else [found.rest, *found.rows] if found.rest else found.rows


def _dump_lines(document: Document) -> str:
    document.require_finite()
    if document.value == []:
        raise Unsupported("an empty list would print nothing")
    encode = compact if document.census.has_exact_decimals else _compact
    return joined(map(encode, _documents(document)))


def _decode_exactly(text: str) -> Any:
    return json.loads(text, parse_float=number_from)


def _line_losses(document: Document, text: str) -> Losses:
    decode = _decode_exactly if document.census.has_exact_decimals else json.loads
    decoded = decode("[" + text.replace("\n", ",") + "]")
    if decoded == (document.value if type(document.value) is list else [document.value]):
        return () if len(decoded) > 1 else ("nesting",)  # one line is a value, or a list of that one value
    return ("wrapper key", "nesting") if document.collection and document.collection.rest else ("wrapper key",)


def read(text: str) -> list[Any]:
    """Every document in the text, whether or not each has a line of its own."""

    def fail(cause: str, offset: int) -> NoReturn:
        where = json.JSONDecodeError(cause, text, offset)
        if text.startswith(("//", "/*", "#"), offset):
            cause = "JSON has no comments"
        elif text[offset : offset + 1] in ("]", "}") and text[:offset].rstrip().endswith(","):
            cause = "JSON has no comma after the last item"
        ending = "The text ends early: was it cut off?" if not text[offset:].strip() or "Unterm" in cause else ""
        raise AxibenchError(
            f"broken JSON at line {where.lineno}, column {where.colno}: {cause.removesuffix(' at')}",
            ending or "Mend it there, or measure it with `axibench count` or `axibench profile --format text`",
        ) from None

    def refuse_constant(word: str) -> NoReturn:
        found = next(match for match in re.finditer(rf'"(?:[^"\\]|\\.)*"|({word})', text) if match[1])
        fail(f"{word} is not a JSON value", found.start())

    def as_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(members := dict(pairs)) != len(pairs):
            twice = next(key for key, _ in pairs if members.pop(key, pairs) is pairs)
            raise duplicate_key(twice)
        return members

    parse_float = number_from if may_hold_exact(text) else float
    decode = json.JSONDecoder(
        object_pairs_hook=as_object, parse_float=parse_float, parse_constant=refuse_constant
    ).raw_decode
    content = re.compile(r"[^ \t\r\n\x1e\ufeff]").search
    documents: list[Any] = []
    end = 0
    while start := content(text, end):
        try:
            value, end = decode(text, start.start())
        except json.JSONDecodeError as error:
            if documents and not re.compile(_MORE_JSON).match(text, start.start()):
                raise _text_follows(text, start.start()) from None
            fail(error.msg, error.pos)
        documents.append(value)
    return documents


def _text_follows(text: str, offset: int) -> AxibenchError:
    line = text.count("\n", 0, offset) + 1
    return AxibenchError(
        f"broken JSON: other text follows the JSON, on line {line}",
        "Remove that text. A tool may have a flag that silences it",
    )


def duplicate_key(key: str, where: str = "") -> AxibenchError:
    return AxibenchError(f"duplicate key {compact(key[:80])}{where}", "One of its values would be lost: rename one")


_losses = by_digits(by_decoding(json.loads, node_bytes=0), by_decoding(_decode_exactly, node_bytes=0))
FORMATS = [
    Format("json", lambda document: _dump(document, indent=False), _losses),
    Format(
        "json-pretty", lambda document: _dump(document, indent=True), _losses, appetite=Appetite(Indentation.BRACKETS)
    ),
    Format("jsonl", _dump_lines, _line_losses),
]
