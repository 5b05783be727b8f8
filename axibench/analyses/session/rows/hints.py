"""What hints cost, and how often they were followed."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses.session.hints import Uptake
from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.sums import carried, dollars
from axibench.model.columns import share
from axibench.model.findings.session import Hints


class Partial(NamedTuple):
    uptakes: Counter[Uptake]  # of the results that gave hints
    tokens: int
    usd: float | None


def of(calls: Sequence[Charged]) -> Partial:
    hinted = [each for each in calls if each.call.uptake is not Uptake.NO_HINTS]
    return Partial(
        uptakes=Counter(each.call.uptake for each in hinted),
        tokens=sum(each.call.hint_tokens for each in hinted),
        usd=carried(hinted, lambda call: call.hint_tokens),
    )


def combined(partials: Sequence[Partial], tool_tokens: int) -> Hints | None:
    uptakes = sum((each.uptakes for each in partials), Counter[Uptake]())
    if not uptakes:
        return None
    tokens = sum(each.tokens for each in partials)
    return Hints(
        results=uptakes.total(),
        tokens=tokens,
        share=share(tokens, tool_tokens),
        usd=dollars(each.usd for each in partials),
        followed=uptakes[Uptake.FOLLOWED] + uptakes[Uptake.FOLLOWED_AND_FAILED],
        then_failed=uptakes[Uptake.FOLLOWED_AND_FAILED],
    )
