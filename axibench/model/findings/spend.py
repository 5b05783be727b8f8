"""The bill by session and by day. Each table adds up to the totals."""

from typing import NamedTuple

from axibench.model.columns import Share, Usd


class SessionRow(NamedTuple):
    """One session, with its subagents."""

    session: str  # the id that its harness gave it
    day: str | None  # of its first request that is counted here
    requests: int | None
    usd: Usd | None
    share: Share | None  # of the bill
    model: str  # the one that was paid most


class DayRow(NamedTuple):
    day: str | None  # in UTC; None for the requests of logs without timestamps
    sessions: int
    requests: int | None
    usd: Usd | None
    share: Share | None  # of the bill


class Spend(NamedTuple):
    sessions: list[SessionRow]  # dearest first
    days: list[DayRow]  # in order, and the undated last
