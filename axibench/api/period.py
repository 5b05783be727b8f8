"""Reads `--since` and `--until`."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import NamedTuple

from axibench.model.errors import UsageError
from axibench.model.session import timestamp

_AGE_UNITS = {"h": timedelta(hours=1), "d": timedelta(days=1), "w": timedelta(weeks=1)}


class Period(NamedTuple):
    """Both ends are included. Each is ISO 8601 in UTC, or empty."""

    since: str
    until: str


def period(since: str | date | None, until: str | date | None) -> Period:
    chosen = Period(_moment("since", since, time.min), _moment("until", until, time.max))
    if chosen.until and chosen.until < chosen.since:
        raise UsageError(f"--until {until} is before --since {since}", "Swap them")
    return chosen


def _moment(option: str, given: str | date | None, time_of_day: time) -> str:
    """`time_of_day` completes a bare date."""
    if given is None:
        return ""
    text = str(given)
    if age := re.fullmatch(r"(?P<number>\d{1,4})(?P<unit>[hdw])", text):
        return timestamp(datetime.now(UTC) - int(age["number"]) * _AGE_UNITS[age["unit"]])
    try:
        return timestamp(datetime.combine(date.fromisoformat(text), time_of_day))
    except ValueError:
        pass  # it may have a time of its own
    try:
        return timestamp(datetime.fromisoformat(text))
    except (ValueError, OverflowError):
        fix = "Give a date such as 2027-01-31, or an age such as 7d"
        raise UsageError(f"--{option} cannot be {given}", fix) from None
