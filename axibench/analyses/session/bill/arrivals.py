"""What the log shows to have come between each request and the next."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.bill.texts import BEFORE_ALL
from axibench.analyses.session.bill.tools import detail_of
from axibench.analyses.session.steps import Step
from axibench.analyses.session.tally import CallTally, Tally, maker_of
from axibench.model.findings.bill import Detail

Tokens = dict[Detail, float]
_CALL_SYNTAX = 52  # tokens that Claude writes around a call's arguments, in AXI's runs


class Arrival(NamedTuple):
    """The tokens that one request is the first to read."""

    results: Tokens
    output: Tokens  # of the request before
    added: Tokens  # by the user and the harness
    framing: int  # the most that the wrappers of the results are taken to hold


def arrivals(tally: Tally, steps: Sequence[Step], scales: Sequence[float]) -> list[Arrival]:
    """One for each step and one for after the last. `scales` turns each call's counted tokens into billed ones."""
    calls: dict[int, list[CallTally]] = defaultdict(list)
    results: dict[int, Tokens] = defaultdict(lambda: defaultdict(float))
    for call, scale in zip(tally.calls, scales, strict=True):
        calls[call.request].append(call)
        if call.has_result and steps:
            is_in_period = steps[maker_of(call.request, len(steps))].is_in_period
            detail = detail_of(call.command, tally.texts.shell_commands) if is_in_period else Detail.EARLIER
            results[call.request][detail] += call.tokens * scale
    return [
        Arrival(
            results=dict(results.get(index, {})),
            output={} if index == BEFORE_ALL else _output(tally, index, steps[index], calls[index]),
            added=dict(tally.texts.added.get(index, {})),
            framing=cost.FRAMING * len(calls[index]),
        )
        for index in range(BEFORE_ALL, len(steps))
    ]


def scaled_to(tokens: Tokens, total: float) -> Tokens:
    """In the same proportions."""
    whole = sum(tokens.values())
    return {detail: count * total / whole for detail, count in tokens.items()} if whole else {}


def _output(tally: Tally, index: int, step: Step, calls: Sequence[CallTally]) -> Tokens:
    """The billed output, divided. Where its count is a placeholder, the text's own size stands in."""
    syntax = _CALL_SYNTAX * len(calls)
    arguments = sum(call.argument_tokens for call in calls) + syntax
    reply = tally.texts.replies.get(index, 0)
    total = step.usage.output
    if step.request.id in tally.written:
        total = max(total, tally.written[step.request.id] + syntax)

    if step.request.reasoning is not None:
        reasoning = min(step.request.reasoning, total)
    elif index in tally.texts.reasoned:
        reasoning = max(total - arguments - reply, 0)
    else:
        reasoning = 0
    shown: Tokens = {Detail.ARGUMENTS: arguments, Detail.REPLIES: reply} if arguments else {Detail.REPLIES: 1}
    return {Detail.REASONING: reasoning, **scaled_to(shown, total - reasoning)}
