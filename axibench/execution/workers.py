"""Spreads work over the machine's cores, through the standard library's process pool."""

import gc
import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from axibench.model import engines
from axibench.model.errors import AxibenchError

if TYPE_CHECKING:
    from concurrent.futures import Executor
    from multiprocessing.queues import SimpleQueue

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

_MOST_SHARING_A_JOB = 3  # each worker comes to hold its own copy of the payload
# Bytes of a pickled job. A spawned worker starts Python and imports everything again, which takes about as long as
# writing this much of a payload in every format.
_LEAST_TO_SPAWN = 2**20


class _Job(NamedTuple):
    function: Callable[[Any], Any]
    items: Sequence[Any]


_job: _Job  # set in each worker of `spread`
_tasks_begun = count()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def start_method() -> str | None:
    """How a worker can be started from this process, or None if the work is better done here."""
    threading, multiprocessing = sys.modules.get("threading"), sys.modules.get("multiprocessing")
    is_worker = multiprocessing is not None and multiprocessing.parent_process() is not None
    if cores() < 2 or is_worker:
        return None
    has_one_thread = threading is None or threading.active_count() == 1
    if sys.platform == "linux" and has_one_thread:
        return "fork"
    # A spawned worker imports the main script again. Ours is made for that, and a caller's may not be.
    return "spawn" if "axibench.cli.main" in sys.modules else None


@contextmanager
def pool(size: int | None = None, job: _Job | bytes | None = None) -> Iterator["Executor | None"]:
    """A process for each core, or None where none can be started. No worker outlives the block, or this process."""
    method = start_method()
    if method is None:
        yield None
        return
    from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
    from multiprocessing import active_children, get_context

    others = set(active_children())
    context = get_context(method)
    uses: SimpleQueue[engines.Use] = context.SimpleQueue()  # a worker sends each once, so the pipe never fills
    executor = ProcessPoolExecutor(size or cores(), context, _start_worker, (job, uses))
    try:
        yield executor
    except BrokenExecutor:
        cause = "a worker process was killed, most likely for lack of memory"
        raise AxibenchError(cause, "Measure a part or a sample of the input") from None
    except BaseException:
        for worker in set(active_children()) - others:
            worker.kill()  # or the shutdown would wait for work that nobody wants
        raise
    finally:
        executor.shutdown(cancel_futures=True)
        while not uses.empty():
            engines.ran_all([uses.get()])
        uses.close()


def spread(function: Callable[[Item], Outcome], items: Sequence[Item]) -> Iterator[Outcome]:
    """Like `map`, in any order. The workers start at once, and end when the iterator does or is dropped.

    Where workers cannot be forked, a job that is small or cannot be pickled is done in this process.
    """
    method = start_method()
    if len(items) < 2 or method is None:
        return map(function, items)
    job: _Job | bytes = _Job(function, items)
    if method == "spawn":
        job = _pickled(job)
        if len(job) < _LEAST_TO_SPAWN:
            return map(function, items)
    outcomes = _outcomes(job, len(items))
    next(outcomes)
    return outcomes


def _pickled(job: object) -> bytes:
    """Once for all the workers. Empty if the job holds something that cannot be sent, such as a lambda."""
    import pickle

    try:
        return pickle.dumps(job, pickle.HIGHEST_PROTOCOL)
    except (pickle.PicklingError, AttributeError, TypeError):
        return b""


def _outcomes(job: _Job | bytes, items: int) -> Iterator[Any]:
    """Yields once when the work has started, and then each outcome."""
    from concurrent.futures import as_completed

    with pool(min(cores(), items, _MOST_SHARING_A_JOB), job) as executor:
        assert executor is not None
        finished = as_completed([executor.submit(_do, index) for index in range(items)])
        yield None
        for future in finished:
            yield future.result()


def _do(index: int) -> Any:
    return _job.function(_job.items[index])


def _start_worker(job: _Job | bytes | None, uses: "SimpleQueue[engines.Use]") -> None:
    import pickle
    import signal
    import threading

    global _job
    engines.become_worker(uses.put)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_DFL)  # end at once and quietly; the parent reports
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if isinstance(job, bytes):
        gc.disable()  # as a forked worker inherits it: see `collector_paused`
        _job = pickle.loads(job)
    elif job is not None:
        _job = job


def _end_with_parent() -> None:
    """A parent that is killed cannot end its workers, which would wait for their next task for ever."""
    from multiprocessing import parent_process

    parent = parent_process()
    if parent is not None:
        parent.join()
        os._exit(1)


@contextmanager
def collected_between() -> Iterator[None]:
    """For one task of many under `collector_paused`, so that what a stray cycle holds is not kept to the end."""
    if next(_tasks_begun):
        gc.collect(0)  # with the collector paused, all that the last task made is still young
    with collector_paused():
        yield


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
