"""Where results were not counted with their model's own tokenizer, scales the counts to the billed context growth."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import median
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.tally import CallTally, Tally
from axibench.tokenizers import claude


class _Habits(NamedTuple):
    framing: int  # tokens that a call and its result add to the context beside their own text
    scale: float  # billed tokens for each one counted, for logs that give no measure of their own


_CLAUDE = _Habits(63, 1.2)  # in AXI's runs
_OTHERS = _Habits(cost.FRAMING, 1.0)  # not measured, so their logged output has to show the size of a call
_FEWEST_TOKENS = 100  # of results in a step; below that, the error in the framing swamps the ratio
_LOWEST, _HIGHEST = 0.8, 2.5  # a ratio beyond these means that something else entered or left the context
_FEWEST_RATIOS = 3  # for a median that one odd step cannot set
_POOLED_DIGITS = 3  # finer than the estimate, and coarse enough that one more step seldom reprices every log


class Measures(NamedTuple):
    """What some logs say of the scales, and what they need from others."""

    ratios: dict[str, list[float]]  # by what the counts stand in for
    lacking: list[str]  # those for which some context has too few ratios of its own


def measures(tallies: Sequence[Tally]) -> Measures:
    ratios: dict[str, list[float]] = {}
    lacking: set[str] = set()
    for tally in tallies:
        for model, found in _ratios(tally).items():
            ratios.setdefault(model, []).extend(found)
        lacking |= {call.stands_in_for for call in tally.calls if call.stands_in_for} - _own(tally).keys()
    return Measures(ratios, sorted(lacking))


def pooled(logs: Iterable[Measures]) -> dict[str, float]:
    """The scale of each model, over all logs."""
    ratios: dict[str, list[float]] = defaultdict(list)
    for log in logs:
        for model, found in log.ratios.items():
            ratios[model] += found
    return {model: round(median(found), _POOLED_DIGITS) for model, found in ratios.items()}


def scales_of(tally: Tally, pooled: Mapping[str, float]) -> list[float]:
    """Billed tokens for each one counted, call by call: by the log's own measure, or else by the `pooled` one."""
    scales = {**pooled, **_own(tally)}
    return [
        _of_whole_result(call, scales.get(call.stands_in_for, _habits(call.stands_in_for).scale))
        for call in tally.calls
    ]


def _own(tally: Tally) -> dict[str, float]:
    return {model: median(ratios) for model, ratios in _ratios(tally).items() if len(ratios) >= _FEWEST_RATIOS}


def _of_whole_result(call: CallTally, scale: float) -> float:
    """An image is counted in billed tokens already."""
    if not call.image_tokens:
        return scale
    return ((call.tokens - call.image_tokens) * scale + call.image_tokens) / call.tokens


def _habits(model: str) -> _Habits:
    return _CLAUDE if model in claude.VERSIONS else _OTHERS


def _ratios(tally: Tally) -> dict[str, list[float]]:
    """By what the counts stand in for: billed growth for each counted token, where results dominate a step."""
    steps: dict[int, list[CallTally]] = defaultdict(list)
    for call in tally.calls:
        if call.stands_in_for and 0 <= call.request < len(tally.requests) - 1:
            steps[call.request].append(call)
    ratios: dict[str, list[float]] = defaultdict(list)
    for index, calls in steps.items():
        before, after = tally.requests[index : index + 2]
        images = sum(call.image_tokens for call in calls)
        results = sum(call.tokens for call in calls) - images
        if before.usage and after.usage and before.model == after.model and results > _FEWEST_TOKENS:
            model = calls[0].stands_in_for
            habits = _habits(model)
            calling = len(calls) * habits.framing + sum(call.argument_tokens for call in calls) * habits.scale
            said = before.usage.output - (before.reasoning or 0) + cost.FRAMING
            ratio = (after.usage.context - before.usage.context - max(calling, said) - images) / results
            if _LOWEST < ratio < _HIGHEST:
                ratios[model].append(ratio)
    return ratios


def scaled(call: CallTally, scale: float) -> CallTally:
    rewritten = call.rewritten
    if rewritten:
        added = {policy: round(tokens * scale) for policy, tokens in rewritten.added.items()}
        rewritten = rewritten._replace(tokens=round(rewritten.tokens * scale), added=added)
    return call._replace(
        tokens=round(call.tokens * scale),
        argument_tokens=round(call.argument_tokens * scale),
        rewritten=rewritten,
        shortened=call.shortened.scaled(scale) if call.shortened else None,
        hint_tokens=round(call.hint_tokens * scale),
    )
