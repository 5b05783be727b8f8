"""The keys of trial.toml, and what each may hold."""

from collections.abc import Callable, Sequence
from math import isfinite
from typing import Any, NamedTuple

from axibench.model.errors import UsageError
from axibench.model.trial import PROMPT, AgentKind

MOST_REPEATS = 1000  # more is a slip: intervals narrow with tasks, and hardly with repeats
CONDITION_EXAMPLE = '[[condition]] name = "old" instructions = "Use the tasks command." path = ["old/bin"]'
TASK_EXAMPLE = '[[task]] name = "count-open" prompt = "How many tasks are open?" expect = "14"'
_NAMED_AGENTS = tuple(kind.value for kind in AgentKind if kind is not AgentKind.COMMAND)
_LONGEST_RUN = 86_400  # seconds
_LEAST_LIKENESS = 0.4  # of a mistyped key to a real one; loose, as it only picks the example


def _is_string(value: Any) -> bool:
    return type(value) is str and "\0" not in value  # no argument or variable can hold a zero


def _is_text(value: Any) -> bool:
    return _is_string(value) and bool(value.strip())


def _is_name(value: Any) -> bool:
    return _is_text(value) and value.splitlines() == [value.strip()]


def _is_list(value: Any, accepts: Callable[[Any], bool]) -> bool:
    return type(value) is list and all(map(accepts, value))


def _is_command(value: Any) -> bool:
    return _is_text(value) or (_is_list(value, _is_string) and bool(value) and _is_text(value[0]))


def _is_agent(value: Any) -> bool:
    if type(value) is list:
        return _is_command(value) and any(PROMPT in word for word in value)
    return value in _NAMED_AGENTS


def _is_value(value: Any) -> bool:
    return _is_text(value) or type(value) in (int, bool) or (type(value) is float and isfinite(value))


def _is_amount(value: Any) -> bool:
    return type(value) in (int, float) and value > 0 and isfinite(value)


def _is_table(value: Any) -> bool:
    return type(value) is dict


def _is_tables(value: Any) -> bool:
    return _is_table(value) or _is_list(value, _is_table)


def _is_variables(value: Any) -> bool:
    return _is_table(value) and all(_is_text(name) and "=" not in name and _is_string(value[name]) for name in value)


def _is_counter(value: Any) -> bool:
    return type(value) is str and value.isidentifier()


class _Key(NamedTuple):
    accepts: Callable[[Any], bool]
    example: str


_KEYS = {
    "agent": _Key(_is_agent, f'agent = "builtin", "claude-code", "codex" or ["my-agent", "--ask", "{PROMPT}"]'),
    "model": _Key(_is_text, 'model = "claude-sonnet-4-6"'),
    "repeats": _Key(lambda value: type(value) is int and 1 <= value <= MOST_REPEATS, "repeats = 3"),
    "baseline": _Key(_is_text, 'baseline = "old"'),
    "max_turns": _Key(lambda value: type(value) is int and value >= 1, "max_turns = 30"),
    "max_seconds": _Key(lambda value: _is_amount(value) and value <= _LONGEST_RUN, "max_seconds = 300"),
    "max_usd": _Key(_is_amount, "max_usd = 0.50"),
    "network": _Key(lambda value: type(value) is bool, "network = true"),
    "counters": _Key(lambda value: _is_list(value, _is_counter), 'counters = ["help_lookups"]'),
    "condition": _Key(_is_tables, CONDITION_EXAMPLE),
    "task": _Key(_is_tables, TASK_EXAMPLE),
    "name": _Key(_is_name, 'name = "old"'),
    "instructions": _Key(_is_string, 'instructions = "Use the tasks command."'),
    "path": _Key(lambda value: _is_text(value) or _is_list(value, _is_text), 'path = ["old/bin"]'),
    "readable": _Key(lambda value: _is_text(value) or _is_list(value, _is_text), 'readable = ["old/lib"]'),
    "env": _Key(_is_variables, 'env = { TASKS_FORMAT = "toon" }'),
    "mcp": _Key(
        lambda value: _is_command(value) or _is_tables(value), 'mcp = { tasks = { command = ["./server", "--stdio"] } }'
    ),
    "setup": _Key(lambda value: _is_command(value) or _is_list(value, _is_command), 'setup = ["tasks", "init"]'),
    "command": _Key(_is_command, 'command = ["./server", "--stdio"]'),
    "args": _Key(lambda value: _is_list(value, _is_string), 'args = ["--stdio"]'),
    "prompt": _Key(_is_text, 'prompt = "How many tasks are open?"'),
    "expect": _Key(lambda value: _is_value(value) or _is_list(value, _is_value), 'expect = "14"'),
    "check": _Key(_is_command, 'check = ["./verify"]'),
    "workspace": _Key(_is_text, 'workspace = "fixtures/small"'),
}
AT_THE_TOP = (
    *("agent", "model", "repeats", "baseline", "max_turns", "max_seconds", "max_usd"),
    *("network", "counters", "condition", "task"),
)
IN_CONDITION = ("name", "instructions", "path", "readable", "env", "mcp", "setup", "network")
IN_SERVER = ("name", "command", "args", "env")
IN_TASK = ("name", "prompt", "expect", "check", "workspace")


def check(values: dict[str, Any], allowed: Sequence[str], where: str, required: Sequence[str] = ()) -> None:
    """A value that is refused is not quoted, since it may hold a credential."""
    for key, value in values.items():
        if key not in allowed:
            raise _unknown_key(key, allowed, where)
        if not _KEYS[key].accepts(value):
            raise UsageError(f"{key} {where} is not written as it must be", f"For example: {_KEYS[key].example}")
    for key in required:
        if key not in values:
            raise UsageError(f"{key} is missing {where}", f"For example: {_KEYS[key].example}")


def _unknown_key(key: str, allowed: Sequence[str], where: str) -> UsageError:
    from difflib import get_close_matches

    if key in AT_THE_TOP:
        return UsageError(f"{key} cannot be set {where}", "Move it to the top of the file, above the first [[table]]")
    fix = f"Valid keys: {', '.join(allowed)}"
    if close := get_close_matches(key, allowed, 1, _LEAST_LIKENESS):
        fix += f". For example: {_KEYS[close[0]].example}"
    return UsageError(f"unknown key '{key}' {where}", fix)
