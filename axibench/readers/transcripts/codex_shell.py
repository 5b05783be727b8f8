"""Codex's shell tools: commands inside JavaScript, the wrapper of a result, and polls of a running command."""

import re
from typing import Any, NamedTuple

from axibench.model.session import Call, Invocation, Poll
from axibench.readers.transcripts.base import loaded

_IN_JAVASCRIPT = re.compile(
    r"""exec_command\(\s*\{[^}]*?\bcmd["']?\s*:\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`)"""
)
_POLL_IN_JAVASCRIPT = re.compile(r"""write_stdin\(\s*\{\s*["']?session_id["']?\s*:\s*(\d+)""")
_EXIT = re.compile(r"(?m)^(?:Process exited with code|Exit code:) (-?\d+)|^Script (failed)")
_STILL_RUNNING = re.compile(r'(?m)^(?:Process|Script) running with (session|cell) ID (\S+)|"(session)_id": ?(\d+)')
_TYPES_IN_JAVASCRIPT = re.compile(r"""\bchars["']?\s*:\s*(?!\s|""|'')""")
_HEAD = 400  # characters: the wrapper, which says whether a command still runs, is shorter


class Printed(NamedTuple):
    """A result without Codex's wrapper."""

    body: str
    failed: bool


class Running:
    """The commands that had not ended when their call returned. What a poll of one prints is that command's output."""

    def __init__(self) -> None:
        self._commands: dict[str, Invocation] = {}
        self._types: dict[str, bool] = {}  # by the id of each poll, whether it also sent input

    def note(self, invocation: Invocation, output: str) -> None:
        if handle := _STILL_RUNNING.search(output[:_HEAD]):
            # Without its words, a poll is not taken for the command being run again.
            self._commands[" ".join(filter(None, handle.groups()))] = invocation._replace(commands=(), line="")

    def polled(self, id: str, tool: str, arguments: Any) -> Invocation | None:
        """The command that this call polls, if it is a poll and the command is known."""
        if tool == "write_stdin" and type(arguments) is dict:
            self._types[id] = bool(arguments.get("chars"))
            return self._commands.get(f"session {arguments.get('session_id')}")
        if tool == "wait" and type(arguments) is dict:
            self._types[id] = bool(arguments.get("terminate"))
            return self._commands.get(f"cell {arguments.get('cell_id')}")
        if tool == "exec" and type(arguments) is str and (poll := _POLL_IN_JAVASCRIPT.search(arguments)):
            self._types[id] = bool(_TYPES_IN_JAVASCRIPT.search(arguments))
            return self._commands.get(f"session {poll[1]}")
        return None

    def marked(self, call: Call) -> Call:
        """With what came of it, if it is a poll."""
        if call.id not in self._types:
            return call
        is_empty = not self._types[call.id] and _brought_nothing(call)
        return call._replace(poll=Poll.EMPTY if is_empty else Poll.ANSWERED)


def _brought_nothing(poll: Call) -> bool:
    if not _STILL_RUNNING.search((poll.output or "")[:_HEAD]):
        return False
    printed = poll.body.strip()
    if printed.startswith("{") and type(record := loaded(printed)) is dict:  # as a script prints a command's state
        return record.get("output") == "" and record.get("exit_code") is None
    return not printed


def commands_in(script: Any) -> str | None:
    """The commands that a piece of JavaScript runs."""
    if type(script) is not str:
        return None
    return "\n".join(map(_string_value, _IN_JAVASCRIPT.findall(script))) or None


def _string_value(literal: str) -> str:
    return str(loaded(literal)) if literal.startswith('"') else literal[1:-1]


def unwrapped(output: str) -> Printed:
    if output.startswith('{"output":') and type(old := loaded(output)) is dict and type(old.get("metadata")) is dict:
        return Printed(str(old["output"]), failed=bool(old["metadata"].get("exit_code")))
    head, found, body = output.partition("\nOutput:\n")
    if not found and output.endswith("\nOutput:"):
        head, found = output, "Output:"
    if not found or "Wall time" not in head:
        return Printed(output, failed=False)
    status = _EXIT.search(head)
    return Printed(body, failed=bool(status and status[1] != "0"))
