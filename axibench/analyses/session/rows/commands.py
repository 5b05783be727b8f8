"""What tool output cost: by command, and call by call."""

from collections.abc import Sequence
from statistics import median

from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.sums import carried, grouped
from axibench.model.findings.session import CallRow, CommandRow


def commands(calls: Sequence[Charged]) -> list[CommandRow]:
    rows = [_command(name, group) for name, group in grouped(calls, lambda each: each.call.command).items()]
    return sorted(rows, key=lambda row: (-(row.usd or 0), -row.tokens, row.command))


def _command(name: str, calls: Sequence[Charged]) -> CommandRow:
    sizes = [each.call.tokens for each in calls]
    return CommandRow(
        command=name,
        calls=len(calls),
        tokens=sum(sizes),
        median=round(median(sizes)),
        largest=max(sizes),
        usd=carried(calls),
        piped=sum(each.call.piped for each in calls),
        several=sum(each.call.several for each in calls),
        failed=sum(each.call.failed for each in calls),
    )


def each_call(calls: Sequence[Charged]) -> list[CallRow]:
    return [
        CallRow(
            id=each.call.id,
            command=each.call.command,
            tokens=each.call.tokens,
            usd=carried([each]),
            avoidable=each.call.detour or "",
            session=each.session,
            time=each.time or None,
        )
        for each in calls
        if not each.call.orphan
    ]
