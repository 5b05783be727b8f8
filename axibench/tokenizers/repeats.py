"""Finds what repeats in a long text, so that OpenAI's vocabularies count each repeated part once.

Two facts about o200k and cl100k allow it, and tests hold both to tiktoken. No token runs from an ASCII letter or digit
into one of the separators below. And each group of up to three ASCII digits is one token, whichever digits they are.
"""

import re
from collections import Counter
from collections.abc import Mapping

from axibench.model.text import TO_ZERO

_SHORTEST = 8192  # characters. A shorter text repeats too little to pay for the search.
_SAMPLE = 4096  # bytes from the middle of a text, by which its separator is chosen
_SEPARATORS = (b'",', b'"\n', b" |", b",", b"\n")  # what follows a value in JSON, TOML, Markdown, CSV and YAML
_TO_ONE_LETTER = bytes(ord("a") if bytes([byte]).isalnum() else byte for byte in range(256))


def parts_of(text: str) -> Mapping[str, int]:
    """Parts that together have as many tokens as the text, each with the number of times that it occurs."""
    if len(text) < _SHORTEST:
        return {text: 1}
    data = text.encode()
    parts = _split(data.translate(TO_ZERO))
    if not text.isascii() and _has_other_numerals("".join(parts)):
        return _split(data)  # such as the ² of 10², which shares a group with the digits beside it
    return parts


def _split(data: bytes) -> dict[str, int]:
    middle = len(data) // 2
    sample = data[middle : middle + _SAMPLE].translate(_TO_ONE_LETTER)
    separator = max(_SEPARATORS, key=lambda each: sample.count(b"a" + each))
    literal = re.escape(separator)
    # The separator leads the pattern because `re` finds a leading literal several times faster.
    pieces = re.split(literal + rb"(?<=[A-Za-z0-9]" + literal + rb")", data)
    first = pieces.pop(0).decode()
    parts = {(separator + piece).decode(): times for piece, times in Counter(pieces).items()}
    parts[first] = parts.get(first, 0) + 1
    return parts


def _has_other_numerals(text: str) -> bool:
    """A character that this Python does not know may be a numeral to tiktoken."""
    from unicodedata import category

    return any(category(each) in ("Nd", "Nl", "No", "Cn") for each in set(text) if not each.isascii())
