"""What `disclosure` finds when it sets two surfaces against each other, each as it is shown today."""

from typing import NamedTuple

from axibench.model.columns import Usd
from axibench.model.findings.disclosure import Strategy

UP_FRONT = 0  # resources touched


class Side(NamedTuple):
    surface: str  # its name, which differs from the other side's
    kind: str  # cli or mcp
    strategy: Strategy  # how it is shown today
    commands: int
    resources: int
    not_read: int  # pages, each of which is given the mean cost


class SideCost(NamedTuple):
    surface: str
    touched: int  # the resources that the task asks for
    reached: int  # fewer, if the surface has no more
    tokens: int
    round_trips: float
    with_trips: int  # tokens, with what the round trips occupy
    usd: Usd | None


class Contest(NamedTuple):
    """Both sides in one task. A winner is None in a tie, and in dollars where there are no prices."""

    touched: int
    first: SideCost
    second: SideCost
    fewer_tokens: str | None  # with round trips
    fewer_dollars: str | None


class Turn(NamedTuple):
    """The fewest resources at which the side that is dearer for one resource is the cheaper."""

    touched: int
    cheaper: str


class SidesFindings(NamedTuple):
    sides: list[Side]
    contests: list[Contest]  # up front first
    turn_in_tokens: Turn | None
    turn_in_dollars: Turn | None
