"""What happened when a command ran."""

import re
from enum import Enum
from typing import NamedTuple

# How C, Python, Go, Rust and Node.js spell the two errors that the sandbox answers with.
_DENIAL = re.compile(r"(?i:permission denied|operation not permitted)|\bE(?:ACCES|PERM)\b")
_ERROR_LINE = re.compile(r"(?im)^[^\w\n]{0,8}(?:error|fatal|warning)\b")


class Confinement(Enum):
    """How the command lines that we make up are run. Each value is what a report says."""

    CONFINED = "confined"
    ALLOW_LIST = "by allow-list, as nothing can confine here"
    UNCONFINED = "unconfined, with --include-mutating"


class Denied(Enum):
    """What a confined program tried, and was refused."""

    WRITE = "a write outside the scratch folder"
    NETWORK = "the network or a socket"
    OTHER = "an operation"


class Stop(Enum):
    MISSING = "missing"  # the program could not be started, or the file that stands for it could not be read
    TIMED_OUT = "timed-out"
    TOO_MUCH_OUTPUT = "too-much-output"
    UNCONFINABLE = "unconfinable"  # we made the command up and nothing could confine it, so it was never started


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
    denied: Denied | None = None  # looked for only in an audit's probes

    @property
    def quotes_a_denial(self) -> bool:
        """Whether it printed the error that the system gives for a forbidden operation."""
        return bool(_DENIAL.search(self.output))

    @property
    def seems_to_fail(self) -> bool:
        """By its exit code, by its silence or by its own account."""
        if self.exit_code or self.stopped or not self.stdout.strip():
            return True
        return self.quotes_a_denial or bool(_ERROR_LINE.search(self.output))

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


class Filtered(NamedTuple):
    """What a filter made of a text."""

    text: str = ""
    failure: str = ""  # such as "exit code 2", and never any of the text
