"""Small changes to a CLI's help, which leave its commands as they are, and how they rank with restructuring it."""

from enum import StrEnum
from typing import NamedTuple

from axibench.model.columns import Share, Usd


class Fix(StrEnum):
    STATE_ONCE = "state-once"  # what most pages repeat stands on the root page alone
    SHORT_HELP = "short-help"  # the agent reads what -h prints


class Effort(StrEnum):
    NONE = "as today"
    SMALL = "small change"
    RESTRUCTURING = "restructuring"


class RankedChange(NamedTuple):
    """What a typical task costs after one change."""

    change: str  # a Fix or a Strategy
    effort: Effort
    tokens: int
    round_trips: float
    with_trips: int
    usd: Usd | None
    saves: Share | None  # of today's tokens; negative for a loss


class MeasuredFix(NamedTuple):
    fix: Fix
    cost: RankedChange
    pages: int  # that the text was taken from, or whose -h was sampled
    share: Share  # of all help that goes, or of those pages' tokens that -h prints


class Fixes(NamedTuple):
    measured: list[MeasuredFix]  # those that save something, the cheapest first
    ranking: list[RankedChange]  # with every strategy, the cheapest first
    first: MeasuredFix | None  # the one to make before any restructuring, if any saves enough
