"""Bare `axibench`, and the root help page."""

import os
import sys
from typing import Any

from axibench import __version__
from axibench.api.report import Report
from axibench.cli import output
from axibench.cli.command import COMMANDS
from axibench.model.errors import AxibenchError
from axibench.model.result import Result, View, table
from axibench.model.text import plural
from axibench.reports import agent
from axibench.tokenizers import REGISTRY, claude

DESCRIPTION = "Tells you what a CLI costs an AI agent, why, and what to change"
_EXAMPLES = (
    "pip list --format=json | axibench compare",
    "axibench profile -- pip inspect",
    "axibench audit -- pip",
)


def view(as_json: bool) -> str:
    usable = [name for name, module in REGISTRY.items() if module != "claude" or claude.available()]
    about: dict[str, Any] = {
        "bin": _program(),
        "description": DESCRIPTION,
        "version": __version__,
        "tokenizers": ", ".join(usable),
        "config": _configuration(),
    }
    commands = table("command answers", COMMANDS.items())
    result = Result("home", {}, {"commands": commands}, about, [View("commands", ("command", "answers"))], {})
    if as_json:
        return Report(result).to_json()
    hints = [
        "Run `axibench compare -- <command>` to price that command's output in each format",
        "Run `axibench check` to hold this project's budgets"
        if about["config"].endswith(("scenario", "scenarios"))
        else "Run `axibench compare --dataset list` to see it on built-in data",
    ]
    terminal = output.screen()
    return (terminal.render if terminal else agent.render)(result, hints)


def help_page() -> str:
    return "\n".join(
        [
            "usage: axibench COMMAND [SOURCE] [flags]",
            DESCRIPTION + ".",
            "",
            "examples:",
            *(f"  {example}" for example in _EXAMPLES),
            "",
            "commands:",
            *(f"  {name:10}  {question}" for name, question in COMMANDS.items()),
            "",
            "flags:",
            "  -h, --help         show this page, or a command's",
            "  -v, -V, --version  print the version",
            "",
            "A SOURCE is a file, - or a pipe, `-- COMMAND` (run without a shell), or --dataset NAME.",
            "Exit codes: 0 done, 1 error, 2 usage, 3 a check or audit failed.",
        ]
    )


def _configuration() -> str:
    from axibench.readers import config

    try:
        path = config.find()
        return f"{path}, {plural(len(config.read(path).scenarios), 'scenario')}" if path else "none in this folder"
    except AxibenchError as error:
        return error.cause


def _program() -> str:
    path, home = os.path.abspath(sys.argv[0]), os.path.expanduser("~")
    if path.endswith("__main__.py"):
        return "python -m axibench"
    return "~" + path[len(home) :] if path.startswith(home + os.sep) else path
