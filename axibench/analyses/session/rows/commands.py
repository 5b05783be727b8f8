"""What tool output cost: by command, and call by call."""

from array import array
from collections.abc import Iterable, Sequence
from statistics import median
from typing import NamedTuple

from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.sums import WHOLE, carried, dollars, grouped
from axibench.model.findings.session import CallRow, CommandRow


class Partial(NamedTuple):
    """Some calls of one command."""

    command: str
    sizes: Sequence[int]
    usd: float | None
    billed_usd: float | None  # without the calls whose dollars are modelled
    piped: int
    several: int
    failed: int


def of(calls: Sequence[Charged]) -> list[Partial]:
    return [
        Partial(
            command=name,
            sizes=array(WHOLE, [each.call.tokens for each in group]),
            usd=carried(group),
            billed_usd=_billed(group),
            piped=sum(each.call.piped for each in group),
            several=sum(each.call.several for each in group),
            failed=sum(each.call.failed for each in group),
        )
        for name, group in grouped(calls, lambda each: each.call.command).items()
    ]


def _billed(calls: Sequence[Charged]) -> float | None:
    billed = [each for each in calls if not each.is_modelled]
    return carried(billed) if billed else None


def combined(partials: Iterable[Partial], is_billed: bool) -> list[CommandRow]:
    """If any session is billed request by request, the dollars are that bill's, and none are modelled."""
    if is_billed:
        partials = [each._replace(usd=each.billed_usd) for each in partials]
    rows = [_command(name, group) for name, group in grouped(partials, lambda each: each.command).items()]
    return sorted(rows, key=lambda row: (-(row.usd or 0), -row.tokens, row.command))


def _command(name: str, partials: Sequence[Partial]) -> CommandRow:
    sizes = [size for each in partials for size in each.sizes]
    return CommandRow(
        command=name,
        calls=len(sizes),
        tokens=sum(sizes),
        median=round(median(sizes)),
        largest=max(sizes),
        usd=dollars(each.usd for each in partials),
        piped=sum(each.piped for each in partials),
        several=sum(each.several for each in partials),
        failed=sum(each.failed for each in partials),
    )


def each_call(calls: Sequence[Charged]) -> list[CallRow]:
    return [
        CallRow(
            id=each.call.id,
            command=each.call.command,
            tokens=each.call.tokens,
            usd=dollars([carried([each])]),
            avoidable=each.call.detour or "",
            session=each.session,
            time=each.time or None,
        )
        for each in calls
        if not each.call.orphan
    ]
