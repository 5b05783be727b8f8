"""A budget, measured and ready to be judged."""

from typing import NamedTuple, Protocol

from axibench.model.config import Reading
from axibench.model.findings.check import Cause


class Comparison(NamedTuple):
    """How today's measurement stands to the snapshot's, size aside."""

    baseline: Reading  # what its size is held against
    unheld_tokens: int = 0  # of parts that the snapshot did not measure
    losses: tuple[Cause, ...] = ()
    notes: tuple[Cause, ...] = ()


class Measurement(Protocol):
    """An output or a help tree."""

    tokens: int

    def reading(self) -> Reading:
        """The breakdown, which only a failure or an update needs."""

    def compare(self, old: Reading) -> Comparison: ...


class Budget(NamedTuple):
    name: str
    max_tokens: int | None
    tolerance: float
    measured: Measurement | None = None
    problems: tuple[Cause, ...] = ()  # what fails it whatever the snapshot holds
    notes: tuple[Cause, ...] = ()
