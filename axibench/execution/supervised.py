"""Confines a program under sandlock's supervisor, which inspects each file that it opens and each call on a socket.

That is slower than `sandbox`, but it can hide a file and allow one host, as a trial needs.
"""

import errno
import os
from collections.abc import Mapping, Sequence
from typing import IO, TYPE_CHECKING, Any

from axibench.execution import sandbox

if TYPE_CHECKING:
    from sandlock import Sandbox


def available() -> bool:
    return sandbox.holds(_start)


def _start(argv: Sequence[str], scratch: str, cwd: str, env: Mapping[str, str]) -> "Confined":
    return Confined(argv, policy(scratch, cwd, env))


def policy(scratch: str, cwd: str, env: Mapping[str, str]) -> "Sandbox":
    """All that is not granted here, sandlock denies."""
    from sandlock import Sandbox

    from axibench.execution import refused_calls

    return Sandbox(
        fs_readable=["/"],
        fs_writable=[scratch, os.devnull],
        extra_deny_syscalls=refused_calls.on_metadata(),
        cwd=cwd,
        clean_env=True,
        env={_as_utf8(name): _as_utf8(value) for name, value in env.items()},
    )


def _as_utf8(text: str) -> str:
    """sandlock takes nothing else, and one odd variable must not stop a run."""
    return os.fsencode(text).decode(errors="replace")


class Confined:
    """A confined process, with the face of `subprocess.Popen`. Python handles no interrupt while it waits for one."""

    def __init__(self, argv: Sequence[str], rules: "Sandbox", takes_input: bool = False) -> None:
        from sandlock import StdioMode

        # sandlock would report these two as if the program had run and printed them.
        os.stat(argv[0])
        if os.path.isdir(argv[0]) or not os.access(argv[0], os.X_OK):
            raise PermissionError(errno.EACCES, os.strerror(errno.EACCES))
        stdin = StdioMode.PIPED if takes_input else StdioMode.NULL
        try:
            self._process: Any = rules.popen(argv, stdin, StdioMode.PIPED, StdioMode.PIPED)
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
