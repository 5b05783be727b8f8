"""Which format a text is in, and the value it holds. Each reader is imported only when it is tried."""

import re
from typing import Any, NamedTuple

from axibench.model.errors import AxibenchError, NotStructured
from axibench.model.memory import require_room_to_read
from axibench.model.payload import too_deep
from axibench.model.text import without_colour

SUFFIXES = {name: name for name in ("json", "jsonl", "yaml", "toml", "csv", "tsv", "toon")}
SUFFIXES |= {"ndjson": "jsonl", "yml": "yaml"}

_HEAD = 4000  # characters that decide what to try
_TOON_HEADER = r'(?m)^ *(?:- )?(?:[\w.-]+|"[^"\n]*")?\[\d+:?[|\t]?\](?:\{.*\})?:(?: |$)'
# What YAML gives a meaning to, and TOON would leave as part of a string.
_ONLY_YAML = (
    r"(?m): (?:'.*'|~|[|>][-+]?|\*\w+|&\S+ [\[{!].*|!\S+ .*"
    r"|True|False|TRUE|FALSE|Null|NULL|-?\.inf|\.nan|0[xo]\w+)$"
    r"|^ *(?:<<:|'|\? )"  # a merge, and keys that TOON would put in double quotes
    r'|^(?! *")[^:\n]*+:(?=\S).*: '  # a key with a colon in it
)
# A `#` that is set off by more than a space, or that follows anything but words.
_PLAINLY_A_COMMENT = r"""(?::|: (?:[-+.\d]+|(?i:true|false|null)|~|[|>][-+]?|[*&]\w+)|["'\]} \t]) # """


class Parsed(NamedTuple):
    value: Any
    syntax: str
    notes: tuple[str, ...] = ()
    has_comments: bool = False


def parse(text: str, suffix: str = "") -> Parsed:
    """Raises NotStructured for prose, and AxibenchError for a structured text that is broken."""
    text = tidied(text)
    syntax = SUFFIXES.get(suffix.lower().lstrip("."))
    fenced = re.fullmatch(r"(?s)\s*```\w* *(\n.*\n)```\s*", text)  # as pasted from a chat or a README
    try:
        if fenced and "\n```" not in fenced[1]:
            inner = parse(fenced[1], suffix)
            return inner._replace(notes=(*inner.notes, "the Markdown fence around it is counted only as given"))
        return _read(text, syntax) if syntax else _guess(text)
    except RecursionError:
        raise too_deep() from None
    except ValueError as error:
        if "digits" not in str(error):
            raise
        raise AxibenchError("it holds an integer of over 4,300 digits", "Write it as a string") from None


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


def _read(text: str, syntax: str, guessing: bool = False) -> Parsed:
    require_room_to_read(text, syntax)
    if syntax in ("json", "jsonl"):
        from axibench.formats import json

        documents = json.read(text)
        whole = len(documents) == 1 and (syntax == "json" or type(documents[0]) is list)
        return Parsed(documents[0], "json") if whole else Parsed(documents, "jsonl")
    if syntax == "toon":
        from axibench.formats import toon

        return Parsed(toon.read(text), syntax, has_comments=toon.has_comments(text))
    if syntax == "toml":
        from axibench.formats import toml

        return Parsed(toml.read(text), syntax, has_comments=toml.has_comments(text))
    if syntax == "yaml":
        from axibench.formats.yaml import reader as yaml_reader

        return Parsed(yaml_reader.read(text, guessing), syntax, has_comments=yaml_reader.has_comments(text))
    from axibench.formats.delimited import reader as delimited_reader

    table = delimited_reader.read(text, "\t" if syntax == "tsv" else ",", guessing)
    return Parsed(table.rows(), "tsv" if table.delimiter == "\t" else "csv", table.notes)


def _guess(text: str) -> Parsed:
    head = text.lstrip()[:_HEAD]
    if head.startswith(("{", "[{", "[\n", '["', "[[{")) and not _starts_as_toml(head):
        return _read(text, "json")
    failure: AxibenchError | None = None
    for syntax in _candidates(text, head):
        try:
            parsed = _read(text, syntax, guessing=True)
        except NotStructured as error:
            failure = failure or (error if error.fix else None)
        else:
            if type(parsed.value) in (dict, list) or syntax == "json":
                return parsed._replace(notes=(*parsed.notes, *_doubts(text, parsed)))
    reason = f" ({failure.cause})" if failure else ""
    raise NotStructured(
        f"this is text, not JSON, YAML, TOML, CSV or TOON{reason}",
        "Count it with `axibench count`, or see where its tokens go with `axibench profile`",
    )


