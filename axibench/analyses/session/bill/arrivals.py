"""What the log shows to have come between each request and the next."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses import cost
from axibench.analyses.session.bill.texts import BEFORE_ALL
from axibench.analyses.session.bill.tools import detail_of
from axibench.analyses.session.steps import Step
from axibench.analyses.session.tally import Tally
from axibench.model.findings.bill import Detail
from axibench.model.session import maker_of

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
    details = {name: detail_of(name, tally.texts.shell_commands) for name in {call.command for call in tally.calls}}
    calls: dict[int, int] = defaultdict(int)  # each by the request that made them
    arguments: dict[int, int] = defaultdict(int)
    results: dict[int, Tokens] = defaultdict(dict)
    for call, scale in zip(tally.calls, scales, strict=True):
        calls[call.request] += 1
        arguments[call.request] += call.argument_tokens
        if call.has_result and steps:
            detail = details[call.command] if steps[maker_of(call.request, len(steps))].is_in_period else Detail.EARLIER
            own = results[call.request]
            own[detail] = own.get(detail, 0.0) + call.tokens * scale
    found = []
    for index in range(BEFORE_ALL, len(steps)):
        output = {} if index == BEFORE_ALL else _output(tally, index, steps[index], calls[index], arguments[index])
        added: Tokens = dict(tally.texts.added.get(index, ()))
        found.append(Arrival(results[index], output, added, cost.FRAMING * calls[index]))
    return found


def scaled_to(tokens: Tokens, total: float) -> Tokens:
    """In the same proportions."""
    whole = sum(tokens.values())
    return {detail: count * total / whole for detail, count in tokens.items()} if whole else {}


def _output(tally: Tally, index: int, step: Step, calls: int, argument_tokens: int) -> Tokens:
    """The billed output, divided. Where its count is a placeholder, the text's own size stands in."""
    syntax = _CALL_SYNTAX * calls
    arguments = argument_tokens + syntax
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
