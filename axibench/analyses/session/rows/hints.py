"""What hints cost, and how often they were followed."""

from collections import Counter
from collections.abc import Sequence

from axibench.analyses.session.hints import Uptake
from axibench.analyses.session.ledger import Charged
from axibench.analyses.session.sums import carried, result_tokens
from axibench.model.columns import share
from axibench.model.findings.session import Hints


def hints(calls: Sequence[Charged]) -> Hints | None:
    hinted = [each for each in calls if each.call.uptake is not Uptake.NO_HINTS]
    if not hinted:
        return None
    tokens = sum(each.call.hint_tokens for each in hinted)
    uptakes = Counter(each.call.uptake for each in hinted)
    return Hints(
        results=len(hinted),
        tokens=tokens,
        share=share(tokens, result_tokens(calls)),
        usd=carried(hinted, lambda call: call.hint_tokens),
        followed=uptakes[Uptake.FOLLOWED] + uptakes[Uptake.FOLLOWED_AND_FAILED],
        then_failed=uptakes[Uptake.FOLLOWED_AND_FAILED],
    )
