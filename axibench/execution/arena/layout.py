"""What a run is given."""

from collections.abc import Mapping
from importlib.resources import files
from types import MappingProxyType
from typing import NamedTuple

from axibench.model.mcp import Server
from axibench.model.trial import Condition, Plan, Task


class Layout(NamedTuple):
    """Every path is absolute. Where a readable and a hidden path hold each other, the inner one decides."""

    workspace: str | None = None  # the folder that is copied; None for an empty one
    path: tuple[str, ...] = ()  # the folders of the condition's tools
    env: Mapping[str, str] = MappingProxyType({})
    servers: tuple[Server, ...] = ()
    network: bool = False
    readable: tuple[str, ...] = ()  # what the tools need beside their own folders
    hidden: tuple[str, ...] = ()  # neither readable nor copied
    confined: bool = True


def layout_of(plan: Plan, condition: Condition, task: Task, confined: bool = True) -> Layout:
    """Beside what the plan hides, the other conditions' tools are hidden, and so are the ready experiments' answers."""
    others = {folder for each in plan.conditions for folder in each.path} - set(condition.path)
    return Layout(
        workspace=task.workspace,
        path=condition.path,
        env=condition.env,
        servers=tuple(Server(each.name, argv=each.command, env=each.env) for each in condition.mcp),
        network=condition.network,
        readable=condition.readable,
        hidden=(*plan.hidden, *sorted(others), str(files("axibench") / "experiments")),
        confined=confined,
    )
