"""Decimal numbers: a float where that gives the digits back, and an ExactDecimal where it would not."""

import re
from math import inf
from typing import TYPE_CHECKING, Any, Self

from axibench.model.errors import AxibenchError

if TYPE_CHECKING:
    from decimal import Decimal

_SAFE_LENGTH = 16  # characters: a point or an `e`, and the 15 digits that every float keeps
_SMALLEST_SAFE = 1e-307  # below it, floats keep fewer digits
_MOST_EXPONENT_DIGITS = 9  # Decimal's own limit depends on the platform
_PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)\.[0-9]+")
_JSON_NUMBER = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+)?[eE][-+]?[0-9]{1,9}|" + _PLAIN_DECIMAL.pattern
_SHAPES = bytes.maketrans(b".123456789E-", b"0000000000e+")


class ExactDecimal(float):
    """A number that a float would round, such as 99999999999999.99 or 1e-400. `number_from` makes one.

    `str` gives its digits as a JSON number, and it compares by them. Arithmetic is that of the nearest float.
    """

    __slots__ = ("text",)
    text: str

    def __new__(cls, text: str) -> Self:
        number = float.__new__(cls, text)
        number.text = text
        return number

    def __reduce__(self) -> tuple[Any, ...]:
        return ExactDecimal, (self.text,)

    def __repr__(self) -> str:
        return self.text

    def __bool__(self) -> bool:
        return True  # zero is a float

    def __hash__(self) -> int:
        return hash(decimal_of(self))

    def __eq__(self, other: object) -> bool:
        if type(other) is ExactDecimal and other.text == self.text:
            return True
        if not isinstance(other, int | float):
            return NotImplemented
        return decimal_of(self) == decimal_of(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: float) -> bool:
        if not isinstance(other, int | float):
            return NotImplemented
        return other == other and decimal_of(self) < decimal_of(other)  # NaN has no order

    def __gt__(self, other: float) -> bool:
        if not isinstance(other, int | float):
            return NotImplemented
        return other == other and decimal_of(self) > decimal_of(other)

    def __le__(self, other: float) -> bool:
        return self < other or self == other

    def __ge__(self, other: float) -> bool:
        return self > other or self == other


def decimal_of(number: float) -> "Decimal":
    """The value that a number's digits state."""
    from decimal import Decimal

    return Decimal(str(number) if isinstance(number, float) else number)


def number_from(text: str) -> float:
    """The value of a decimal as JSON, YAML or TOML write it: a float, or an ExactDecimal if a float would change it."""
    number = float(text)
    if len(text) <= _SAFE_LENGTH and _SMALLEST_SAFE < abs(number) < inf:
        return number
    printed = repr(number)
    if printed == text:
        return number
    if _PLAIN_DECIMAL.fullmatch(text) and "e" not in printed:  # the usual case, at half the cost of Decimal
        return number if text.rstrip("0") == printed.rstrip("0") else ExactDecimal(text)
    if text[-1].isalpha():  # inf or nan
        return number
    from decimal import Decimal

    if not re.fullmatch(_JSON_NUMBER, text):
        text = _as_json(text)
    return number if Decimal(text) == Decimal(printed) else ExactDecimal(text)


def may_hold_exact(text: str) -> bool:
    """False if a float holds every number in the text. It takes a fraction of the time of parsing them."""
    shapes = text.encode("ascii", "replace").translate(_SHAPES)
    return any(shape in shapes for shape in (b"0" * _SAFE_LENGTH, b"0e000", b"0e+000"))


def _as_json(text: str) -> str:
    """Without the liberties of other formats: `+1_000.5`, `.5` and `5.`."""
    mantissa, mark, exponent = text.lower().replace("_", "").partition("e")
    if len(exponent.lstrip("+-0")) > _MOST_EXPONENT_DIGITS:
        cause = f"it holds a number whose exponent has over {_MOST_EXPONENT_DIGITS} digits"
        raise AxibenchError(cause, "Write it as a string")
    whole, _, fraction = mantissa.lstrip("+-").partition(".")
    sign = "-" if mantissa.startswith("-") else ""
    return f"{sign}{whole.lstrip('0') or '0'}.{fraction or '0'}{mark}{exponent}"
