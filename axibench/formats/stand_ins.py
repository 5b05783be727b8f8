"""Carries exact decimals through libraries that know only floats, as strings that start with a mark."""

import os
import re
from collections.abc import Callable
from typing import Any

from axibench.model.numbers import ExactDecimal, may_hold_exact, number_from

# Random, so that no payload holds it, and a word, so that TOON and YAML leave it unquoted. It reaches no output.
MARK = f"n{os.urandom(8).hex()}n"
_DECIMAL = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)"
# What a float may round: 16 characters or more, unless that is a short whole number, or a three-digit exponent.
_LONG = r"-?(?:(?![0-9]{1,15}\.0+\b)[0-9.]{16}|[0-9.]+[eE][-+]?[0-9]{3})"
_BEFORE_LONG_DECIMAL = rf"(?m)(?<![^\s,|:])(?={_LONG})(?={_DECIMAL} *(?:[,|\t]|$))"


def with_stand_ins(value: Any, spell: Callable[[ExactDecimal], str] = str) -> Any:
    """A copy in which each exact decimal is a marked string. The caller takes the marks out of the written text."""
    if type(value) is dict:
        return {key: with_stand_ins(item, spell) for key, item in value.items()}
    if type(value) is list:
        return [with_stand_ins(item, spell) for item in value]
    return MARK + spell(value) if type(value) is ExactDecimal else value


def without_stand_ins(value: Any) -> Any:
    """A copy in which each marked string is a number again. A mark inside a longer text is just removed."""
    if type(value) is dict:
        return {key.replace(MARK, ""): without_stand_ins(item) for key, item in value.items()}
    if type(value) is list:
        return list(map(without_stand_ins, value))
    if type(value) is not str or MARK not in value:
        return value
    text = value.replace(MARK, "")
    return number_from(text) if value.startswith(MARK) and re.fullmatch(_DECIMAL, text) else text


def load_exactly(load: Callable[[str], Any], text: str) -> Any:
    """`load(text)` with every digit kept, for TOON or block YAML, where a marked number reads as a string."""
    marked = re.sub(_BEFORE_LONG_DECIMAL, MARK, text) if may_hold_exact(text) else text
    return load(text) if len(marked) == len(text) else without_stand_ins(load(marked))
