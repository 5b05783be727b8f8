"""Runs a command: no shell, no terminal, limits on time and output, and its process group ended afterwards."""

import os
import shutil
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO, Protocol

from axibench.model.payload import MAX_BYTES
from axibench.model.run import Run, Stop, Stopped

_LONGEST_SHEBANG = 256  # bytes, as in Linux
_DRAIN = 1.0  # seconds to wait for the pipes to close once the command has ended


class Process(Protocol):
    """What we need of `subprocess.Popen`, and what a confined process offers too."""

    pid: int
    stdout: IO[bytes] | None
    stderr: IO[bytes] | None
    returncode: int | None

    def wait(self) -> int: ...


class Peer(Process, Protocol):
    """A process that we also write to."""

    stdin: IO[bytes] | None


_endings: set[Callable[[], None]] = set()  # one for each command that is running


def run(
    argv: Sequence[str],
    timeout: float,
    *,
    cwd: str | None = None,
    env: Mapping[str, str] | None = None,
    max_bytes: int = MAX_BYTES,
    stdin: bytes | None = None,
) -> Run:
    """Exactly as written, and unconfined: for a command that the user wrote."""

    def start_and_feed() -> Process:
        process = start([locate(argv[0], cwd), *argv[1:]], cwd, env, takes_input=stdin is not None)
        if stdin is not None:
            threading.Thread(target=_feed, args=(process.stdin, stdin), daemon=True).start()
        return process

    return supervise(argv, start_and_feed, timeout, max_bytes)


def start(argv: Sequence[str], cwd: str | None, env: Mapping[str, str] | None, takes_input: bool = False) -> Peer:
    """Unconfined. The caller has to `supervise` or `finish` it."""
    return subprocess.Popen(
        argv,
        stdin=subprocess.PIPE if takes_input else subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        cwd=cwd,
        env=env,
        start_new_session=True,  # with no terminal to open, a password prompt fails instead of waiting
    )


def finish(process: Process) -> int:
    """Ends the process if it still runs, and all that it left in its group. Gives its exit code."""
    _end(process, descendants=process.returncode is None)
    return process.wait()


def _feed(pipe: IO[bytes], data: bytes) -> None:
    with suppress(OSError), pipe:  # a command such as `head` does not read to the end
        pipe.write(data)


def supervise(
    argv: Sequence[str],
    start: Callable[[], Process],
    timeout: float,
    max_bytes: int,
    on_output: Callable[[bytes], None] | None = None,
) -> Run:
    """Collects both streams of the process that `start` gives, which must lead a process group of its own.

    `on_output` gets each piece of standard output as it arrives, in another thread.
    """
    started = time.perf_counter()
    try:
        process = start()
    except (OSError, ValueError) as error:
        cause = "command not found" if isinstance(error, FileNotFoundError) else getattr(error, "strerror", error)
        return Run(tuple(argv), "", "", 127, stopped=Stopped(Stop.MISSING, f"could not start: {cause}"))
    stopped: list[Stopped] = []
    streams = bytearray(), bytearray()

    def stop(reason: Stopped) -> None:
        stopped.append(reason)
        _end(process, descendants=True)

    def collect(pipe: IO[bytes], into: bytearray) -> None:
        with pipe:
            while len(into) <= max_bytes and (data := os.read(pipe.fileno(), 2**16)):
                into += data
                if on_output and pipe is process.stdout:
                    on_output(data)
            if len(into) > max_bytes:
                stop(Stopped(Stop.TOO_MUCH_OUTPUT, f"printed more than the limit of {max_bytes >> 20} MB"))

    pipes = zip((process.stdout, process.stderr), streams, strict=True)
    readers = [threading.Thread(target=collect, args=pair, daemon=True) for pair in pipes]
    clock = threading.Timer(timeout, stop, [Stopped(Stop.TIMED_OUT, f"timed out after {timeout:g} s")])
    try:
        with ended_on_interrupt(lambda: _end(process, descendants=True)):
            for thread in (*readers, clock):
                thread.start()
            process.wait()
    finally:
        clock.cancel()
        exit_code = finish(process)
    seconds = time.perf_counter() - started
    for thread in (*readers, clock):
        thread.join(_DRAIN)
    # An agent's harness shows a stray byte as U+FFFD too.
    stdout, stderr = (stream.decode("utf-8-sig", "replace") for stream in streams)
    return Run(tuple(argv), stdout, stderr, exit_code, seconds, stopped[0] if stopped else None)


def locate(program: str, cwd: str | None = None) -> str:
    """The program's full path, so that it can run from another folder, and Windows finds `npm.cmd`."""
    program = os.path.expanduser(program)
    found = shutil.which(os.path.join(cwd or "", program) if os.path.dirname(program) else program)
    return os.path.abspath(found) if found else program


def shebang(program: str) -> list[str]:
    """The words of its `#!` line, if it has one."""
    try:
        with open(program, "rb") as file:
            line = os.fsdecode(file.readline(_LONGEST_SHEBANG))
    except OSError:
        return []
    return line.removeprefix("#!").split() if line.startswith("#!") else []


@contextmanager
def ended_on_interrupt(end: Callable[[], None]) -> Iterator[None]:
    """While this lasts, `end_all` calls `end`."""
    _endings.add(end)
    try:
        yield
    finally:
        _endings.discard(end)


def end_all() -> None:
    """Ends the commands that other threads are waiting for, after an interrupt."""
    for end in list(_endings):
        end()


def _end(process: Process, descendants: bool) -> None:
    if descendants:  # some may have left the group, and Windows has no groups
        import psutil

        with suppress(psutil.Error):
            top = psutil.Process(process.pid)
            for each in [*top.children(recursive=True), top]:
                with suppress(psutil.Error, OSError):
                    each.kill()
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
