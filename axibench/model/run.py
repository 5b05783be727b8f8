"""What happened when a command ran."""

from typing import NamedTuple


class Run(NamedTuple):
    argv: tuple[str, ...]
    stdout: str
    stderr: str
    exit_code: int
    seconds: float = 0.0
    stopped: str = ""  # why it did not run to its end: it is missing, or broke a limit

    @property
    def output(self) -> str:
        """Both streams, as an agent's shell tool shows them."""
        return self.stdout + self.stderr

    @property
    def printed(self) -> str:
        """Standard output, or standard error where that is all there is."""
        return self.stdout if self.stdout.strip() else self.stderr
