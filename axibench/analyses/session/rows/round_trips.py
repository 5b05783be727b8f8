"""The measured size and price of a round trip."""

from collections.abc import Sequence
from statistics import median
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.ledger import Trip
from axibench.analyses.session.sums import USD_DIGITS
from axibench.model.findings.session import RoundTrips


class Partial(NamedTuple):
    growths: list[int]
    prices: list[float]  # of the trips that have one


def of(trips: Sequence[Trip]) -> Partial:
    return Partial([trip.growth for trip in trips], [trip.usd for trip in trips if trip.usd is not None])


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
