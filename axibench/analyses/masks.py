"""Replaces volatile text with a fixed stand-in of about the same cost, so that a budget does not move by itself."""

import re
from collections.abc import Sequence

_HEX = "3fa85c7d19e2b460"


def _same_length(match: re.Match[str]) -> str:
    return "".join(_HEX[at % 16] if letter.isalnum() else letter for at, letter in enumerate(match[0]))


def _zero(match: re.Match[str]) -> str:
    """A user's pattern masks its first group if it has one. 0 is as good in a JSON number as in a string."""
    start, end = match.span(1 if match.lastindex and match[1] is not None else 0)
    stand_in = "0" if start < end else ""
    return match.string[match.start() : start] + stand_in + match.string[end : match.end()]


def masked(text: str, masks: Sequence[str]) -> str:
    for mask in masks:
        if mask == "time":
            text = re.sub(r"(?<!\d)\d\d:\d\d:\d\d(?:\.\d+)?", "00:00:00", text)
            text = re.sub(r"(?<!\d)\d{4}-\d\d-\d\d", "2027-01-01", text)
            text = re.sub(
                r"\b(?:\d+|an?) ?(?:[smhdwy]|mo|(?:second|minute|hour|day|week|month|year)s?) ago\b|\bjust now\b",
                "1h ago",
                text,
            )
            text = re.sub(r"\b\d+(?:\.\d+)?(?:ms|s)\b", "1s", text)
        elif mask == "id":
            text = re.sub(
                r"(?i)\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b|\b(?=\d*[a-f])(?=[a-f]*\d)[0-9a-f]{7,}\b",
                _same_length,
                text,
            )
        else:
            text = re.sub(mask, _zero, text)
    return text
