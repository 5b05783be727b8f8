"""JMESPath over values that hold exact decimals and tags, which the library does not know."""

import re
from typing import Any

import jmespath
from jmespath import functions, visitor

from axibench.model.numbers import ExactDecimal, number_from
from axibench.model.tags import TAG_TYPES

# The library checks a function's arguments by the names of their classes.
for _kind, _meaning in [(ExactDecimal, "number"), *((each, "string") for each in TAG_TYPES)]:
    functions.TYPES_MAP[_kind.__name__] = _meaning
    functions.REVERSE_TYPES_MAP[_meaning] += (_kind.__name__,)


class _Interpreter(visitor.TreeInterpreter):
    """Gives a number in backticks the digits that the library's parser rounded away."""

    def __init__(self, expression: str) -> None:
        super().__init__()
        literals = re.findall(r"`\s*(-?\d+(?:\.\d+(?:[eE][-+]?\d+)?|[eE][-+]?\d+))\s*`", expression)
        self._numbers = {float(text): number_from(text) for text in literals}

    def visit_literal(self, node: Any, value: Any) -> Any:
        literal = node["value"]
        return self._numbers.get(literal, literal) if type(literal) is float else literal


def search(expression: str, value: Any) -> Any:
    """What the expression finds, as a copy: it can put one object in two places."""
    return _copy(_Interpreter(expression).visit(jmespath.compile(expression).parsed, value))


def _copy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _copy(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_copy, value))
    if isinstance(value, str):
        return str(value)  # `keys` makes a value of a tag
    if value is None or isinstance(value, int | float):
        return value
    raise TypeError("it gives an expression, not a value")
