"""What bare `axibench` says of itself and of the folder that it runs in."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axibench import __version__
from axibench.model.result import NextStep, Result, View, table_of
from axibench.model.text import plural

DESCRIPTION = "Tells you what a CLI costs an AI agent, why, and what to change"


class Setup(NamedTuple):
    """The configuration that applies in this folder."""

    path: str | None = None  # None if there is none, or it cannot be read
    scenarios: int = 0
    servers: int = 0
    fault: str | None = None  # why it cannot be read


class CommandRow(NamedTuple):
    command: str
    answers: str


def present(program: str, commands: Mapping[str, str], tokenizers: Sequence[str], setup: Setup) -> Result:
    about = {
        "bin": program,
        "description": DESCRIPTION,
        "version": __version__,
        "tokenizers": ", ".join(tokenizers),
        "config": _configuration(setup),
    }
    steps = [NextStep("to count that command's output in each format", ("compare", "--", "<command>"))]
    if setup.path:
        steps.append(NextStep("to check this project's token budgets", ("check",)))
    else:
        steps.append(NextStep("to try it on built-in data", ("compare", "--dataset", "list")))
    table = table_of(CommandRow, [CommandRow(name, question) for name, question in commands.items()])
    return Result("home", {}, {"commands": table}, about, [View("commands", CommandRow._fields)], {}, next_steps=steps)


def _configuration(setup: Setup) -> str:
    if not setup.path:
        return setup.fault or "none in this folder"
    parts = [setup.path]
    if setup.scenarios or not setup.servers:
        parts.append(plural(setup.scenarios, "scenario"))
    if setup.servers:
        parts.append(plural(setup.servers, "server"))
    return ", ".join(parts)
