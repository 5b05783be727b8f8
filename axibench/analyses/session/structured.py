"""Tells which tool results are data that a policy can be applied to."""

import re
from typing import Any, NamedTuple

from axibench import formats
from axibench.formats.base import Document, Format
from axibench.formats.recognise import parse
from axibench.model.errors import AxibenchError
from axibench.model.payload import without_final_newline
from axibench.model.session import Call
from axibench.model.shape import is_rows

# The formats that a tool can be asked to print. A table or a list of diagnostics is laid out for people.
_NOT_TABLES = ("toon", "json", "yaml", "toml")
_REENCODED = (*_NOT_TABLES, "csv")
_KEY = re.compile(r"[A-Za-z_][\w-]{0,29}")
_HEADING = re.compile(r"[A-Za-z_][\w.-]{0,29}(?: \w+)?")  # of a column, which may be two words
# What `_is_data` accepts opens with a mark of JSON or YAML, or else with a key or heading and the mark that ends it.
# Most results are files and listings, and this turns them down before any format is tried.
_OPENS_AS_DATA = re.compile(rf"""[\s\ufeff]*+(?:[\[{{"'%&?,;|\x1b-]|{_HEADING.pattern} *[:=,;|\t\[\x1b])""")
# CSV is the slowest format to rule out, so it is tried only below a line that could be its header.
_OPENS_WITH_HEADINGS = re.compile(r'\s*+[\w .,;|\t"=\ufeff\x1b\[-]*+[\r\n]')


class Structured(NamedTuple):
    text: str  # as the tool printed it, without its final newline
    document: Document
    form: Format  # the one that it is written in


def structured(call: Call) -> Structured | None:
    """The result as data, if it is the tool's own whole output.

    What the agent's `| jq` or the harness shaped is no credit to the tool. A text with comments or tags is left out
    too, as a change of format would lose them.
    """
    if call.cut or call.invocation.piped or call.invocation.several or not _OPENS_AS_DATA.match(call.body):
        return None
    among = _REENCODED if _OPENS_WITH_HEADINGS.match(call.body) else _NOT_TABLES
    try:
        parsed = parse(call.body, among=among)
        if parsed.notes or parsed.has_comments or not _is_data(parsed.value, parsed.syntax):
            return None
        document = Document(parsed.value)
        document.letters.encode()  # raises on half a character, which no format can write
        if document.census.has_tags:
            return None
    except (AxibenchError, UnicodeError):
        return None
    text = without_final_newline(call.body)
    is_indented = parsed.syntax == "json" and "\n" in text
    return Structured(text, document, formats.resolve("json-pretty" if is_indented else parsed.syntax))


def _is_data(value: Any, syntax: str) -> bool:
    """Nobody said that this is a payload, so grep's `file: line` and a table with no header must not pass for one."""
    if syntax in ("json", "jsonl"):
        return type(value) in (dict, list)
    record = value[0] if is_rows(value) else value
    name = _HEADING if formats.reader_named(syntax).has_headings else _KEY
    return type(record) is dict and bool(record) and all(map(name.fullmatch, record))
