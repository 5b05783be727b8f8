"""Corrects the number of requests of each session whose log does not list them one by one."""

from collections.abc import Iterator, Sequence

from axibench.analyses.session.billing import UNKNOWN_MODEL, Billed
from axibench.analyses.session.ledger import Ledger
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.sums import grouped, request_count
from axibench.analyses.session.tally import Tally


def with_request_counts(ledger: Ledger, tallies: Sequence[Tally], selection: Selection) -> Ledger:
    lines = grouped(ledger.requests, lambda line: line.session)
    corrected: list[Billed] = []
    for id, contexts in grouped(tallies, lambda tally: tally.id).items():
        corrected += _counted(id, lines.get(id, []), contexts, selection)
    return ledger._replace(requests=corrected)


def _counted(
    session: str, lines: Sequence[Billed], contexts: Sequence[Tally], selection: Selection
) -> Iterator[Billed]:
    is_listed = all(tally.knows_requests for tally in contexts)
    stated = _stated(contexts, selection)
    if stated is not None:
        listed = lines if is_listed else [line._replace(requests=0) for line in lines]
        yield from listed
        if (unlisted := stated - (request_count(listed) or 0)) > 0:
            yield Billed(session, _only_model(lines), usage=None, token_usd=None, requests=unlisted)
    elif is_listed:
        yield from lines
    elif lines or any(tally.requests for tally in contexts):
        yield from (line._replace(requests=None) for line in lines)
    else:
        yield Billed(session, UNKNOWN_MODEL, usage=None, token_usd=None, requests=None)


def _stated(contexts: Sequence[Tally], selection: Selection) -> int | None:
    """The harness's own count. It cannot be divided, so it holds only if the whole session was asked for."""
    if not all(selection.keeps_request(request) for tally in contexts for request in tally.requests):
        return None
    counts = [tally.total.requests for tally in contexts if tally.total and tally.total.requests is not None]
    return max(counts, default=None)  # of copies, the largest was written last


def _only_model(lines: Sequence[Billed]) -> str:
    models = {line.model for line in lines if line.usage}
    return models.pop() if len(models) == 1 else UNKNOWN_MODEL
