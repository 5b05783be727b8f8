"""A runs file -> the outcomes that it holds."""

import json
import re
from collections.abc import Iterator
from math import isfinite
from typing import Any, NamedTuple

from axibench.model.errors import AxibenchError
from axibench.model.runs import LINE_START, OWN_NAMES, RUNS_SCHEMA, Outcome
from axibench.readers.files import check_schema, read_text, reading

_FIX = "Choose another path for the runs file, or remove that line"
_LINE_END = re.compile(r"\r\n?|\n")  # `splitlines` would also split at characters that a JSON string may hold
_STRING = re.compile(r'"(?:[^"\\]|\\.)*+"?')  # with or without its end


class Line(NamedTuple):
    number: int
    values: dict[str, Any]


def read_outcomes(path: str, kind: str) -> dict[str, Outcome]:
    """One command's outcomes, by key: the first answer or, failing that, the last error.

    A file with any line that axibench did not write is refused.
    """
    outcomes: dict[str, Outcome] = {}
    with reading(path):
        for line in json_lines(read_text(path)):
            outcome = _outcome(line)
            known = outcomes.get(line.values["key"])
            if line.values["axibench"] == kind and (known is None or known.error is not None):
                outcomes[line.values["key"]] = outcome
    return outcomes


def json_lines(text: str, fix: str = _FIX) -> Iterator[Line]:
    """The objects of anyone's JSON Lines, without blank lines and those of axibench's that a kill cut short."""
    for number, raw in enumerate(_LINE_END.split(text), 1):
        line = raw.strip(" \t\0\ufeff")  # a power cut leaves zeros, and joining files leaves byte-order marks
        try:
            values = json.loads(line)
        except (ValueError, RecursionError):
            if _is_unfinished(line):
                continue
            values = None
        if not isinstance(values, dict):
            raise AxibenchError(f"not a runs file: line {number} is not a JSON object", fix)
        yield Line(number, values)


def _is_unfinished(line: str) -> bool:
    if line.startswith(LINE_START):
        return "}" not in _STRING.sub("", line)  # our lines are flat, so the first brace to close is the last
    return LINE_START.startswith(line)


def _outcome(line: Line) -> Outcome:
    values = line.values
    if not (isinstance(values.get("axibench"), str) and isinstance(values.get("key"), str)):
        raise AxibenchError(f"not a runs file: axibench did not write line {line.number}", _FIX)
    check_schema(values, RUNS_SCHEMA)
    usd, error = values.get("usd"), values.get("error")
    facts = {name: value for name, value in values.items() if name not in OWN_NAMES}
    flat = not any(isinstance(value, list | dict) for value in facts.values())
    if not (flat and _is_cost(usd) and isinstance(error, str | None)):
        raise AxibenchError(f"line {line.number} is damaged", "Remove that line, and its job will be run again")
    return Outcome(facts, usd, error)


def _is_cost(usd: object) -> bool:
    if isinstance(usd, float):
        return isfinite(usd) and usd >= 0
    return usd is None or (type(usd) is int and usd >= 0)
