"""Which format is the cheapest that loses nothing. Every command asks here, so that they cannot disagree."""

from collections.abc import Iterable
from typing import NamedTuple

from axibench.formats import AS_GIVEN


class Candidate(NamedTuple):
    format: str
    tokens: float | None  # None if the format cannot hold the payload
    lossless: bool  # as measured on this payload, never assumed from the format's name


def cheapest_lossless(candidates: Iterable[Candidate]) -> Candidate | None:
    """Of equals the first wins, but the input as given is the answer only where no format matches it."""
    faithful = [each for each in candidates if each.lossless and each.tokens is not None]
    return min(faithful, key=lambda each: (each.tokens, each.format == AS_GIVEN), default=None)
