"""What each kind of avoidable round trip cost."""

from collections import Counter
from collections.abc import Sequence

from axibench.analyses import cost
from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.sums import carried, dollars, grouped
from axibench.analyses.session.tally import CallTally
from axibench.model.findings.session import Avoidable, Detour


def avoidable(calls: Sequence[Charged], fixed_tokens: int | None) -> list[Avoidable]:
    by_kind = grouped(calls, lambda each: each.call.detour)
    rows = [_cost_of(kind, group, fixed_tokens) for kind, group in by_kind.items() if kind]
    return sorted(rows, key=lambda row: (-(row.usd or 0), -row.tokens))


def _cost_of(kind: Detour, calls: Sequence[Charged], fixed_tokens: int | None) -> Avoidable:
    def tokens(call: CallTally) -> int:
        return call.tokens + cost.CALL + cost.FRAMING if fixed_tokens is None else fixed_tokens

    amounts = [carried(calls, tokens)]
    if fixed_tokens is None:  # a fixed size stands for the whole price of a round trip
        amounts += [each.trip_usd for each in calls]
    by_command = Counter(each.call.command for each in calls)
    mostly = max(by_command, key=by_command.__getitem__)
    return Avoidable(kind, len(calls), sum(tokens(each.call) for each in calls), dollars(amounts), mostly)
