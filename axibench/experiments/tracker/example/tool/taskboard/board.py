"""What the tracker keeps."""

from enum import StrEnum
from typing import NamedTuple

PRIORITIES = ("low", "normal", "high", "urgent")


class Interface(StrEnum):
    JSON = "json"
    AXI = "axi"
    FOLDED = "axi-folded"
    PRUNED = "axi-pruned"
    MCP = "mcp"


class State(StrEnum):
    OPEN = "open"
    ACTIVE = "active"
    DONE = "done"


class Task(NamedTuple):
    id: int
    title: str
    state: State = State.OPEN
    assignee: str | None = None
    priority: str = "normal"
    points: int = 1
    labels: tuple[str, ...] = ()  # sorted
    blockers: tuple[int, ...] = ()  # the tasks that must be done before this one starts, sorted
    body: str = ""
    comments: tuple[str, ...] = ()  # oldest first


class Board(NamedTuple):
    interface: Interface  # the only one that opens this board, so that a run cannot use another condition's
    members: list[str]
    away: list[str]  # the members who can take no task
    labels: list[str]
    tasks: dict[int, Task]


class Refused(Exception):
    """The command was understood, and the board does not allow it."""
