"""The board on disk. It is compressed, so that `cat` and `grep` are no way round the interface."""

import fcntl
import json
import os
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from .board import Board, Interface, Refused, State, Task

FOLDER = ".tracker"
_BOARD = "board"
_USED = "used"


def find() -> str:
    """The store in the current folder, or in the nearest one above it."""
    folder = os.getcwd()
    while not os.path.isdir(os.path.join(folder, FOLDER)):
        if folder == os.path.dirname(folder):
            raise Refused("there is no board in this folder or above it")
        folder = os.path.dirname(folder)
    return os.path.join(folder, FOLDER)


def load(folder: str) -> Board:
    try:
        with open(os.path.join(folder, _BOARD), "rb") as file:
            saved = json.loads(zlib.decompress(file.read()))
        tasks = {fields["id"]: task_from(fields) for fields in saved["tasks"]}
        return Board(Interface(saved["interface"]), saved["members"], saved["away"], saved["labels"], tasks)
    except (OSError, zlib.error, ValueError, LookupError, TypeError):
        raise Refused("the board is missing or damaged") from None


def task_from(fields: dict[str, Any]) -> Task:
    """A task from its fields as JSON or TOML holds them."""
    lists: dict[str, Any] = {name: tuple(value) for name, value in fields.items() if isinstance(value, list)}
    task = Task(**fields | lists)
    return task._replace(state=State(task.state))


def save(folder: str, board: Board) -> None:
    saved = board._asdict() | {"tasks": [task._asdict() for task in board.tasks.values()]}
    path = os.path.join(folder, _BOARD)
    with open(f"{path}.new", "wb") as file:
        file.write(zlib.compress(json.dumps(saved).encode()))
    os.replace(f"{path}.new", path)


@contextmanager
def locked(folder: str) -> Iterator[None]:
    """Agents send calls side by side, and one change must not undo another."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def mark_used(folder: str) -> None:
    """Notes that an interface has read the board. A board that cannot be written to can still be read."""
    with suppress(OSError), open(os.path.join(folder, _USED), "a"):
        pass


def was_used(folder: str) -> bool:
    return os.path.exists(os.path.join(folder, _USED))
