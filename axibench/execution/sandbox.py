"""Confines a program with sandlock: it may read what the user can, and change nothing but one scratch folder.

It cannot use the network or a Unix socket, or signal a process that it did not start. docs/safety.md has the limits.
"""

import errno
import os
import platform
import sys
import tempfile
from collections.abc import Mapping, Sequence
from functools import cache
from typing import IO, TYPE_CHECKING, Any

from axibench.execution import dash, programs
from axibench.model.run import Run

if TYPE_CHECKING:
    from sandlock import Sandbox

SWITCH = "AXIBENCH_CONFINEMENT"  # set to "unavailable", we behave as on a machine that cannot confine

# Landlock does not govern a file's mode, owner or attributes, so these calls are refused, in the scratch folder too.
# Those on an open descriptor stay: copying a file into the scratch folder needs them.
_METADATA_CALLS = "fchmodat fchmodat2 fchownat setxattr lsetxattr setxattrat removexattr lremovexattr removexattrat"
_OLD_METADATA_CALLS = "chmod chown lchown"
HAS_OLD_CALLS = platform.machine() == "x86_64"  # newer architectures have only `fchmodat` for `chmod`, and so on
_TRIAL_SECONDS = 10.0
_TRIES = 5  # a confined run changes nothing, so one that the sandbox upset can be made again


def available() -> bool:
    return sys.platform == "linux" and os.environ.get(SWITCH) != "unavailable" and _passes_a_trial()


def run(argv: Sequence[str], timeout: float, *, scratch: str, cwd: str, env: Mapping[str, str], max_bytes: int) -> Run:
    """As `programs.run`, but confined. Python handles no interrupt during the wait, so call it from a worker thread."""
    words = dash.avoided(argv)
    for _ in range(_TRIES):
        done = programs.supervise(argv, lambda: Confined(words, policy(scratch, cwd, env)), timeout, max_bytes)
        if dash.INTERRUPTED_FORK not in done.stderr:  # from a script that the program started in its turn
            break
    return done


def policy(scratch: str, cwd: str, env: Mapping[str, str]) -> "Sandbox":
    """All that is not granted here, sandlock denies."""
    from sandlock import Sandbox

    refused = _METADATA_CALLS.split()
    if HAS_OLD_CALLS:
        refused += _OLD_METADATA_CALLS.split()
    return Sandbox(
        fs_readable=["/"],
        fs_writable=[scratch, os.devnull],
        extra_deny_syscalls=refused,
        cwd=cwd,
        clean_env=True,
        env={_as_utf8(name): _as_utf8(value) for name, value in env.items()},
    )


def _as_utf8(text: str) -> str:
    """sandlock takes nothing else, and one odd variable must not stop a crawl."""
    return os.fsencode(text).decode(errors="replace")


class Confined:
    """A confined process, with the face of `subprocess.Popen`."""

    def __init__(self, argv: Sequence[str], sandbox: "Sandbox", takes_input: bool = False) -> None:
        from sandlock import StdioMode

        # sandlock would report these two as if the program had run and printed them.
        os.stat(argv[0])
        if os.path.isdir(argv[0]) or not os.access(argv[0], os.X_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        stdin = StdioMode.PIPED if takes_input else StdioMode.NULL
        try:
            self._process: Any = sandbox.popen(argv, stdin, StdioMode.PIPED, StdioMode.PIPED)
        except RuntimeError as error:
            raise OSError(errno.EPERM, f"the sandbox failed ({error})") from None
        self.pid: int = self._process.pid
        self.stdin: IO[bytes] | None = self._process.stdin
        self.stdout: IO[bytes] | None = self._process.stdout
        self.stderr: IO[bytes] | None = self._process.stderr
        self.returncode: int | None = None

    def wait(self) -> int:
        result = self._process.wait()
        code: int = -result.signal if result.signal > 0 else result.exit_code
        self.returncode = code
        return code


@cache
def _passes_a_trial() -> bool:
    """A kernel's version says too little: Landlock can be switched off, and a container can forbid seccomp."""
    try:
        import sandlock  # noqa: F401
    except (ImportError, OSError, RuntimeError):  # no wheel for this platform, or its library does not load
        return False
    with tempfile.TemporaryDirectory(prefix="axibench-") as outside:
        scratch = os.path.join(outside, "scratch")
        os.mkdir(scratch)
        trial = ["/bin/sh", "-c", "echo > allowed; echo > ../forbidden"]
        run(trial, _TRIAL_SECONDS, scratch=scratch, cwd=scratch, env={}, max_bytes=2**16)
        return os.listdir(scratch) == ["allowed"] and os.listdir(outside) == ["scratch"]
