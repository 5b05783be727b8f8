"""`seed INTERFACE` makes a run's board in the current folder, and `check TASK` grades what the run left there."""

import os
import sys
import tomllib
from typing import Any

from ..tool.taskboard import store
from ..tool.taskboard.board import Board, Interface, Refused
from . import seed

FAILED = 1
BROKEN = 2  # the grading itself went wrong, which says nothing about the run


def solutions() -> dict[str, Any]:
    with open(os.path.join(os.path.dirname(__file__), "solutions.toml"), "rb") as file:
        return tomllib.load(file)


def faults(changes: dict[str, dict[str, Any]]) -> list[str]:
    """How the board differs from the starting one with these changes, and no others, made to it."""
    try:
        board = store.load(store.FOLDER)
    except Refused as error:
        return [str(error)]
    if not store.was_used(store.FOLDER):
        return ["the board was never read through its interface"]
    wanted = _with_changes(seed.board(board.interface), changes)
    ids = sorted(board.tasks.keys() | wanted.tasks.keys())
    return [
        f"task {id} is {board.tasks.get(id)}, and should be {wanted.tasks.get(id)}"
        for id in ids
        if board.tasks.get(id) != wanted.tasks.get(id)
    ]


def _with_changes(board: Board, changes: dict[str, dict[str, Any]]) -> Board:
    for key, fields in changes.items():
        id = int(key)
        before = board.tasks[id]._asdict() if id in board.tasks else {"id": id}
        board.tasks[id] = store.task_from(before | fields)
    return board


def main(words: list[str]) -> int:
    match words:
        case ["seed", interface]:
            os.makedirs(store.FOLDER, exist_ok=True)
            store.save(store.FOLDER, seed.board(Interface(interface)))
            return 0
        case ["check", task]:
            found = faults(solutions()[task].get("changes", {}))
            print("\n".join(found))
            return FAILED if found else 0
        case _:
            print("usage: grade seed INTERFACE, or grade check TASK", file=sys.stderr)
            return BROKEN


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except Exception as error:  # Python would exit 1, which reads as a failed task
        print(f"error: {error!r}", file=sys.stderr)
        sys.exit(BROKEN)
