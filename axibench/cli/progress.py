"""A progress bar on standard error, if that is a terminal."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_REDRAW_EVERY = 0.1  # seconds; more often only slows the work


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None] | None]:
    """A function to tell the work done and the work in all, or None where nobody is watching."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress

    # Redrawn on each call and not by a thread of its own, since a process with threads cannot fork workers.
    bar = Progress(
        console=Console(stderr=True), transient=True, auto_refresh=False, redirect_stdout=False, redirect_stderr=False
    )
    with bar:
        task, drawn = bar.add_task(label, total=None), time.monotonic()

        def draw(done: int, total: int) -> None:
            nonlocal drawn
            if done == total or time.monotonic() - drawn >= _REDRAW_EVERY:
                bar.update(task, completed=done, total=total, refresh=True)
                drawn = time.monotonic()

        yield draw
