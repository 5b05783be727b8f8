"""Bare `axibench`, and the root help page."""

import os
import sys

from axibench.api.report import Report
from axibench.cli import next_steps, output
from axibench.cli.command import COMMANDS, Call
from axibench.model.errors import AxibenchError
from axibench.reports import agent
from axibench.reports.kinds.home import DESCRIPTION, Setup, present
from axibench.tokenizers import REGISTRY, claude

_EXAMPLES = (
    "pip list --format=json | axibench compare",
    "axibench profile -- pip inspect",
    "axibench audit -- pip",
)


def view(as_json: bool) -> str:
    usable = [name for name, module in REGISTRY.items() if module != "claude" or claude.available()]
    result = present(_program(), COMMANDS, usable, _setup())
    if as_json:
        return Report(result).to_json()
    call = Call("home", sources=[], command=None, options={}, display={})
    hints = [next_steps.hint_for(step, call) for step in result.next_steps]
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
            "Exit codes: 0 done, 1 error, 2 usage, 3 a check or audit failed, 130 interrupted.",
        ]
    )


def _setup() -> Setup:
    from axibench.readers import config

    try:
        path = config.find()
        if not path:
            return Setup()
        found = config.read(path)
        return Setup(path, len(found.scenarios), len(found.servers))
    except AxibenchError as error:
        return Setup(fault=error.cause)


def _program() -> str:
    path, home = os.path.abspath(sys.argv[0]), os.path.expanduser("~")
    if path.endswith("__main__.py"):
        return "python -m axibench"
    return "~" + path[len(home) :] if path.startswith(home + os.sep) else path
