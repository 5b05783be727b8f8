"""The commands. Every interface offers these and no others, and describes them in the same words."""

from collections.abc import Callable
from typing import NamedTuple

from . import queries, rules
from .board import PRIORITIES, Board, Refused, State, Task
from .queries import Listing


class Parameter(NamedTuple):
    name: str
    summary: str
    kind: type = str  # str, int, or bool for a flag that takes no value
    choices: tuple[str, ...] = ()
    example: str = ""


class Command(NamedTuple):
    noun: str
    verb: str
    summary: str
    function: Callable[..., Task | Listing]  # of the board, and of the parameters by name
    required: tuple[Parameter, ...] = ()
    optional: tuple[Parameter, ...] = ()
    changes: bool = True


_ID = Parameter("id", "The task's number", int, example="7")
_BLOCKER = Parameter("blocker", "The number of the task that must be done first", int, example="3")
_TITLE = Parameter("title", "The task's title", example='"Fix the footer"')
_TEXT = Parameter("text", "The comment", example='"Seen again today"')
_MEMBER = Parameter("member", "A member's name", example="sam")
_LABEL = Parameter("label", "A label's name", example="bug")
_PRIORITY = Parameter("priority", "The task's priority", choices=PRIORITIES, example="high")
_POINTS = Parameter("points", "The task's estimated size", int, example="3")
_FILTERS = (
    Parameter("state", "The task's state", choices=tuple(State), example="open"),
    Parameter("assignee", f"A member's name, or {queries.NOBODY}", example="sam"),
    _LABEL,
    _PRIORITY,
    Parameter("search", "Text in the title, body or comments", example="footer"),
    Parameter("limit", f"The most tasks to return (default {queries.DEFAULT_LIMIT})", int, example="100"),
)

DESCRIPTION = "Track a team's tasks, from open to active to done"
NOUNS = {"task": "Read and change tasks", "label": "List labels, and put them on tasks", "member": "List the team"}

LIST = Command("task", "list", "List the tasks that match every filter", queries.tasks, (), _FILTERS, changes=False)
VIEW = Command("task", "view", "Show a task, with its body and comments", rules.find, (_ID,), changes=False)
ASSIGN = Command("task", "assign", "Give an unfinished task to a member who is not away", rules.assign, (_ID, _MEMBER))
START = Command("task", "start", "Make an open task active, if assigned and its blockers are done", rules.start, (_ID,))
CLOSE = Command("task", "close", "Make an active task done", rules.close, (_ID,))
REOPEN = Command("task", "reopen", "Make a done task open", rules.reopen, (_ID,))
COMMANDS = (
    LIST,
    VIEW,
    Command("task", "create", "Create an open task", rules.create, (_TITLE,), (_PRIORITY, _POINTS)),
    Command("task", "edit", "Change an unfinished task", rules.edit, (_ID,), (_TITLE, _PRIORITY, _POINTS)),
    ASSIGN,
    START,
    CLOSE,
    REOPEN,
    Command("task", "comment", "Add a comment to a task", rules.comment, (_ID, _TEXT)),
    Command("task", "block", "Make an unfinished task wait for another", rules.block, (_ID, _BLOCKER)),
    Command("task", "unblock", "Stop an unfinished task waiting for another", rules.unblock, (_ID, _BLOCKER)),
    Command("label", "list", "List the labels, and how many tasks have each", queries.labels, changes=False),
    Command("label", "add", "Put a label on an unfinished task", rules.add_label, (_ID, _LABEL)),
    Command("label", "remove", "Take a label off an unfinished task", rules.remove_label, (_ID, _LABEL)),
    Command("member", "list", "List the members, and who is away", queries.members, changes=False),
)


def verbs_of(noun: str) -> dict[str, Command]:
    return {command.verb: command for command in COMMANDS if command.noun == noun}


def would_change(board: Board, command: Command, *arguments: int | str) -> bool:
    """Whether the rules allow a change, and it is not already made."""
    try:
        return command.function(board, *arguments) not in board.tasks.values()
    except Refused:
        return False
