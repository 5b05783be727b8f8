"""The measured size and price of a round trip."""

from collections.abc import Sequence
from statistics import median

from axibench.analyses import cost
from axibench.analyses.session.ledger import Trip
from axibench.analyses.session.sums import USD_DIGITS
from axibench.model.findings.session import RoundTrips


def round_trips(trips: Sequence[Trip]) -> RoundTrips | None:
    if not trips:
        return None
    prices = [trip.usd for trip in trips if trip.usd is not None]
    return RoundTrips(
        trips=len(trips),
        median_tokens=round(median(trip.growth for trip in trips)),
        median_usd=round(median(prices), USD_DIGITS) if prices else None,
        assumed_tokens=cost.ASSUMED_ROUND_TRIP,
    )
