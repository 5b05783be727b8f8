"""The letters that label a text, one for each of its UTF-8 bytes, and what every scanner labels alike."""

import re
from functools import lru_cache

KEY, VALUE, QUOTE, INDENT, NEWLINE, PUNCTUATION, HEADER, HINT, COMMENT, COLOUR = "kvqinphtmc"
LINE, PADDING, BOX, REPEAT = "lsbr"
NAMES = {
    KEY: "keys",
    VALUE: "values",
    QUOTE: "quotes",
    INDENT: "indentation",
    NEWLINE: "newlines",
    PUNCTUATION: "punctuation",
    HEADER: "headers",
    HINT: "hints",
    COMMENT: "comments",
    COLOUR: "colour codes",
    LINE: "lines",
    PADDING: "padding",
    BOX: "box drawing",
    REPEAT: "repeated lines",
}
STRING = r'"[^"\\]*(?:\\.[^"\\]*)*"'


def plain(text: str, letter: str) -> str:
    return letter * (len(text) if text.isascii() else len(text.encode()))


def scalar(text: str, letter: str = VALUE, quotes: str = '"') -> str:
    """A key or value as written, with its quotes and the backslashes that escape marked apart."""
    if len(text) < 2 or text[0] not in quotes or text[-1] != text[0]:
        return plain(text, letter)
    inner = text[1:-1]
    if text[0] not in inner and "\\" not in inner:
        return QUOTE + plain(inner, letter) + QUOTE
    parts = re.split(r"(?s)(\\)(.)|(')(')" if text[0] == "'" else r'(?s)(\\)(.)|(")(")', inner)
    return (
        QUOTE
        + "".join(plain(part, QUOTE if at % 5 in (1, 3) else letter) for at, part in enumerate(parts) if part)
        + QUOTE
    )


@lru_cache(4096)
def gap(text: str) -> str:
    """What stands between keys and values."""
    parts = re.split(r"(\n)([ \t]*)|(#[^\n]*)", text)
    return "".join(
        plain(part, (PUNCTUATION, NEWLINE, INDENT, COMMENT)[at % 4]) for at, part in enumerate(parts) if part
    )


def unquoted(text: str) -> str:
    """A key's name."""
    if not text.startswith('"') or "\\" not in text:
        return text[1:-1] if len(text) > 1 and text[0] in "\"'" else text
    import json

    try:
        return str(json.loads(text, strict=False))
    except ValueError:
        return text


@lru_cache(4096)
def padded(text: str) -> str:
    """The marks between two cells of a line that is laid out for people. Each space after the first is padding."""
    parts = re.split(r"((?<=[ \t])[ \t]+)", text)
    return "".join(plain(part, PADDING if at % 2 else PUNCTUATION) for at, part in enumerate(parts))
