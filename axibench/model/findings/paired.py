"""How a condition differs from a baseline on the same units, such as questions or tasks. Nothing is rounded."""

from enum import StrEnum
from typing import NamedTuple


class Verdict(StrEnum):
    """Where the condition stands against the baseline. Higher success is better, and higher cost is worse."""

    HIGHER = "higher"
    LOWER = "lower"
    INCONCLUSIVE = "inconclusive"


class Difference(NamedTuple):
    """The condition minus the baseline, with its 95% interval where the units allow one."""

    pairs: int
    difference: float
    low: float | None
    high: float | None
    verdict: Verdict


class Ratio(NamedTuple):
    """The geometric mean of the condition over the baseline, with its 95% interval where the units allow one."""

    pairs: int
    ratio: float
    low: float | None
    high: float | None
    verdict: Verdict
