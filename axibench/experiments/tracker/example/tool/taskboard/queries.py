"""The lists that can be read from a board."""

from typing import Any, NamedTuple

from . import rules
from .board import Board, State, Task

DEFAULT_LIMIT = 30  # fewer than the board holds, so that an agent meets a cut list
NOBODY = "none"


class Listing(NamedTuple):
    name: str  # of the rows, such as "tasks"
    total: int  # of the rows that matched, shown or not
    rows: list[dict[str, Any]]


def tasks(
    board: Board,
    state: str = "",
    assignee: str = "",
    label: str = "",
    priority: str = "",
    search: str = "",
    limit: int = DEFAULT_LIMIT,
) -> Listing:
    found = list(board.tasks.values())
    if state:
        found = [task for task in found if task.state == state]
    if assignee:
        member = None if assignee == NOBODY else rules.known_member(board, assignee)
        found = [task for task in found if task.assignee == member]
    if label:
        rules.known_label(board, label)
        found = [task for task in found if label in task.labels]
    if priority:
        found = [task for task in found if task.priority == priority]
    if search:
        found = [task for task in found if _mentions(task, search)]
    return Listing("tasks", len(found), [task._asdict() for task in found[:limit]])


def _mentions(task: Task, words: str) -> bool:
    return any(words.casefold() in text.casefold() for text in (task.title, task.body, *task.comments))


def labels(board: Board) -> Listing:
    rows = [
        {"name": label, "tasks": sum(label in task.labels for task in board.tasks.values())} for label in board.labels
    ]
    return Listing("labels", len(rows), rows)


def members(board: Board) -> Listing:
    holders = [task.assignee for task in board.tasks.values() if task.state is not State.DONE]
    rows = [{"name": name, "away": name in board.away, "unfinished": holders.count(name)} for name in board.members]
    return Listing("members", len(rows), rows)
