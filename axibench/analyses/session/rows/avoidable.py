"""What each kind of avoidable round trip cost."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import fsum
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.sums import carried, dollars, grouped, subtotal
from axibench.analyses.session.tally import CallTally
from axibench.model.findings.session import Avoidable, Detour

# The other kinds fetch what the agent wanted, which a better tool would have printed a call sooner.
_NEEDLESS_RESULTS = (Detour.HELP, Detour.REPEAT, Detour.POLL)


class Partial(NamedTuple):
    """Some round trips of one kind."""

    kind: Detour
    calls: Counter[str]  # by command
    tokens: int
    usd: float | None
    misses: float  # dollars that cache misses paid to write these tokens again


def of(calls: Sequence[Charged], fixed_tokens: int | None) -> list[Partial]:
    by_kind = grouped(calls, lambda each: each.call.detour)
    return [_cost_of(kind, group, fixed_tokens) for kind, group in by_kind.items() if kind]


def combined(partials: Iterable[Partial]) -> list[Avoidable]:
    rows = [_row(kind, group) for kind, group in grouped(partials, lambda each: each.kind).items()]
    return sorted(rows, key=lambda row: (-(row.usd or 0), -row.tokens))


def _cost_of(kind: Detour, calls: Sequence[Charged], fixed_tokens: int | None) -> Partial:
    def tokens(call: CallTally) -> int:
        if fixed_tokens is not None:
            return fixed_tokens
        return cost.CALL + cost.FRAMING + (call.tokens if kind in _NEEDLESS_RESULTS else 0)

    amounts = [carried(calls, tokens)]
    if fixed_tokens is None:  # a fixed size stands for the whole price of a round trip
        amounts += [each.trip_usd for each in calls]
    misses = fsum(tokens(each.call) * each.rewrites for each in calls)
    by_command = Counter(each.call.command for each in calls)
    return Partial(kind, by_command, sum(tokens(each.call) for each in calls), subtotal(amounts), misses)


def _row(kind: Detour, partials: Sequence[Partial]) -> Avoidable:
    by_command: Counter[str] = Counter()
    for each in partials:
        by_command.update(each.calls)
    return Avoidable(
        kind=kind,
        calls=by_command.total(),
        tokens=sum(each.tokens for each in partials),
        usd=dollars(each.usd for each in partials),
        mostly=max(by_command, key=by_command.__getitem__),
    )
