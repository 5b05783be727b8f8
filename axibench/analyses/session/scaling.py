"""Where a Claude session was counted with another tokenizer, scales its counts to the billed context growth."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from axibench.analyses import cost
from axibench.analyses.session.tally import CallTally, Tally

_CALL_FRAMING = 63  # tokens that a call and its result add to the context beside their own text
_TYPICAL_SCALE = 1.2  # Claude tokens for an o200k token in AXI's runs, for logs that give no measure of their own
_FEWEST_TOKENS = 100  # of results in a step; below that, the error in the framing swamps the ratio
_LOWEST, _HIGHEST = 0.8, 2.5  # a ratio beyond these means that something else entered or left the context
_FEWEST_RATIOS = 3  # for a median that one odd step cannot set


def ratios(tally: Tally) -> Iterator[float]:
    """Billed growth for each counted token, wherever results make up most of a step."""
    steps: dict[int, list[CallTally]] = defaultdict(list)
    for call in tally.calls:
        steps[call.request].append(call)
    for index, (before, after) in enumerate(pairwise(tally.requests)):
        results = sum(call.tokens for call in steps[index])
        arguments = sum(call.argument_tokens for call in steps[index])
        if before.usage and after.usage and results > _FEWEST_TOKENS:
            calling = len(steps[index]) * _CALL_FRAMING + arguments * _TYPICAL_SCALE
            growth = after.usage.context - before.usage.context
            ratio = (growth - max(calling, before.usage.output + cost.FRAMING)) / results
            if _LOWEST < ratio < _HIGHEST:
                yield ratio


def scale_of(tally: Tally, pooled: list[float]) -> float:
    own = list(ratios(tally))
    if len(own) >= _FEWEST_RATIOS:
        return median(own)
    return median(pooled) if pooled else _TYPICAL_SCALE


def scaled(call: CallTally, scale: float) -> CallTally:
    rewritten = call.rewritten
    if rewritten:
        added = {policy: round(tokens * scale) for policy, tokens in rewritten.added.items()}
        rewritten = rewritten._replace(tokens=round(rewritten.tokens * scale), added=added)
    return call._replace(
        tokens=round(call.tokens * scale),
        argument_tokens=round(call.argument_tokens * scale),
        rewritten=rewritten,
        hint_tokens=round(call.hint_tokens * scale),
    )
