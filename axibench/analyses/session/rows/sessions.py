"""What is known of each session beside its bill, with its subagents and its copies."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.sums import carried, grouped, result_tokens
from axibench.analyses.session.tally import Tally
from axibench.model.findings.session import TokenizerUse


class SessionFacts(NamedTuple):
    id: str
    harnesses: list[str]
    tokenizers: set[TokenizerUse]
    counted_by: set[TokenizerUse]  # those of its contexts that have calls
    results: int  # of the selected calls, with any orphans
    calls: int
    tool_tokens: int
    tool_usd: float | None  # with every later read
    stated_usd: float | None
    stated_requests: int | None
    misses_calls: bool
    undated_logs: int


def of(tallies: Sequence[Tally], calls: Sequence[Charged]) -> list[SessionFacts]:
    own = grouped(calls, lambda each: each.session)
    return [_facts(id, contexts, own.get(id, [])) for id, contexts in grouped(tallies, lambda tally: tally.id).items()]


def _facts(id: str, contexts: Sequence[Tally], calls: Sequence[Charged]) -> SessionFacts:
    stated_requests = [tally.total.requests for tally in contexts if tally.total and tally.total.requests]
    return SessionFacts(
        id=id,
        harnesses=list(dict.fromkeys(tally.harness for tally in contexts)),
        tokenizers={use for tally in contexts for use in tally.tokenizers},
        counted_by={use for tally in contexts if tally.calls for use in tally.tokenizers},
        results=len(calls),
        calls=sum(not each.call.orphan for each in calls),
        tool_tokens=result_tokens(calls),
        tool_usd=carried(calls),
        stated_usd=next((tally.stated_usd for tally in reversed(contexts) if tally.stated_usd is not None), None),
        stated_requests=max(stated_requests, default=None),
        misses_calls=any(tally.misses_calls for tally in contexts),
        undated_logs=sum(map(_is_undated, contexts)),
    )


def _is_undated(tally: Tally) -> bool:
    return bool(tally.requests) and not any(request.time for request in tally.requests)
