"""The CLI that follows AXI, and two variants that each differ from it in one way."""

import shlex
from typing import Any

from . import pages, toon
from .board import Board, State, Task
from .calls import Misused, call
from .cli import Style
from .commands import (
    ASSIGN,
    CLOSE,
    DESCRIPTION,
    LIST,
    NOUNS,
    REOPEN,
    START,
    VIEW,
    Command,
    Parameter,
    verbs_of,
    would_change,
)
from .queries import Listing

BODY_LIMIT = 500  # characters: the least that AXI advises
GLANCE = 5  # the tasks that a bare command shows
DEFAULT_FIELDS = "id,title,state,assignee"

_FIELDS = Parameter("fields", f"The columns, from {','.join(Task._fields)}", example="id,points")
_FULL = Parameter("full", "Show the whole body", bool)
_REST_HINT = "Run `tracker task list --state active` for all the active tasks"
_VIEW_HINT = f"Run `{pages.signature(VIEW)}` for a task's details"


class Axi(Style):
    """TOON, four columns, cut bodies, live data for a bare command, and the same hints whatever a task's state."""

    def flags(self, command: Command) -> tuple[Parameter, ...]:
        if command is LIST:
            return (*command.optional, _FIELDS)
        if command is VIEW:
            return (_FULL,)
        return command.optional

    def bare(self, noun: str | None) -> None:
        if noun is None:
            fields = {"bin": "tracker", "description": DESCRIPTION} | _glance()
            hints = [_REST_HINT, *(f"Run `tracker {name}` to {summary.lower()}" for name, summary in NOUNS.items())]
        elif noun == LIST.noun:
            fields = _glance()
            hints = [_REST_HINT, _VIEW_HINT]
        else:
            fields = call(verbs_of(noun)["list"], {}).as_json()
            hints = [_filter_hint(noun)]
        _show(fields | self.verbs(noun), hints)

    def verbs(self, noun: str | None) -> dict[str, Any]:
        """What a bare command says about the commands under it."""
        return {}

    def run(self, command: Command, arguments: dict[str, Any]) -> None:
        own = {name: value for name, value in arguments.items() if name not in (_FIELDS.name, _FULL.name)}
        columns = _columns(arguments.get(_FIELDS.name, DEFAULT_FIELDS))
        reply = call(command, own)
        if isinstance(reply.value, Task):
            self._show_task(reply.board, reply.value, command, full=_FULL.name in arguments)
        elif command is LIST:
            _show_tasks(reply.value, columns, arguments)
        else:
            _show(reply.as_json(), [_filter_hint(command.noun)])

    def _show_task(self, board: Board, task: Task, command: Command, *, full: bool) -> None:
        fields = task._asdict()
        hints = self.next_steps(board, task)
        if command.changes:
            del fields["body"]
            fields["comments"] = len(task.comments)
        elif len(task.body) > BODY_LIMIT and not full:
            fields["body"] = f"{task.body[:BODY_LIMIT]}... (truncated, {len(task.body)} chars total)"
            hints.insert(0, f"Run `tracker task view {task.id} --full` for the whole body")
        _show(fields, hints)

    def next_steps(self, board: Board, task: Task) -> list[str]:
        return [
            f"Run `{pages.signature(command).replace('<id>', str(task.id))}`"
            for command in (ASSIGN, START, CLOSE, REOPEN)
            if self.suggests(board, task, command)
        ]

    def suggests(self, board: Board, task: Task, command: Command) -> bool:
        return True

    def error(self, message: str, command: Command | None) -> None:
        if command and command.required and command.required[0].name == "id":
            hints = [_VIEW_HINT]
        else:
            hints = ["Run `tracker task list` for the tasks"]
        _show({"error": message}, hints)


class Folded(Axi):
    """A bare command also lists the commands under it, with their required arguments."""

    def verbs(self, noun: str | None) -> dict[str, Any]:
        if noun is None:
            return {"commands": [f"tracker {name} {'|'.join(verbs_of(name))}" for name in NOUNS]}
        return {"commands": [pages.signature(command) for command in verbs_of(noun).values()]}


class Pruned(Axi):
    """A change is suggested only if it would succeed on the task shown, and is not already made."""

    def suggests(self, board: Board, task: Task, command: Command) -> bool:
        if command is ASSIGN:
            return any(would_change(board, command, task.id, member) for member in board.members)
        return would_change(board, command, task.id)


def _glance() -> dict[str, Any]:
    active = call(LIST, {"state": State.ACTIVE, "limit": GLANCE}).as_json()
    count = f"{len(active['tasks'])} of {active['total']} active tasks"
    return {"count": count, "tasks": _narrowed(active["tasks"], DEFAULT_FIELDS.split(","))}


def _columns(names: str) -> list[str]:
    columns = names.split(",")
    for name in columns:
        if name not in Task._fields:
            raise Misused(f"unknown field {name}; the fields are {','.join(Task._fields)}")
    return columns


def _narrowed(rows: list[dict[str, Any]], columns: list[str]) -> list[dict[str, Any]]:
    return [{name: row[name] for name in columns} for row in rows]


def _filter_hint(noun: str) -> str:
    flag = "assignee" if noun == "member" else noun
    return f"Run `tracker task list --{flag} <name>` for a {noun}'s tasks"


def _show_tasks(listing: Listing, columns: list[str], arguments: dict[str, Any]) -> None:
    if not listing.rows:
        _show({"total": 0, "tasks": "0 tasks match"}, ["Run `tracker task list` for tasks of any kind"])
        return
    hints = [_VIEW_HINT]
    if listing.total > len(listing.rows):
        flags = [
            f"--{name} {shlex.quote(str(value))}" for name, value in (arguments | {"limit": listing.total}).items()
        ]
        hints.insert(0, f"Run `tracker task list {' '.join(flags)}` for all {listing.total}")
    _show({"total": listing.total, "tasks": _narrowed(listing.rows, columns)}, hints)


def _show(fields: dict[str, Any], hints: list[str]) -> None:
    print(toon.encode(fields | {"help": hints}))
