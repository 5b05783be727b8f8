"""Runs the tasks of `session`: on the user's executor, in a process for each core, or here."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import nullcontext
from typing import TYPE_CHECKING, TypeVar

from axibench.execution import workers

if TYPE_CHECKING:
    from concurrent.futures import Executor

Outcome = TypeVar("Outcome")


def outcomes(
    tasks: Iterable[Callable[[], Outcome]], executor: "Executor | None", is_worth_a_pool: bool
) -> Generator[Outcome, None, None]:
    """In order. None is held here once it has been given."""
    with workers.pool() if executor is None and is_worth_a_pool else nullcontext(executor) as pool:
        if pool is None:
            yield from (task() for task in tasks)
            return
        futures = deque(pool.submit(task) for task in tasks)
        while futures:
            yield futures.popleft().result()
