"""One value as a person reads it."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

from axibench.model.columns import ColumnType

UNKNOWN = "–"
_PATTERNS = {
    ColumnType.INT: ",.0f",
    ColumnType.DELTA: "+,.0f",
    ColumnType.FLOAT: ",.10g",
    ColumnType.SHARE: ".1f",
    ColumnType.CHANGE: "+.1f",
}
# Control characters, line and direction marks, and halves of characters.
_UNSAFE = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


def shown(value: Any, kind: ColumnType = ColumnType.TEXT) -> str:
    if kind is ColumnType.TEXT:
        if value is None:
            return ""
        return f"{value:,}" if type(value) is int else printable(str(value))
    if value is None:
        return UNKNOWN
    if kind is ColumnType.BOOL:
        return "yes" if value else "no"
    if kind is ColumnType.USD:
        return money(value)
    unit = ""
    if kind.is_percentage:
        value, unit = round(value, 1) + 0.0, "%"  # adding 0.0 makes -0.0 plain 0.0
    pattern = _PATTERNS[kind]
    return format(value, pattern.lstrip("+") if value == 0 else pattern) + unit


def shown_together(values: Sequence[Any], kind: ColumnType) -> list[str]:
    """A column. Its dollars all have the same number of decimals."""
    if kind is not ColumnType.USD:
        return [shown(value, kind) for value in values]
    decimals = decimals_for(value for value in values if value is not None)
    return [UNKNOWN if value is None else money(value, decimals) for value in values]


def decimals_for(amounts: Iterable[float]) -> int:
    """Cents from a dollar up. Below that, enough places for the largest amount to show two digits."""
    largest = max(map(abs, amounts), default=0)
    if largest >= 1 or largest == 0:
        return 2
    return 4 if largest >= 0.001 else 6


def money(amount: float, decimals: int | None = None) -> str:
    """An amount too small to show is never shown as nothing."""
    decimals = decimals_for([amount]) if decimals is None else decimals
    if amount and not round(amount, decimals):
        least = f"${10**-decimals:.{decimals}f}"
        return f"<{least}" if amount > 0 else f">-{least}"
    return f"{'-' if amount < 0 else ''}${abs(amount):,.{decimals}f}"


def printable(text: str, keep: str = "") -> str:
    """Spells out what could move a terminal's cursor, start a line or reorder one."""
    if text.isprintable():
        return text
    with suppress(UnicodeError):  # in a C locale, a file's name comes as escaped bytes
        text = text.encode("utf-8", "surrogateescape").decode()
    return re.sub(_UNSAFE, lambda match: match[0] if match[0] in keep else ascii(match[0])[1:-1], text)


def label(key: str) -> str:
    return printable(key[:1].upper() + key[1:].replace("_", " "))
