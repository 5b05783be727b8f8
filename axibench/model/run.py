"""What happened when a command ran."""

from enum import Enum
from typing import NamedTuple


class Stop(Enum):
    MISSING = "missing"  # the program could not be started, or the file that stands for it could not be read
    TIMED_OUT = "timed-out"
    TOO_MUCH_OUTPUT = "too-much-output"


class Stopped(NamedTuple):
    """Why a command did not run to its end."""

    reason: Stop
    message: str  # for people, with the limit or the system's error


class Run(NamedTuple):
    argv: tuple[str, ...]
    stdout: str
    stderr: str
    exit_code: int
    seconds: float = 0.0
    stopped: Stopped | None = None

    @property
    def timed_out(self) -> bool:
        return self.stopped is not None and self.stopped.reason is Stop.TIMED_OUT

    @property
    def output(self) -> str:
        """Both streams, as an agent's shell tool shows them."""
        return self.stdout + self.stderr

    @property
    def printed(self) -> str:
        """Standard output, or standard error where that is all there is."""
        return self.stdout if self.stdout.strip() else self.stderr
