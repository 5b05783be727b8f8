"""Reads JSON and JSON Lines, and says where a broken text goes wrong."""

import json
import re
from collections.abc import Callable
from typing import Any, NoReturn

from axibench.formats.compact import duplicate_key
from axibench.formats.json import quick
from axibench.formats.reading import Parsed, Sample
from axibench.model.errors import AxibenchError
from axibench.model.numbers import may_hold_exact, number_from

# How a further document starts, or what a broken one leaves behind. `[notice]` and `[1/3]` are neither.
_MORE_JSON = r'\{\s*(?:"|$)|\[\s*(?:[\[{"]|$|[-\d.]+\s*,)|[\]},:"]|//|/\*'
_SURE_OPENINGS = ("{", "[{", "[\n", '["', "[[{")
_LIST_OPENING = r'\[\s*(?:[\[\]{"\']|(?:-?[\d.eE+-]+|true|false|null|NaN|-?Infinity)\s*(?:,|$|\]\s*(?:$|[\[{])))'
_SCALAR = r'(?:-?\d[\d.eE+-]*|true|false|null|"(?:[^"\\\n]|\\.)*")\s*'
_START_CUT_OFF = r'"[^"\n]*": ?.*[,{\[]\n'
_LINES_ABOVE = r'(?:.*\n){1,5}?(?=\[?\{\s*"|\[\s*[{"])'  # a warning or a banner, which is seldom longer


def decode_one(text: str, guessing: bool) -> Parsed:
    """One document, unless the text turns out to hold several."""
    documents = read(text)
    return Parsed(documents[0], "json") if len(documents) == 1 else Parsed(documents, "jsonl")


def decode_lines(text: str, guessing: bool) -> Parsed:
    """A list of documents, unless the only one is itself a list."""
    documents = read(text)
    if len(documents) == 1 and type(documents[0]) is list:
        return Parsed(documents[0], "json")
    return Parsed(documents, "jsonl")


def is_meant_as_json(sample: Sample, can_read: Callable[[str], bool]) -> bool:
    """True of broken JSON too. Raises for sound JSON below other text, which would otherwise pass for prose."""
    head, text = sample.head, sample.text
    if head.startswith(_SURE_OPENINGS):
        return not sample.opens_with_assignment
    if sample.opens_with_counted_header or sample.opens_with_assignment:
        return False
    if re.match(_LIST_OPENING, head) or re.match(_START_CUT_OFF, head):
        return True
    if re.fullmatch(_SCALAR, head):
        return can_read(text)
    above = re.match(_LINES_ABOVE, head)
    if above is None:
        return False
    below = text.lstrip()[above.end() :]
    if can_read(below):
        line = text.count("\n", 0, len(text) - len(below)) + 1
        cause = f"broken JSON at line 1, column 1: other text stands above the JSON, which starts on line {line}"
        raise AxibenchError(cause, "Remove that text. A tool may have a flag that silences it")
    return not re.search(r"(?m)^[^\s\[\]{}]", below)  # or else it is a log with some JSON in it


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

    has_long_numbers = may_hold_exact(text)
    if not has_long_numbers and quick.suits(text) and (document := quick.read(text)):
        return document
    parse_float = number_from if has_long_numbers else float
    decode = json.JSONDecoder(
        object_pairs_hook=as_object, parse_float=parse_float, parse_constant=refuse_constant
    ).raw_decode
    content = re.compile(r"(?!\ufeff)[^ \t\r\n\x1e]").search  # a wide character in the set is slow to compile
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
