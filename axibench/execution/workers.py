"""Spreads work over the machine's cores."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from axibench.model.errors import AxibenchError

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_MOST = 3  # each worker comes to hold its own copy of the payload


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def can_fork() -> bool:
    """Forking is safe on Linux, in a process with one thread that is not itself a pool's worker."""
    threading, multiprocessing = sys.modules.get("threading"), sys.modules.get("multiprocessing")
    alone = threading is None or threading.active_count() == 1
    is_worker = multiprocessing is not None and multiprocessing.current_process().daemon
    return sys.platform == "linux" and hasattr(os, "memfd_create") and alone and not is_worker


def spread(function: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    """Like `map`, in any order, and on several cores where that is safe."""
    if cores() < 2 or not 2 <= len(items) < 256 or not can_fork():
        return map(function, items)
    from axibench.execution.forks import forked_map

    return forked_map(function, items, min(cores() - 1, _MOST))


@contextmanager
def pool() -> Iterator["Executor | None"]:
    """A process for each core, or None where starting one could run the caller's script again."""
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import get_context

    is_our_cli = "axibench.cli.main" in sys.modules
    if cores() < 2 or not (can_fork() or is_our_cli):
        yield None
        return
    executor = ProcessPoolExecutor(cores(), get_context("fork" if can_fork() else "spawn"), _start_worker)
    try:
        yield executor
    except BrokenExecutor:
        cause = "a worker process was killed, most likely for lack of memory"
        raise AxibenchError(cause, "Measure a part or a sample of the input") from None
    finally:
        executor.shutdown(cancel_futures=True)


def _start_worker() -> None:
    import signal

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)  # end at once and quietly; the parent reports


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
