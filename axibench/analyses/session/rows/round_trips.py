"""The measured size and price of a round trip."""

from array import array
from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.ledger import Trip
from axibench.analyses.session.sums import FRACTIONAL, USD_DIGITS, WHOLE
from axibench.model.findings.session import RoundTrips


class Partial(NamedTuple):
    growths: Sequence[int]
    prices: Sequence[float]  # of the trips that have one


def of(trips: Sequence[Trip]) -> Partial:
    prices = [trip.usd for trip in trips if trip.usd is not None]
    return Partial(array(WHOLE, [trip.growth for trip in trips]), array(FRACTIONAL, prices))


def combined(partials: Sequence[Partial]) -> RoundTrips | None:
    growths = [growth for each in partials for growth in each.growths]
    if not growths:
        return None
    prices = [usd for each in partials for usd in each.prices]
    return RoundTrips(
        trips=len(growths),
        median_tokens=round(median(growths)),
        median_usd=round(median(prices), USD_DIGITS) if prices else None,
        assumed_tokens=cost.ASSUMED_ROUND_TRIP,
    )
