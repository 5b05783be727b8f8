"""The keys of a configuration, and what each may hold."""

import re
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from axibench.formats.recognise import READ_AS
from axibench.model.config import HELP, KINDS, HelpBudget, Scenario, ToolCall
from axibench.model.errors import UsageError
from axibench.model.secrets import mask_text, mask_words

SNAPSHOT = "axibench.snapshot.json"
EXAMPLE = '[[scenario]] name = "issue list" command = "mytool issue list" kind = "list" max_tokens = 500'
SERVER_EXAMPLE = '[[server]] name = "issues" command = "mytool serve" max_tokens = 3000'
_LONGEST_TIMEOUT = 86_400  # seconds; more than a day is a slip
_TOLERANCE_BELOW = 1e6  # percent; it keeps out TOML's `inf`, from which no limit can be worked out
_LEAST_LIKENESS = 0.4  # of a mistyped key to a real one; loose, as it only picks the example


def _is_text(value: Any) -> bool:
    return type(value) is str and bool(value.strip())


def _is_texts(value: Any) -> bool:
    return _is_text(value) or (type(value) is list and all(type(each) is str for each in value))


def _is_filled_texts(value: Any) -> bool:
    return _is_text(value) or (type(value) is list and all(map(_is_text, value)))


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


def _is_tables(value: Any) -> bool:
    return type(value) is dict or (type(value) is list and all(type(each) is dict for each in value))


def _is_table_of_texts(value: Any) -> bool:
    return type(value) is dict and all(type(each) is str for each in value.values())


def _is_url(value: Any) -> bool:
    return type(value) is str and value.lower().startswith(("http://", "https://", "${"))


class _Key(NamedTuple):
    accepts: Callable[[Any], bool]
    example: str
    is_private: bool = False  # whether it may hold a credential of any shape, and so is never quoted


_KEYS = {
    "command": _Key(lambda value: bool(value) and _is_texts(value), 'command = "mytool issue list"'),
    "tokenizer": _Key(_is_text, 'tokenizer = "o200k"'),
    "snapshot": _Key(lambda value: value is False or _is_text(value), f'snapshot = "{SNAPSHOT}"'),
    "timeout": _Key(lambda value: type(value) in (int, float) and 0 < value <= _LONGEST_TIMEOUT, "timeout = 30"),
    "tolerance": _Key(lambda value: type(value) in (int, float) and 0 <= value < _TOLERANCE_BELOW, "tolerance = 5"),
    "mask": _Key(_is_texts, 'mask = ["time", "id"]'),
    "waive": _Key(_is_filled_texts, 'waive = ["errors-on-stdout"]'),
    "help": _Key(lambda value: type(value) is dict, "[help] max_tokens = 5000"),
    "scenario": _Key(lambda value: type(value) is list and all(type(each) is dict for each in value), EXAMPLE),
    "name": _Key(lambda value: _is_text(value) and value != HELP, 'name = "issue list"'),
    "kind": _Key(KINDS.__contains__, f'kind = "list", or one of {", ".join(KINDS[1:])}'),
    "file": _Key(_is_text, 'file = "samples/list.json"'),
    "max_tokens": _Key(_is_count, "max_tokens = 500"),
    "max_page_tokens": _Key(_is_count, "max_page_tokens = 600"),
    "exit_code": _Key(_is_count, "exit_code = 1"),
    "allow_mutation": _Key(lambda value: type(value) is bool, "allow_mutation = true"),
    "run_hints": _Key(lambda value: type(value) is bool, "run_hints = true"),
    "must_contain": _Key(_is_filled_texts, 'must_contain = ["total", "open"]'),
    "read_as": _Key(READ_AS.__contains__, f'read_as = "json", or any of {", ".join(READ_AS)}'),
    "allow_trace": _Key(lambda value: type(value) is bool, "allow_trace = true"),
    "server": _Key(_is_tables, SERVER_EXAMPLE, is_private=True),
    "url": _Key(_is_url, 'url = "http://localhost:8000/mcp"', is_private=True),
    "headers": _Key(_is_table_of_texts, 'headers = { Authorization = "Bearer ${TOKEN}" }', is_private=True),
    "env": _Key(_is_table_of_texts, 'env = { API_KEY = "${API_KEY}" }', is_private=True),
    "max_tool_tokens": _Key(_is_count, "max_tool_tokens = 400"),
    "call": _Key(_is_tables, '[[server.call]] tool = "list_issues" max_tokens = 500'),
    "tool": _Key(_is_text, 'tool = "list_issues"'),
    "arguments": _Key(lambda value: type(value) is dict, 'arguments = { state = "open" }'),
}
AT_THE_TOP = ("command", "tokenizer", "snapshot", "timeout", "tolerance", "mask", "waive", "help", "server", "scenario")
IN_SERVER = ("name", "command", "url", "env", "headers", "max_tokens", "max_tool_tokens", "tolerance", "call")
IN_CALL = ToolCall._fields
IN_HELP = HelpBudget._fields
IN_SCENARIO = tuple(key for key in Scenario._fields if key in _KEYS)


def checked(values: Any, allowed: Sequence[str], where: str) -> dict[str, Any]:
    """A table's values, with its masks, required texts and waived rules as tuples."""
    if type(values) is not dict:
        raise UsageError("tool.axibench is not a table", f"For example: {EXAMPLE}")
    for key, value in values.items():
        if key not in allowed:
            raise _unknown_key(key, allowed, where)
        if not _KEYS[key].accepts(value):
            if _KEYS[key].is_private:
                raise UsageError(f"{key} {where} is not written as it must be", f"For example: {_KEYS[key].example}")
            shown = list(mask_words([*map(str, value)])) if key == "command" and type(value) is list else value
            raise UsageError(f"{key} {where} cannot be {mask_text(repr(shown))}", f"For example: {_KEYS[key].example}")
    found = dict(values)
    for key in found.keys() & {"mask", "must_contain", "waive"}:
        found[key] = (found[key],) if type(found[key]) is str else tuple(found[key])
    for pattern in found.get("mask", ()):
        _check_mask(pattern)
    return found


def _unknown_key(key: str, allowed: Sequence[str], where: str) -> UsageError:
    from difflib import get_close_matches

    close = get_close_matches(key, allowed, 1, _LEAST_LIKENESS)
    example = _KEYS[close[0] if close else allowed[-1]].example
    return UsageError(f"unknown key '{key}' {where}", f"Valid keys: {', '.join(allowed)}. For example: {example}")


def _check_mask(pattern: str) -> None:
    if pattern.isalpha() and pattern not in ("time", "id"):  # a fixed word is never volatile
        raise UsageError(f"unknown mask '{pattern}'", 'Use "time", "id" or a regular expression such as "pid [0-9]+"')
    try:
        re.compile(pattern)
    except re.error as error:
        raise UsageError(f"the mask '{pattern}' is not a regular expression: {error}", _KEYS["mask"].example) from None
