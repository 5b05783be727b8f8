"""Spreads work over the machine's cores."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TypeVar

from axibench.model.errors import AxibenchError

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")
_MOST = 3  # each worker comes to hold its own copy of the payload
_inherited: Any = None


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    """Forking is safe on Linux, in a process with one thread that is not itself a pool's worker."""
    import multiprocessing
    import threading

    return sys.platform == "linux" and threading.active_count() == 1 and not multiprocessing.current_process().daemon


def spread(function: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    """Like `map`, in any order. Forked workers inherit the function and its data, and start at once from the front.

    This process takes items from the back whenever it has no outcome to hand on.
    """
    if min(cores(), len(items)) < 2 or not can_fork():
        return map(function, items)
    from concurrent.futures import FIRST_COMPLETED, ProcessPoolExecutor, wait
    from multiprocessing import get_context

    pool = ProcessPoolExecutor(min(cores() - 1, _MOST), get_context("fork"), start_worker, ((function, items),))
    pending = {pool.submit(_call, index): item for index, item in enumerate(items)}

    def outcomes() -> Iterator[Outcome]:
        with pool, _watched():
            while pending:
                last = next(reversed(pending))
                if not any(future.done() for future in pending) and last.cancel():
                    yield function(pending.pop(last))
                    continue
                ready = wait(pending, return_when=FIRST_COMPLETED).done.pop()
                del pending[ready]
                yield ready.result()

    return outcomes()


@contextmanager
def pool() -> Iterator["Executor | None"]:
    """A process for each core, or None where starting one could run the caller's script again."""
    from concurrent.futures import ProcessPoolExecutor
    from multiprocessing import get_context

    is_our_cli = "axibench.cli.main" in sys.modules
    if cores() < 2 or not (can_fork() or is_our_cli):
        yield None
        return
    executor = ProcessPoolExecutor(cores(), get_context("fork" if can_fork() else "spawn"), start_worker)
    try:
        with _watched():
            yield executor
    finally:
        executor.shutdown(cancel_futures=True)


@contextmanager
def _watched() -> Iterator[None]:
    from concurrent.futures import BrokenExecutor

    try:
        yield
    except BrokenExecutor:
        cause = "a worker process was killed, most likely for lack of memory"
        raise AxibenchError(cause, "Measure a part or a sample of the input") from None


def start_worker(inherited: Any = None) -> None:
    import signal

    global _inherited
    _inherited = inherited
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)  # end at once and quietly; the parent reports


def _call(index: int) -> Any:
    function, items = _inherited
    return function(items[index])


@contextmanager
def collector_paused() -> Iterator[None]:
    """Payloads are trees, so the cycle collector finds nothing in them, and takes a third of the time to look."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
