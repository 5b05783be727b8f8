"""axibench.toml, or [tool.axibench] in pyproject.toml -> Config."""

import os
import re
import shlex
import tomllib
from collections.abc import Callable, Sequence
from typing import Any

from axibench.model.config import HELP, KINDS, Config, HelpBudget, Scenario
from axibench.model.errors import UsageError
from axibench.readers.files import read_text, reading

NAME = "axibench.toml"
SNAPSHOT = "axibench.snapshot.json"
EXAMPLE = '[[scenario]] name = "issue list" command = "mytool issue list" kind = "list" max_tokens = 500'


def _is_text(value: Any) -> bool:
    return type(value) is str and bool(value.strip())


def _is_texts(value: Any) -> bool:
    return _is_text(value) or (type(value) is list and all(type(each) is str for each in value))


def _is_count(value: Any) -> bool:
    return type(value) is int and value >= 0


# key -> what its value must be, and a right example
_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "command": (lambda value: bool(value) and _is_texts(value), 'command = "mytool issue list"'),
    "tokenizer": (_is_text, 'tokenizer = "o200k"'),
    "snapshot": (lambda value: value is False or _is_text(value), f'snapshot = "{SNAPSHOT}"'),
    "timeout": (lambda value: type(value) in (int, float) and 0 < value <= 86_400, "timeout = 30"),
    "tolerance": (lambda value: type(value) in (int, float) and 0 <= value < 1e6, "tolerance = 5"),
    "mask": (_is_texts, 'mask = ["time", "id"]'),
    "help": (lambda value: type(value) is dict, "[help] max_tokens = 5000"),
    "scenario": (lambda value: type(value) is list and all(type(each) is dict for each in value), EXAMPLE),
    "name": (lambda value: _is_text(value) and value != HELP, 'name = "issue list"'),
    "kind": (KINDS.__contains__, f'kind = "list", or one of {", ".join(KINDS[1:])}'),
    "file": (_is_text, 'file = "samples/list.json"'),
    "max_tokens": (_is_count, "max_tokens = 500"),
    "max_page_tokens": (_is_count, "max_page_tokens = 600"),
    "exit_code": (_is_count, "exit_code = 1"),
    "allow_mutation": (lambda value: type(value) is bool, "allow_mutation = true"),
    "run_hints": (lambda value: type(value) is bool, "run_hints = true"),
}
_TOP = ("command", "tokenizer", "snapshot", "timeout", "tolerance", "mask", "help", "scenario")


def find(folder: str = "") -> str | None:
    """In this folder only: a scenario runs commands, so one is never picked up from a parent."""
    own, shared = os.path.join(folder, NAME), os.path.join(folder, "pyproject.toml")
    if os.path.isfile(own):
        return own
    if os.path.isfile(shared):
        with reading(shared):
            return shared if re.search(r"(?m)^[ \t\[]*(?:tool\s*\.\s*)?axibench\s*[.\]]", read_text(shared)) else None
    return None


def read(path: str) -> Config:
    with reading(path):
        try:
            document = tomllib.loads(read_text(path))
        except (tomllib.TOMLDecodeError, RecursionError) as error:
            raise UsageError(f"broken TOML: {error}", f"Write each part on its own line: {EXAMPLE}") from None
        tool = document.get("tool")
        if os.path.basename(path) == "pyproject.toml" or type(tool) is dict:
            document = tool.get("axibench", {}) if type(tool) is dict else {}
        top, folder = _checked(document, _TOP, "at the top"), os.path.dirname(os.path.abspath(path))
        shared = {key: top[key] for key in ("tolerance",) if key in top}
        scenarios = tuple(
            _scenario(each, number, shared, top.get("mask", ()))
            for number, each in enumerate(top.get("scenario", ()), 1)
        )
        names = [each.name for each in scenarios]
        if twice := next((name for name in names if names.count(name) > 1), None):
            raise UsageError(f"two scenarios are named '{twice}'", "Give each its own name")
        if "help" in top and "command" not in top:
            raise UsageError("[help] needs to know the tool", 'Put command = "mytool" at the top')
        budget = (
            HelpBudget(**shared | _checked(top["help"], HelpBudget._fields, "in [help]")) if "help" in top else None
        )
    snapshot = os.path.join(folder, top.get("snapshot", SNAPSHOT)) if top.get("snapshot", True) else None
    return Config(
        path,
        folder,
        scenarios,
        top.get("command", ()),
        top.get("tokenizer"),
        snapshot,
        top.get("timeout", 30.0),
        budget,
    )


def split(command: str) -> tuple[str, ...]:
    try:
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters, lexer.escape = True, "", "" if os.name == "nt" else "\\"
        return tuple(lexer)
    except ValueError as error:
        raise UsageError(f"the command cannot be split into words: {error}", "Close its quotes") from None


def _scenario(given: dict[str, Any], number: int, shared: dict[str, Any], masks: tuple[str, ...]) -> Scenario:
    values = _checked(given, Scenario._fields, f"in scenario {number}")
    if ("command" in values) == ("file" in values) or "kind" not in values:
        raise UsageError(f"scenario {number} needs a kind, and either a command or a file", f"For example: {EXAMPLE}")
    if type(given.get("command")) is str and (
        shell := {"|", "&&", "||", ";", ">", "<", "2>&1"} & set(given["command"].split()) & set(values["command"])
    ):
        raise UsageError(
            f"scenario {number} uses {min(shell)}, but runs without a shell", 'Write command = ["sh", "-c", "..."]'
        )
    values.setdefault("name", values.get("file") or shlex.join(values["command"]))
    values["mask"] = (*masks, *values.get("mask", ()))
    return Scenario(**shared | values)


def _checked(values: Any, allowed: Sequence[str], where: str) -> dict[str, Any]:
    if type(values) is not dict:
        raise UsageError("tool.axibench is not a table", f"For example: {EXAMPLE}")
    for key, value in values.items():
        if key not in allowed:
            from difflib import get_close_matches

            nearest = [*get_close_matches(key, allowed, 1, 0.4), allowed[-1]][0]
            raise UsageError(
                f"unknown key '{key}' {where}", f"Valid keys: {', '.join(allowed)}. For example: {_KEYS[nearest][1]}"
            )
        if not _KEYS[key][0](value):
            raise UsageError(f"{key} {where} cannot be {value!r}", f"For example: {_KEYS[key][1]}")
    found = dict(values)
    if "command" in found:
        found["command"] = split(found["command"]) if type(found["command"]) is str else tuple(found["command"])
    if "mask" in found:
        found["mask"] = (found["mask"],) if type(found["mask"]) is str else tuple(found["mask"])
    for pattern in found.get("mask", ()):
        if pattern.isalpha() and pattern not in ("time", "id"):  # a fixed word is never volatile
            raise UsageError(
                f"unknown mask '{pattern}'", 'Use "time", "id" or a regular expression such as "pid [0-9]+"'
            )
        try:
            re.compile(pattern)
        except re.error as error:
            raise UsageError(f"the mask '{pattern}' is not a regular expression: {error}", _KEYS["mask"][1]) from None
    return found
