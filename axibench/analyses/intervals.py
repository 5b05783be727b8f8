"""95% confidence intervals."""

from collections.abc import Sequence
from math import exp, fsum, sqrt
from typing import NamedTuple

# Student's t at 97.5%, for 1 to 10 degrees of freedom. From there on the series below is within 0.001.
_T = (12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228)


class Interval(NamedTuple):
    low: float | None = None
    high: float | None = None


def t_quantile(freedom: int) -> float:
    if freedom <= len(_T):
        return _T[freedom - 1]
    # The Cornish-Fisher expansion around the normal quantile.
    return 1.95996 + 2.3723 / freedom + 2.8225 / freedom**2 + 2.556 / freedom**3


def mean(values: Sequence[float]) -> float:
    return fsum(values) / len(values)


def margin_of_mean(values: Sequence[float]) -> float:
    """Half the width of the interval, for two values or more."""
    return t_quantile(len(values) - 1) * sqrt(_variance_of_mean(values))


def interval(values: Sequence[float], digits: int = 2) -> Interval:
    """Of the mean. One value has none."""
    if len(values) < 2:
        return Interval()
    return _around(mean(values), margin_of_mean(values), digits)


def positive_interval(values: Sequence[float], digits: int = 2) -> Interval:
    """Of the mean of amounts that cannot be negative, such as costs.

    It is Student's interval for the logarithm of the mean, whose standard error is the mean's relative one (the delta
    method). So it stays above zero, and reaches further up than down, as a few dear sessions make the mean do.
    """
    if len(values) < 2:
        return Interval()
    centre = mean(values)
    if centre == 0:
        return Interval(0.0, 0.0)
    factor = exp(margin_of_mean(values) / centre)
    return Interval(round(centre / factor, digits), round(centre * factor, digits))


def welch_interval(new: Sequence[float], old: Sequence[float], digits: int = 2) -> Interval:
    """Of the difference between the means of two unpaired samples."""
    if min(len(new), len(old)) < 2:
        return Interval()
    first, second = _variance_of_mean(new), _variance_of_mean(old)
    spread = first**2 / (len(new) - 1) + second**2 / (len(old) - 1)
    margin = 0.0
    if spread:
        freedom = max(1, int((first + second) ** 2 / spread))  # the Welch-Satterthwaite equation
        margin = t_quantile(freedom) * sqrt(first + second)
    return _around(mean(new) - mean(old), margin, digits)


def _around(centre: float, margin: float, digits: int) -> Interval:
    return Interval(round(centre - margin, digits), round(centre + margin, digits))


def _variance_of_mean(values: Sequence[float]) -> float:
    centre = mean(values)
    return fsum((value - centre) ** 2 for value in values) / (len(values) - 1) / len(values)
