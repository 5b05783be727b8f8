"""One call of a command, from whichever interface: its arguments are checked, and its change is saved."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from . import store
from .board import Board, Refused, Task
from .commands import Command, Parameter
from .counters import Counter, count
from .queries import Listing


class Misused(Exception):
    """The call does not fit the command."""


class Reply(NamedTuple):
    value: Task | Listing
    board: Board  # after the call

    def as_json(self) -> dict[str, Any]:
        if isinstance(self.value, Task):
            return self.value._asdict()
        return {"total": self.value.total, self.value.name: self.value.rows}

    def as_text(self) -> str:
        return json.dumps(self.as_json(), separators=(",", ":"), ensure_ascii=False)


@contextmanager
def counting_failure(command: Command) -> Iterator[None]:
    try:
        yield
    except (Misused, Refused):
        if command.changes:
            count(Counter.FAILED_CHANGES)
        raise


def call(command: Command, given: Mapping[str, object]) -> Reply:
    arguments = _checked(command, given)
    folder = store.find()
    with store.locked(folder):
        board = store.load(folder)
        store.mark_used(folder)
        value = command.function(board, **arguments)
        if command.changes and isinstance(value, Task):
            board.tasks[value.id] = value
            store.save(folder, board)
    return Reply(value, board)


def _checked(command: Command, given: Mapping[str, object]) -> dict[str, int | str]:
    parameters = {each.name: each for each in command.required + command.optional}
    for name in given:
        if name not in parameters:
            raise Misused(f"unknown argument {name}; the arguments are {', '.join(parameters) or 'none'}")
    for parameter in command.required:
        if parameter.name not in given:
            raise Misused(f"{parameter.name} is missing")
    return {name: _value(parameters[name], value) for name, value in given.items()}


def _value(parameter: Parameter, given: object) -> int | str:
    if not isinstance(given, int | str) or given == "":
        raise Misused(f"{parameter.name} needs a value")
    text = str(given)
    if parameter.choices and text not in parameter.choices:
        raise Misused(f"{parameter.name} must be one of {', '.join(parameter.choices)}")
    if parameter.kind is str:
        return text
    if not text.isdecimal() or int(text) == 0:
        raise Misused(f"{parameter.name} must be a whole number above 0")
    return int(text)
