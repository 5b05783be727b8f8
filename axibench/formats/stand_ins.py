"""Carries exact decimals through libraries that know only floats, as strings that start with a mark."""

import os
import re
from collections.abc import Callable
from typing import Any

from axibench.model.errors import AxibenchError
from axibench.model.numbers import ExactDecimal, may_hold_exact, number_from

# Random, so that no payload holds it, and a word, so that TOON and YAML leave it unquoted. It reaches no output.
MARK = f"n{os.urandom(8).hex()}n"
_DECIMAL = r"-?(?:0|[1-9][0-9]*)(?:\.[0-9]+(?:[eE][-+]?[0-9]+)?|[eE][-+]?[0-9]+)"
_UNQUOTED_DECIMAL = rf"(?m)(?<![^\s,|:]){_DECIMAL}(?= *(?:[,|\t]|$))"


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
    marked = re.sub(_UNQUOTED_DECIMAL, _marked_if_exact, text) if may_hold_exact(text) else text
    return load(text) if len(marked) == len(text) else without_stand_ins(load(marked))


def _marked_if_exact(number: re.Match[str]) -> str:
    try:
        is_float = type(number_from(number[0])) is float
    except AxibenchError:  # too large to read, which matters only if it turns out not to be part of a string
        is_float = False
    return number[0] if is_float else MARK + number[0]
