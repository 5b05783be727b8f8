"""What a quiz would send, and what that would cost."""

from collections.abc import Mapping, Sequence
from math import fsum
from typing import NamedTuple

from axibench.analyses.cost import Prices
from axibench.analyses.paired import detectable_difference
from axibench.model.findings.quiz import FormatPlan, Plan
from axibench.model.session import Usage

USUAL_ANSWER = 20  # tokens: a value, with room for a short sentence around it


class Unsent(NamedTuple):
    format: str
    input_tokens: int
    prices: Prices | None  # at this size of prompt

    def usd(self, output_tokens: int) -> float | None:
        """With nothing read from a cache, which no server promises."""
        return self.prices.of(Usage(input=self.input_tokens, output=output_tokens)) if self.prices else None


def plan(
    unsent: Sequence[Unsent], saved: int, tokens: Mapping[str, int], questions: int, reply_limit: int, is_priced: bool
) -> Plan:
    """`tokens` has the size of the payload in each format."""
    answer = min(USUAL_ANSWER, reply_limit)

    def usd(requests: Sequence[Unsent], output_tokens: int) -> float | None:
        return round(fsum(each.usd(output_tokens) or 0 for each in requests), 9) if is_priced else None

    rows = []
    for name in sorted(tokens, key=tokens.__getitem__):
        own = [each for each in unsent if each.format == name]
        sent = sum(each.input_tokens for each in own)
        rows.append(FormatPlan(name, tokens[name], len(own), sent, answer * len(own), usd(own, answer)))
    return Plan(rows, saved, usd(unsent, answer), usd(unsent, reply_limit), detectable_difference(questions))
