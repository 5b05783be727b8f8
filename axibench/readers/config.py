"""axibench.toml, or [tool.axibench] in pyproject.toml -> Config."""

import os
import re
import shlex
import tomllib
from collections import Counter
from collections.abc import Sequence
from typing import Any

from axibench.model.config import Config, HelpBudget, Scenario, ScenarioKind
from axibench.model.errors import UsageError
from axibench.model.secrets import MASK, known_secrets, mask_text, mask_words
from axibench.readers.config_keys import AT_THE_TOP, EXAMPLE, IN_HELP, IN_SCENARIO, SNAPSHOT, checked
from axibench.readers.config_servers import servers_of
from axibench.readers.files import read_text, reading

NAME = "axibench.toml"
_SHELL_OPERATORS = {"|", "&&", "||", ";", ">", "<", "2>&1"}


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
    folder = os.path.dirname(os.path.abspath(path))
    with reading(path):
        top = checked(_own_table(path), AT_THE_TOP, "at the top")
        tool = _words(top.get("command", ()))
        shared = {"tolerance": top["tolerance"]} if "tolerance" in top else {}
        declared = enumerate(top.get("scenario", ()), 1)
        scenarios = _kept_apart([_scenario(each, number, shared, top.get("mask", ())) for number, each in declared])
        help_budget = _help_budget(top, shared)
        servers = servers_of(top, scenarios, _words)
    snapshot = top.get("snapshot", SNAPSHOT)
    return Config(
        path,
        folder,
        scenarios,
        command=tool,
        tokenizer=top.get("tokenizer"),
        snapshot=os.path.join(folder, snapshot) if snapshot else None,
        timeout=top.get("timeout", Config().timeout),
        help=help_budget,
        waive=top.get("waive", ()),
        servers=servers,
    )


def split(command: str) -> tuple[str, ...]:
    try:
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split = True
        lexer.commenters = ""
        if os.name == "nt":  # where a backslash belongs to a path
            lexer.escape = ""
        return tuple(lexer)
    except ValueError as error:
        raise UsageError(f"the command cannot be split into words: {error}", "Close its quotes") from None


def _words(command: str | Sequence[str]) -> tuple[str, ...]:
    return split(command) if isinstance(command, str) else tuple(command)


def _own_table(path: str) -> Any:
    """The whole file, or its [tool.axibench] if other tools share it."""
    try:
        document = tomllib.loads(read_text(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise UsageError(f"broken TOML: {error}", f"Write each part on its own line: {EXAMPLE}") from None
    if type(document.get("tool")) is dict:
        return document["tool"].get("axibench", {})
    return {} if os.path.basename(path) == "pyproject.toml" else document


def _help_budget(top: dict[str, Any], shared: dict[str, Any]) -> HelpBudget | None:
    if "help" not in top:
        return None
    if "command" not in top:
        raise UsageError("[help] needs to know the tool", 'Put command = "mytool" at the top')
    return HelpBudget(**shared | checked(top["help"], IN_HELP, "in [help]"))


def _scenario(given: dict[str, Any], number: int, shared: dict[str, Any], masks: tuple[str, ...]) -> Scenario:
    values = checked(given, IN_SCENARIO, f"in scenario {number}")
    if ("command" in values) == ("file" in values) or "kind" not in values:
        raise UsageError(f"scenario {number} needs a kind, and either a command or a file", f"For example: {EXAMPLE}")
    command = values["command"] = _words(values.get("command", ()))
    if type(given.get("command")) is str:
        # An operator in quotes, or inside a longer quoted word, is an argument.
        operators = _SHELL_OPERATORS.intersection(given["command"].split(), command)
        if operators:
            cause = f"scenario {number} uses {min(operators)}, but runs without a shell"
            raise UsageError(cause, 'Write command = ["sh", "-c", "..."]')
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
