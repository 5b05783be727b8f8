"""A budget, measured and ready to be judged."""

from collections.abc import Callable
from typing import NamedTuple, Protocol

from axibench.model.config import Reading
from axibench.model.findings.check import Cause, PatternGrowth, Unit


class AsText(NamedTuple):
    """Today's output in the terms of a snapshot of plain text."""

    reading: Reading
    grown: list[PatternGrowth]  # the largest first


class Comparison(NamedTuple):
    """How today's measurement stands to the snapshot's, size aside."""

    baseline: Reading  # what its size is held against
    unheld_tokens: int = 0  # of parts that the snapshot did not measure
    losses: tuple[Cause, ...] = ()
    notes: tuple[Cause, ...] = ()
    as_text: Callable[[], AsText] | None = None  # where both are text; called only to explain a failure


class Measurement(Protocol):
    """An output, a help tree or a server's definitions."""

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
    unit: Unit = Unit.FIELD
