"""`map` over forked workers, on Linux, for a few large outcomes.

Outcomes come back through files in memory. A ProcessPoolExecutor sends them through a pipe, and its workers then stand
idle for half the time, waiting for a busy parent to read it.
"""

import os
import pickle
import select
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from typing import IO, Any, NoReturn, TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def forked_map(function: Callable[[Item], Outcome], items: Sequence[Item], workers: int) -> Iterator[Outcome]:
    """In any order, for up to 255 items. The workers start at once, and end when the iterator does or is dropped."""
    outcomes = _outcomes(function, items, workers)
    next(outcomes)
    return outcomes


def _outcomes(function: Callable[[Item], Any], items: Sequence[Item], workers: int) -> Iterator[Any]:
    with ExitStack() as cleanup:
        files = [cleanup.enter_context(open(os.memfd_create("axibench"), "w+b")) for _ in items]
        (tickets, issue), (finished, announce) = _pipe(cleanup), _pipe(cleanup)
        with issue:
            issue.write(bytes(range(len(items))))  # a byte for each item, which only one reader can take
        with announce, suppress(OSError):  # with no room for another process, this one does it all
            for _ in range(workers):
                if (worker := os.fork()) == 0:
                    _work(function, items, files, tickets, announce)
                cleanup.callback(_end, worker)
        yield None
        waiting, ready = dict(enumerate(items)), select.poll()
        ready.register(finished, select.POLLIN)
        while waiting:
            has_outcome = any(events & select.POLLIN for _, events in ready.poll(0))
            if not has_outcome and (ticket := tickets.read(1)):
                yield function(waiting.pop(ticket[0]))
            elif ticket := finished.read(1):
                del waiting[ticket[0]]
                with files[ticket[0]] as file:
                    file.seek(0)
                    yield pickle.load(file)
            else:  # a worker failed on this item, and its error is best raised here
                yield function(waiting.popitem()[1])


def _work(
    function: Callable[[Item], Any],
    items: Sequence[Item],
    files: Sequence[IO[bytes]],
    tickets: IO[bytes],
    announce: IO[bytes],
) -> NoReturn:
    try:
        parent = os.getppid()
        while os.getppid() == parent and (ticket := tickets.read(1)):
            with files[ticket[0]] as file:
                pickle.dump(function(items[ticket[0]]), file)
            announce.write(ticket)
    finally:
        os._exit(0)  # never back into the caller's program


def _pipe(cleanup: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    reading, writing = os.pipe()
    return cleanup.enter_context(open(reading, "rb", 0)), cleanup.enter_context(open(writing, "wb", 0))


def _end(worker: int) -> None:
    with suppress(OSError):
        os.kill(worker, signal.SIGKILL)
        os.waitpid(worker, 0)
