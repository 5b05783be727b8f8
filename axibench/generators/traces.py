"""A session with a task tracker. Its tasks keep their state: one that is closed stays closed."""

import json
from collections.abc import Mapping
from typing import NamedTuple

from axibench.generators.domains import STATES, Record
from axibench.generators.payloads import Kit, kit_for
from axibench.model.session import GENERATED, Call, Invocation, Offer, Request, Session

MIX = {"list": 20, "detail": 15, "error": 5, "close": 0}  # the study's 40 calls
_TASKS = 120  # enough that two lists seldom show the same rows
_LIST_FIELDS = ("number", "title", "state", "assignee")


class Step(NamedTuple):
    words: tuple[str, ...]
    prints: Record
    task: Record | None = None  # that hints would be about


# What a tool might suggest after showing a task, most relevant first, and the states in which it would succeed.
_NEXT_STEPS = (
    ("Run `tasks start {}` to begin work", ("open",)),
    ("Run `tasks close {}` when it is done", ("open", "in-progress")),
    ('Run `tasks comment {} --body "..."` to add a note', STATES),
    ("Run `tasks history {}` to see what changed", STATES),
)


def generate(
    length: int, mix: Mapping[str, float], rows: int, seed: int, language: str | None, text_length: int | None
) -> Session:
    kit = kit_for("trace", seed, None, language, text_length)
    tasks = [kit.detail(number) for number in range(1, max(_TASKS, rows) + 1)]
    calls = []
    for index, kind in enumerate(kit.dice.shuffled(_kinds(length, mix))):
        colleagues = kit.dice.pick(tasks)  # work goes on between calls
        colleagues["state"] = "in-progress" if colleagues["state"] == "open" else "closed"
        step = _step(kind, kit, tasks, rows)
        words = step.words
        output = json.dumps(step.prints, separators=(",", ":"), ensure_ascii=False)
        ran = Invocation(" ".join(words[:2]), (words,))
        calls.append(
            Call(
                str(index + 1),
                str(index),
                ran,
                (" ".join(words),),
                index,
                output,
                output,
                kind == "error",
                offers=_offers(step.task),
            )
        )
    return Session("trace", GENERATED, [Request(str(index)) for index in range(length + 1)], calls)


def _offers(task: Record | None) -> tuple[Offer, ...]:
    if task is None:
        return ()
    return tuple(Offer(hint.format(task["number"]), task["state"] in states) for hint, states in _NEXT_STEPS)


def _kinds(length: int, mix: Mapping[str, float]) -> list[str]:
    """Exactly in proportion, as far as whole calls allow."""
    weighted = sorted(
        ((2 * place + 1) / weight, kind) for kind, weight in mix.items() if weight for place in range(length)
    )
    return [kind for _, kind in weighted[:length]]


def _step(kind: str, kit: Kit, tasks: list[Record], rows: int) -> Step:
    task = kit.dice.pick(tasks)
    if kind == "list":
        start = kit.dice.between(0, len(tasks) - rows)
        shown = [{name: each[name] for name in _LIST_FIELDS} for each in tasks[start : start + rows]]
        return Step(("tasks", "list", "--from", str(start + 1)), {"tasks": shown})
    if kind == "error":
        return Step(("tasks", "move", str(task["number"])), kit.domain.error)
    if kind == "close":
        task["state"] = "closed"
        return Step(("tasks", "close", str(task["number"])), {"number": task["number"], "state": "closed"}, task)
    return Step(("tasks", "view", str(task["number"])), {"task": task}, task)
