"""The values in a column of CSV cells. A column has one type, and stays text if a cell would lose anything."""

import re
from operator import eq
from typing import Any

from axibench.model.numbers import number_from

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.(?P<places>[0-9]+))?(?:[eE](?P<sign>[-+])?[0-9]{1,4})?")
_BOOLEANS = {spelling: word == "true" for word in ("true", "false") for spelling in (word, word.title(), word.upper())}
_LONGEST = 4000  # characters; Python refuses to read an integer of over 4,300 digits


def typed(cells: list[str]) -> list[Any]:
    if all(map(_BOOLEANS.__contains__, cells)):
        return list(map(_BOOLEANS.__getitem__, cells))
    if integers := _spelled_alike(int, cells):
        return integers
    if not all(map(_NUMBER.fullmatch, cells)) or max(map(len, cells)) > _LONGEST:
        return cells
    if floats := _spelled_alike(float, cells):
        return floats
    numbers = [int(text) if _is_integer(text) else number_from(text) for text in cells]
    return numbers if list(map(str, numbers)) == cells or _share_a_notation(cells) else cells


def typed_with_decimal_commas(cells: list[str]) -> list[Any]:
    """0,28 is a number between semicolons. 1,234 could be either of two, so it stays text."""
    with_comma = [cell for cell in cells if "," in cell]
    if any("." in cell for cell in cells) or all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", cell) for cell in with_comma):
        return typed(cells)
    numbers = typed([cell.replace(",", ".") for cell in cells])
    return cells if type(numbers[0]) is str else numbers


def _spelled_alike(kind: type, cells: list[str]) -> list[Any] | None:
    """The numbers, if Python writes each just as its cell does. Most columns pass, with no step taken per cell."""
    try:
        numbers = list(map(kind, cells))
    except ValueError:
        return None
    return numbers if all(map(eq, map(str, numbers), cells)) else None


def _is_integer(number: str) -> bool:
    return number.lstrip("-").isdigit()


def _share_a_notation(cells: list[str]) -> bool:
    """9.50 beside 3.25 is a price, and 9.5E+00 a spreadsheet's number. 1.10 beside 1.2 is a version, 12e34 a hash."""
    decimals = [match for cell in cells if not _is_integer(cell) and (match := _NUMBER.fullmatch(cell))]
    if any(match["sign"] for match in decimals):
        return True
    places = {len(match["places"] or "") for match in decimals}
    return len(places) == 1 and 0 not in places