def _doubts(text: str, parsed: Parsed) -> tuple[str, ...]:
    """Says so where a text is one value in TOON and another in YAML."""
    if parsed.syntax == "yaml":
        from axibench.formats import toon

        if toon.writes_as(text, other_than=parsed.value):
            return ("read as YAML; in a file named .toon, the same text would hold other values",)
    if parsed.syntax != "toon" or " # " not in text or re.search(_TOON_HEADER, text):
        return ()
    line = text.count("\n", 0, text.index(" # ")) + 1
    return (f"read as TOON, where the # on line {line} is text; in a file named .yaml it could start a comment",)


def _candidates(text: str, head: str) -> list[str]:
    """What to try, in order. Where the text is plainly meant as one format, that is the only one."""
    if re.match(_TOON_HEADER, head):
        return ["toon"]
    if _starts_as_toml(head):
        return ["toml"] if _parses(text, "toml") or re.search(r'(?m)^\[.*\]$|^\S+ = ["\[]', head) else ["csv"]
    if re.match(
        r'\[\s*(?:[\[\]{"\']|(?:-?[\d.eE+-]+|true|false|null|NaN|-?Infinity)\s*(?:,|$|\]\s*(?:$|[\[{])))', head
    ):
        return ["json"]
    if re.fullmatch(r'(?:-?\d[\d.eE+-]*|true|false|null|"(?:[^"\\\n]|\\.)*")\s*', head):
        return ["json"] if _parses(text, "json") else []
    if re.match(r'"[^"\n]*": ?.*[,{\[]\n', head):  # JSON with its start cut off
        return ["json"]
    if above := re.match(r'(?:.*\n){1,5}?(?=\[?\{\s*"|\[\s*[{"])', head):
        below = text.lstrip()[above.end() :]
        if _parses(below, "json"):
            line = text.count("\n", 0, len(text) - len(below)) + 1
            cause = f"broken JSON at line 1, column 1: other text stands above the JSON, which starts on line {line}"
            raise AxibenchError(cause, "Remove that text. A tool may have a flag that silences it")
        if not re.search(r"(?m)^[^\s\[\]{}]", below):  # or else it is a log with some JSON in it
            return ["json"]
    if not re.match(r"(?:#.*\n|\s)*(?:---|%YAML|- |-\n|[^\n,\t]*:(?:\s|$))", head):
        return ["csv"]
    if re.search(_TOON_HEADER, text):
        plainly = re.search(r"(?m)^[\w.]+\[\d+\](?:\{.*\})?:", text)
        return ["toon"] if plainly or _parses(text, "toon") else ["yaml"]
    return ["toon"] if _is_plain_toon(text) else ["yaml", "csv"]


def _starts_as_toml(head: str) -> bool:
    key = r"""(?:[\w-]+|"[^"\n]*"|'[^'\n]*')"""
    dotted = rf"{key}(?: *\. *{key})*"
    return bool(re.match(rf"(?:#.*\n|\s)*(?:\[\[? *{dotted} *\]\]?[ \t]*\n(?:#.*\n|\s)*)*{dotted} *=", head))


def _is_plain_toon(text: str) -> bool:
    """TOON without arrays is nearly YAML, but YAML would drop the `#12` of `title: Fix #12`."""
    if re.search(r"(?m)^ *(?:-|#)", text) or re.search(_ONLY_YAML, text) or re.search(_PLAINLY_A_COMMENT, text):
        return False
    import toons

    try:
        value = toons.loads(text)
    except ValueError:
        return False
    if type(value) is not dict:
        return False
    # An AXI tool's `key: value` lines are unquoted, colons and all. A key with nothing after it is YAML's null.
    flat = not re.search(r"(?m)^ |:$|: [\[{]|^[^:\n]* [^:\n]* [^:\n]*:", text)
    return flat or (toons.dumps(value) == text.strip("\n") and not re.search(r"(?m)^( *)\S+:$(?!\n\1 )", text))


def _parses(text: str, syntax: str) -> bool:
    try:
        _read(text, syntax)
    except AxibenchError:
        return False
    return True
