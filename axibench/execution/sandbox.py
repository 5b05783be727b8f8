"""Confines a program: it may read what the user can, and change nothing but one scratch folder.

It cannot use the network or a Unix socket, or signal a process that it did not start. The kernel alone holds it to
that, so it runs at its usual speed. docs/safety.md has the limits.
"""

import errno
import os
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache

from axibench.execution import programs
from axibench.model.run import Run

SWITCH = "AXIBENCH_CONFINEMENT"  # set to "unavailable", we behave as on a machine that cannot confine
_TRIAL_SECONDS = 10.0

# Given the words, the scratch folder, the working folder and the environment.
Start = Callable[[Sequence[str], str, str, Mapping[str, str]], programs.Process]


def available() -> bool:
    return holds(start)


def run(argv: Sequence[str], timeout: float, *, scratch: str, cwd: str, env: Mapping[str, str], max_bytes: int) -> Run:
    """As `programs.run`, but confined. The program is given by its path."""
    return programs.supervise(argv, lambda: start(argv, scratch, cwd, env), timeout, max_bytes)


def start(
    argv: Sequence[str], scratch: str, cwd: str, env: Mapping[str, str], filter_calls: Callable[[], None] | None = None
) -> programs.Process:
    """Linux confines a thread, and what it starts. So a thread is given up for each program, and we stay free.

    `filter_calls` loads a filter of system calls in place of the usual one.
    """
    from axibench.execution.refused_calls import refuse_in_this_thread

    def confine_and_start() -> programs.Process:
        _confine_this_thread(scratch)
        (filter_calls or refuse_in_this_thread)()
        return programs.start(argv, cwd, env)

    with ThreadPoolExecutor(1) as doomed:
        return doomed.submit(confine_and_start).result()


def _confine_this_thread(scratch: str) -> None:
    import sandlock

    try:
        sandlock.confine(sandlock.Sandbox(fs_readable=["/"], fs_writable=[scratch, os.devnull]))
    except sandlock.SandlockError as error:
        raise OSError(errno.EPERM, f"the sandbox failed ({error})") from None


def holds(way: Start) -> bool:
    """Whether that way of starting a program confines it on this machine."""
    return sys.platform == "linux" and os.environ.get(SWITCH) != "unavailable" and _passes_a_trial(way)


@cache
def _passes_a_trial(way: Start) -> bool:
    """A kernel's version says too little: Landlock can be switched off, and a container can forbid seccomp."""
    try:
        import sandlock  # noqa: F401
        import seccompy  # noqa: F401
    except (ImportError, OSError, RuntimeError):  # no wheel for this platform, or its library does not load
        return False
    with tempfile.TemporaryDirectory(prefix="axibench-") as outside:
        scratch = os.path.join(outside, "scratch")
        os.mkdir(scratch)
        trial = ["/bin/sh", "-c", "echo > allowed; echo > ../forbidden"]
        programs.supervise(trial, lambda: way(trial, scratch, scratch, {}), _TRIAL_SECONDS, max_bytes=2**16)
        return os.listdir(scratch) == ["allowed"] and os.listdir(outside) == ["scratch"]
