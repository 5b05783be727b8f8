"""The lines of the bill, added up by session and by day."""

from collections.abc import Sequence

from axibench.analyses.session.billing import Billed
from axibench.analyses.session.sums import bill, dollars, grouped, request_count
from axibench.model.columns import share
from axibench.model.findings.spend import DayRow, SessionRow, Spend


def spend(lines: Sequence[Billed], bill_usd: float | None) -> Spend:
    by_session = grouped(lines, lambda line: line.session)
    sessions = [_session(id, own, bill_usd) for id, own in by_session.items()]
    sessions.sort(key=lambda row: (-(row.usd or 0), -(row.requests or 0), row.session))

    # What a harness states only for a whole session has no time of its own.
    first_days = {row.session: row.day for row in sessions}
    by_day = grouped(lines, lambda line: line.day or first_days[line.session])
    days = [_day(day, own, bill_usd) for day, own in by_day.items()]
    days.sort(key=lambda row: (row.day is None, row.day))
    return Spend(sessions, days)


def _session(id: str, lines: Sequence[Billed], bill_usd: float | None) -> SessionRow:
    usd = bill(lines).usd
    by_model = grouped(lines, lambda line: line.model)
    return SessionRow(
        session=id,
        day=min((line.day for line in lines if line.day), default=None),
        requests=request_count(lines),
        usd=usd,
        share=share(usd, bill_usd),
        model=max(sorted(by_model), key=lambda model: dollars(line.usd for line in by_model[model]) or 0),
    )


def _day(day: str | None, lines: Sequence[Billed], bill_usd: float | None) -> DayRow:
    usd = bill(lines).usd
    return DayRow(day, len({line.session for line in lines}), request_count(lines), usd, share(usd, bill_usd))
