"""axibench.toml, or [tool.axibench] in pyproject.toml -> Config."""

import os
import re
import shlex
import tomllib
from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from axibench.model.config import HELP, KINDS, Config, HelpBudget, Scenario, ScenarioKind
from axibench.model.errors import UsageError
from axibench.model.secrets import MASK, known_secrets, mask_text, mask_words
from axibench.readers.files import read_text, reading

NAME = "axibench.toml"
SNAPSHOT = "axibench.snapshot.json"
EXAMPLE = '[[scenario]] name = "issue list" command = "mytool issue list" kind = "list" max_tokens = 500'


def _is_text(value: Any) -> bool:
    return type(value) is str and bool(value.strip())


def _is_texts(value: Any) -> bool:
    return _is_text(value) or (type(value) is list and all(type(each) is str for each in value))


def _is_filled_texts(value: Any) -> bool:
    return _is_text(value) or (type(value) is list and all(map(_is_text, value)))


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
    "must_contain": (_is_filled_texts, 'must_contain = ["total", "open"]'),
    "allow_trace": (lambda value: type(value) is bool, "allow_trace = true"),
}
_TOP = ("command", "tokenizer", "snapshot", "timeout", "tolerance", "mask", "help", "scenario")
_IN_SCENARIO = tuple(key for key in Scenario._fields if key in _KEYS)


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
        scenarios = _kept_apart(scenarios)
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
    values = _checked(given, _IN_SCENARIO, f"in scenario {number}")
    if ("command" in values) == ("file" in values) or "kind" not in values:
        raise UsageError(f"scenario {number} needs a kind, and either a command or a file", f"For example: {EXAMPLE}")
    if type(given.get("command")) is str and (
        shell := {"|", "&&", "||", ";", ">", "<", "2>&1"} & set(given["command"].split()) & set(values["command"])
    ):
        raise UsageError(
            f"scenario {number} uses {min(shell)}, but runs without a shell", 'Write command = ["sh", "-c", "..."]'
        )
    command = values.get("command", ())
    if written := values.get("name") or values.get("file"):
        values |= {"name": mask_text(written, known_secrets([command], {})), "unmasked_name": written}
    else:
        values |= {"name": _masked_line(command), "unmasked_name": shlex.join(command)}
    values["mask"] = (*masks, *values.get("mask", ()))
    values["kind"] = ScenarioKind(values["kind"])
    return Scenario(**shared | values)


def _masked_line(command: Sequence[str]) -> str:
    return " ".join(word if word == MASK else shlex.quote(word) for word in mask_words(command))


def _kept_apart(scenarios: Sequence[Scenario]) -> tuple[Scenario, ...]:
    """Numbers the names that differ only in a secret. A hash of the secret would let a weak one be guessed."""
    written = Counter(each.unmasked_name for each in scenarios)
    apart: dict[str, Scenario] = {}
    for each in scenarios:
        if written[each.unmasked_name] > 1:
            raise UsageError(f"two scenarios are named '{each.name}'", "Give each its own name")
        name, number = each.name, 1
        while name in apart:
            number += 1
            name = f"{each.name} ({number})"
        apart[name] = each._replace(name=name)
    return tuple(apart.values())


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
            shown = list(mask_words([*map(str, value)])) if key == "command" and type(value) is list else value
            raise UsageError(f"{key} {where} cannot be {mask_text(repr(shown))}", f"For example: {_KEYS[key][1]}")
    found = dict(values)
    if "command" in found:
        found["command"] = split(found["command"]) if type(found["command"]) is str else tuple(found["command"])
    for key in found.keys() & {"mask", "must_contain"}:
        found[key] = (found[key],) if type(found[key]) is str else tuple(found[key])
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
