"""The types that a table's column can have, and how a row type declares them."""

from enum import Enum, StrEnum
from functools import cache
from types import NoneType
from typing import Annotated, Any, get_args, get_origin


class ColumnType(StrEnum):
    TEXT = "text"
    INT = "int"
    DELTA = "delta"  # a whole number, shown with its sign
    FLOAT = "float"
    USD = "usd"
    SHARE = "share"  # a percentage
    CHANGE = "change"  # a percentage, shown with its sign
    BOOL = "bool"

    @property
    def is_percentage(self) -> bool:
        return self in (ColumnType.SHARE, ColumnType.CHANGE)


# For a row's fields, where `int` or `float` would not say enough.
Delta = Annotated[int, ColumnType.DELTA]
Usd = Annotated[float, ColumnType.USD]
Share = Annotated[float, ColumnType.SHARE]
Change = Annotated[float, ColumnType.CHANGE]

_PLAIN = {str: ColumnType.TEXT, int: ColumnType.INT, float: ColumnType.FLOAT, bool: ColumnType.BOOL}


@cache
def column_type(annotation: Any) -> ColumnType:
    """Of a field that may also be None. An enum is text."""
    if get_origin(annotation) is Annotated:
        return ColumnType(get_args(annotation)[1])
    if NoneType in get_args(annotation):
        (known,) = (each for each in get_args(annotation) if each is not NoneType)
        return column_type(known)
    if issubclass(annotation, Enum):
        return ColumnType.TEXT
    return _PLAIN[annotation]


def rounded(value: float | None, digits: int = 2) -> float | None:
    return None if value is None else round(value, digits)


def share(part: float | None, whole: float | None) -> float | None:
    """The part as a percentage of the whole, if both are known.

    It has two decimals, unless a report that shows fewer would then round it the wrong way, as from 12.349 to 12.4.
    """
    if part is None or not whole:
        return None
    exact = 100 * part / whole
    short = round(exact, 2)
    is_shown_alike = round(short, 1) == round(exact, 1) and round(short) == round(exact)
    return short if is_shown_alike else round(exact, 6)


def change(new: float | None, old: float | None) -> float | None:
    """The difference as a percentage of the old figure, if both are known."""
    if new is None or old is None:
        return None
    return share(new - old, old)
