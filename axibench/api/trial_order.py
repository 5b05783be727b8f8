"""The runs that a plan asks for: their order, and the keys by which saved ones are recognised."""

import os
from collections.abc import Iterable
from hashlib import file_digest
from typing import NamedTuple

from axibench.generators.dice import Dice
from axibench.model.runs import digest
from axibench.model.trial import Condition, Plan, Task
from axibench.readers.files import files_under, reading

_BYTECODE = "__pycache__"  # running a tool writes it, and that does not change the tool


class Slot(NamedTuple):
    """One run, done or not."""

    key: str
    task: Task
    condition: Condition
    repeat: int


def slots_of(plan: Plan, address: str | None, seed: int) -> list[Slot]:
    """Shuffled in blocks, each of one task under every condition. A repeat starts when the one before has all started.

    So drift in the model's service falls evenly on the conditions, and a trial that stops early has pairs.
    """
    contents, agent = _Contents(plan.hidden), plan.agent
    shared = [agent.kind, agent.template, contents.named_in(agent.template), agent.model, address]
    shared_key = digest(shared, plan.caps, plan.counters)
    conditions = [(each, _condition_key(each, contents)) for each in plan.conditions]
    tasks = [(each, digest(each, contents.of(each.workspace), contents.named_in(each.check))) for each in plan.tasks]
    dice, slots = Dice(seed, "order"), []
    for repeat in range(plan.repeats):
        for task, task_key in dice.shuffled(tasks):
            for condition, condition_key in dice.shuffled(conditions):
                slots.append(Slot(digest(shared_key, task_key, condition_key, repeat), task, condition, repeat))
    return slots


class _Contents:
    """Digests of files and folders, each read once. What is hidden from the agent is no part of a folder."""

    def __init__(self, hidden: Iterable[str]) -> None:
        self._hidden = [os.path.join(each, "") for each in hidden]
        self._known: dict[str, str] = {}

    def named_in(self, words: Iterable[str]) -> list[str | None]:
        return [self.of(word) for word in words if os.path.isabs(word) and os.path.isfile(word)]

    def of(self, path: str | None) -> str | None:
        if path is None:
            return None
        if path not in self._known:
            self._known[path] = self._of_folder(path) if os.path.isdir(path) else _of_file(path)
        return self._known[path]

    def _of_folder(self, folder: str) -> str:
        inside = tuple(each for each in self._hidden if each.startswith(os.path.join(folder, "")))
        files = [
            each
            for each in files_under(folder, hidden=True)
            if _BYTECODE not in each.split(os.sep) and not os.path.join(each, "").startswith(inside)
        ]
        return digest([(os.path.relpath(each, folder), self.of(each)) for each in files])


def _of_file(path: str) -> str:
    if not os.access(path, os.R_OK):  # a system folder on the path may hold such a file
        return digest(os.path.getmtime(path))
    with reading(path), open(path, "rb") as file:
        return digest(file_digest(file, "sha256").hexdigest(), os.access(path, os.X_OK))


def _condition_key(condition: Condition, contents: _Contents) -> str:
    commands = [*condition.setup, *(server.command for server in condition.mcp)]
    return digest(
        [condition.name, condition.instructions, condition.network, commands],
        [(server.name, dict(server.env)) for server in condition.mcp],
        dict(condition.env),
        [contents.of(folder) for folder in (*condition.path, *condition.readable)],
        [contents.named_in(command) for command in commands],
    )
