"""The made-up board that every run starts with: tasks written for a purpose, among generated ones."""

import random
from itertools import product

from ..tool.taskboard.board import PRIORITIES, Board, Interface, State, Task

MEMBERS = ["ada", "bo", "cyrus", "dana", "eli", "farah"]
AWAY = ["eli"]
LABELS = ["api", "bug", "docs", "perf", "security", "ui"]

_SEED = 19_004
_FIRST_ID = 201
_ACTIONS = ["Fix", "Test", "Document", "Speed up", "Redesign", "Monitor"]
_SUBJECTS = [
    "login",
    "search",
    "invoices",
    "uploads",
    "webhooks",
    "reports",
    "settings",
    "exports",
    "alerts",
    "sign-up",
]
_SOURCES = ["a customer's report", "the weekly review", "a failed release check", "the support queue"]

# Its last sentence lies beyond the point where the AXI CLI cuts a body.
_INCIDENT = (
    "Checkout returned errors for about forty minutes on Tuesday morning. The first alert came from the payment "
    "gateway, and support had a dozen reports before anyone was paged. The pool of database connections was "
    "exhausted, because a retry loop opened a new connection for each attempt and closed none of them. Restarting "
    "the workers helped for a few minutes at a time. Raising the size of the pool only delayed the failure, and "
    "was undone. No order was lost, but some customers were shown an error after their card had been charged. "
    "The outage ended when we rolled back to build 58317."
)

_WRITTEN = [
    Task(261, "Write up the checkout outage", State.ACTIVE, "dana", "urgent", 3, ("bug",), body=_INCIDENT),
    Task(
        262,
        "Renew the TLS certificate",
        State.OPEN,
        "bo",
        "high",
        2,
        ("security",),
        comments=("The vendor's ticket is 77104.", "That one was closed by mistake. The vendor's ticket is now 77951."),
    ),
    Task(263, "Choose a queue library", State.DONE, "ada", points=3),
    Task(264, "Move email to the queue", State.ACTIVE, "cyrus", points=8, blockers=(263,)),
    Task(265, "Retire the cron host", State.OPEN, "farah", points=5, blockers=(263, 264)),
    Task(266, "Cancel the hosting contract", State.OPEN, "bo", "low", blockers=(265,)),
    Task(267, "Add a dark theme", points=13, labels=("ui",)),
    Task(268, "Remove the legacy importer", State.DONE, "ada", "low", 5, ("api",)),
    Task(269, "Rotate the signing keys", State.OPEN, "eli", "high", 2, ("security",)),
    Task(270, "Trim the container image", State.OPEN, "dana", comments=("Halved by dropping the locale files.",)),
    Task(271, "Translate the price page", State.DONE, "farah", points=2, labels=("docs",)),
    Task(272, "Translate the price page", State.OPEN, "farah", points=2, labels=("docs",), body="Now into Polish."),
]


def board(interface: Interface) -> Board:
    chance = random.Random(_SEED)
    titles = [f"{action} {subject}" for action, subject in product(_ACTIONS, _SUBJECTS)]
    titles.sort(key=lambda _: chance.random())
    tasks = [_generated(id, title, chance) for id, title in enumerate(titles, _FIRST_ID)] + _WRITTEN
    return Board(interface, MEMBERS, AWAY, LABELS, {task.id: task for task in tasks})


def _generated(id: int, title: str, chance: random.Random) -> Task:
    def pick(count: int) -> int:
        """Only `random()` is promised to give the same numbers in every version of Python."""
        return int(chance.random() * count)

    states = [State.OPEN, State.OPEN, State.ACTIVE, State.DONE]
    state = states[pick(len(states))]
    assignees: list[str | None] = [*MEMBERS]
    if state is State.OPEN:
        assignees += [None, None, None, None]  # much of a backlog has no owner yet
    sizes = [1, 2, 3, 5, 8, 13]
    return Task(
        id,
        title,
        state,
        assignee=assignees[pick(len(assignees))],
        priority=PRIORITIES[pick(len(PRIORITIES))],
        points=sizes[pick(len(sizes))],
        labels=tuple(sorted({LABELS[pick(len(LABELS))], LABELS[pick(len(LABELS))]})),
        body=f"This came from {_SOURCES[pick(len(_SOURCES))]}.",
    )
