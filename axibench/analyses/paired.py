"""Two conditions compared on the same units, such as questions or tasks. docs/method.md gives the reasons.

Each function takes the two conditions' `unit_means`, uses the units that both have, and gives None if there are none.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from math import exp, isclose, log, sqrt
from typing import TypeVar

from axibench.analyses.intervals import Interval, margin_of_mean, mean
from axibench.model.findings.paired import Difference, Ratio, Verdict

Unit = TypeVar("Unit", bound=Hashable)

POINTS = 100  # percentage points in a share of 1
# The share of questions that two formats answer differently. In TOON's published answers it is 3% to 13%.
USUAL_DISAGREEMENT = 0.1
_TAIL = 0.025  # the chance left on each side of a 95% interval
_Z_95, _Z_POWER = 1.959964, 0.841621  # normal quantiles: of a 95% interval, and of an 80% chance to detect
_FEWEST_ALIKE = 6  # so many differences fall on one side by chance less than 5% of the time, and five do not


def unit_means(observations: Iterable[tuple[Unit, float]]) -> dict[Unit, float]:
    """Each unit's mean over its repeats. A success counts as 1, and a failure as 0."""
    repeats: dict[Unit, list[float]] = defaultdict(list)
    for unit, value in observations:
        repeats[unit].append(value)
    return {unit: mean(values) for unit, values in repeats.items()}


def difference(condition: Mapping[Unit, float], baseline: Mapping[Unit, float]) -> Difference | None:
    """In an amount, such as dollars, turns or seconds."""
    gaps = _gaps(condition, baseline)
    if not gaps:
        return None
    bounds = _t_interval(gaps)
    return Difference(len(gaps), mean(gaps), bounds.low, bounds.high, _verdict(bounds))


def success_difference(condition: Mapping[Unit, float], baseline: Mapping[Unit, float]) -> Difference | None:
    """In percentage points, from shares of success between 0 and 1. It always has an interval."""
    gaps = _gaps(condition, baseline)
    if not gaps:
        return None
    low, high = (bound * POINTS for bound in _success_bounds(gaps))
    return Difference(len(gaps), mean(gaps) * POINTS, low, high, _verdict(Interval(low, high)))


def possible_loss(condition: Mapping[Unit, float], baseline: Mapping[Unit, float]) -> float | None:
    """The largest loss of success, in points, that the results leave possible. It is 0 only if a gain is shown.

    A t interval is too narrow where few units differ, so the losses seen are also bounded as a proportion.
    """
    gaps = _gaps(condition, baseline)
    if not gaps:
        return None
    lost, gained = mean([max(-gap, 0) for gap in gaps]), mean([max(gap, 0) for gap in gaps])
    low, _ = _success_bounds(gaps)
    return max(0, -low, _wilson_high(lost, len(gaps)) - gained) * POINTS


def success_interval(successes: float, units: int) -> Interval:
    """Wilson's, in percent, for one condition alone. It is no way to compare two. A unit may succeed in part."""
    share = successes / units
    return Interval(max(0, 1 - _wilson_high(1 - share, units)) * POINTS, min(1, _wilson_high(share, units)) * POINTS)


def ratio(condition: Mapping[Unit, float], baseline: Mapping[Unit, float]) -> Ratio | None:
    """Of an amount. A unit where either side is zero has no ratio, and is left out."""
    found = difference(_logarithms(condition), _logarithms(baseline))
    if found is None:
        return None
    if found.low is None or found.high is None:
        return Ratio(found.pairs, exp(found.difference), None, None, found.verdict)
    return Ratio(found.pairs, exp(found.difference), exp(found.low), exp(found.high), found.verdict)


def detectable_difference(units: int, disagreement: float = USUAL_DISAGREEMENT) -> float | None:
    """The smallest difference in success, in points, that so many units show four times in five. None if none is."""
    needed = (_Z_95 + _Z_POWER) ** 2
    if units < needed:
        return None
    # Two conditions disagree at least as often as they differ, and with few units that passes `disagreement`.
    return max(sqrt(needed * disagreement / units), needed / units) * POINTS


def _gaps(condition: Mapping[Unit, float], baseline: Mapping[Unit, float]) -> list[float]:
    return [value - baseline[unit] for unit, value in condition.items() if unit in baseline]


def _logarithms(amounts: Mapping[Unit, float]) -> dict[Unit, float]:
    return {unit: log(amount) for unit, amount in amounts.items() if amount > 0}


def _alike(gaps: Sequence[float]) -> bool:
    return isclose(min(gaps), max(gaps), abs_tol=1e-12)  # equal but for the rounding of floats


def _t_interval(gaps: Sequence[float]) -> Interval:
    if _alike(gaps) and len(gaps) < _FEWEST_ALIKE:
        return Interval()
    centre, margin = mean(gaps), margin_of_mean(gaps)
    return Interval(centre - margin, centre + margin)


def _success_bounds(gaps: Sequence[float]) -> tuple[float, float]:
    centre = mean(gaps)
    if _alike(gaps):
        # A t interval would have no width. This share of all units could be unlike those seen, and at either extreme.
        unseen = 1 - _TAIL ** (1 / len(gaps))
        return (1 - unseen) * centre - unseen, (1 - unseen) * centre + unseen
    margin = margin_of_mean(gaps)
    return max(centre - margin, -1), min(centre + margin, 1)


def _wilson_high(share: float, units: int) -> float:
    weight = _Z_95**2 / units
    return (share + weight / 2 + sqrt(weight * share * (1 - share) + weight**2 / 4)) / (1 + weight)


def _verdict(bounds: Interval) -> Verdict:
    if bounds.low is not None and bounds.low > 0:
        return Verdict.HIGHER
    if bounds.high is not None and bounds.high < 0:
        return Verdict.LOWER
    return Verdict.INCONCLUSIVE
