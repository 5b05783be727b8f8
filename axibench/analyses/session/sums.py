"""Adds up the entries of a ledger."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import fsum
from operator import attrgetter
from typing import NamedTuple, TypeVar

from axibench.analyses.session.billing import Billed
from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.tally import CallTally
from axibench.model.session import Usage

Entry = TypeVar("Entry")
Key = TypeVar("Key")
USD_DIGITS = 6  # a token costs millionths of a dollar
# Kinds of array. A figure for each call of every log is held until the end, and a list takes five times the memory.
WHOLE, FRACTIONAL = "q", "d"
_ALL_TOKENS = attrgetter("tokens")


class Bill(NamedTuple):
    """All None if no request says what it used."""

    input: int | None = None
    cache_write: int | None = None
    cache_read: int | None = None
    output: int | None = None
    usd: float | None = None  # None too if one model's price is unknown
    output_at_least: int | None = None  # with the output that the text proves and the log's counts leave out
    usd_at_least: float | None = None

    @property
    def tokens(self) -> int | None:
        parts = [part for part in (self.input, self.cache_write, self.cache_read, self.output) if part is not None]
        return sum(parts) if parts else None


def bill(requests: Sequence[Billed]) -> Bill:
    usages = [request.usage for request in requests if request.usage]
    if requests and not usages:
        return Bill()
    is_priced = all(request.usd is not None for request in requests if request.usage)
    output = sum(usage.output for usage in usages)
    usd = dollars(request.usd for request in requests) if is_priced else None
    return Bill(
        input=sum(usage.input for usage in usages),
        cache_write=sum(usage.cache_write for usage in usages),
        cache_read=sum(usage.cache_read for usage in usages),
        output=output,
        usd=usd,
        output_at_least=output + sum(request.unlogged_output for request in requests),
        usd_at_least=None if usd is None else dollars([usd, *(request.unlogged_usd for request in requests)]),
    )


def request_count(lines: Sequence[Billed]) -> int | None:
    """The sum of the counts that are known, or None if there are some and none is."""
    known = [line.requests for line in lines if line.requests is not None]
    return None if lines and not known else sum(known)


def itemised(lines: Sequence[Billed]) -> list[Billed]:
    """The billed lines of the sessions that give each request's usage. Only there is a result's price measured."""
    totalled = {line.session for line in lines if line.is_total}
    return [line for line in lines if line.usage and line.session not in totalled]


def dollars(amounts: Iterable[float | None]) -> float | None:
    """The sum of those that are known, or None if there are some and none is."""
    listed = list(amounts)
    known = [amount for amount in listed if amount is not None]
    if listed and not known:
        return None
    return round(fsum(known), USD_DIGITS)


def subtotal(amounts: Iterable[float | None]) -> float | None:
    """Like `dollars`, and not rounded, since it will be added to others."""
    known = [amount for amount in amounts if amount is not None]
    return fsum(known) if known else None


def folded(lines: Iterable[Billed]) -> list[Billed]:
    """The same bill in fewer lines: those that differ only in their amounts become one."""
    alike = grouped(lines, _without_amounts)
    return [_added(group) for group in alike.values()]


def _without_amounts(line: Billed) -> tuple[object, ...]:
    unknown = (line.usage is None, line.token_usd is None, line.requests is None)
    return line.session, line.model, line.day, line.is_total, line.is_compaction, unknown


def _added(lines: Sequence[Billed]) -> Billed:
    usages = [line.usage for line in lines if line.usage]
    return lines[0]._replace(
        usage=Usage(*map(sum, zip(*usages, strict=True))) if usages else None,
        token_usd=subtotal(line.token_usd for line in lines),
        requests=request_count(lines),
        fee_usd=fsum(line.fee_usd for line in lines),
        unlogged_output=sum(line.unlogged_output for line in lines),
        unlogged_usd=fsum(line.unlogged_usd for line in lines),
    )


def result_tokens(calls: Iterable[Charged]) -> int:
    return sum(each.call.tokens for each in calls)


def carried(calls: Iterable[Charged], tokens: Callable[[CallTally], int] = _ALL_TOKENS) -> float | None:
    """What these tokens of each result cost, with every later read. It is a `subtotal`."""
    return subtotal(tokens(each.call) * each.carry for each in calls if each.carry is not None)


def grouped(entries: Iterable[Entry], key: Callable[[Entry], Key]) -> dict[Key, list[Entry]]:
    groups: dict[Key, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups
