"""What `check` and `check --init` share: runs of scenarios -> budgets."""

import os
import re
from collections.abc import Collection, Sequence

from axibench.analyses.check.budget import Budget
from axibench.analyses.check.outputs import Output
from axibench.analyses.check.runs import problem
from axibench.analyses.masks import masked
from axibench.model.config import TEXT, Scenario
from axibench.model.errors import AxibenchError
from axibench.model.findings.check import Fact
from axibench.model.payload import Payload, without_final_newline
from axibench.model.run import Run
from axibench.model.shape import is_rows
from axibench.readers import payloads
from axibench.tokenizers.base import Tokenizer

_OPENS_JSON = r"(?m)^(?:\{|\[(?:\{|\r?$))"  # unlike `[notice]`
_CLOSES_JSON = r"(?m)[}\]](?=\r?$)"


def budgets_of(
    declared: Sequence[Scenario], runs: Sequence[Run | None], tokenizer: Tokenizer, secrets: Collection[str]
) -> list[Budget]:
    """A run is None for a mutation that may not run.

    An agent is shown both streams, so what goes to standard error beside the payload counts too.
    """
    ran = {each: run for each, run in zip(declared, runs, strict=True) if run}
    printed = {each: _steady(run.printed, each) for each, run in ran.items()}
    noise = {each: _steady(run.stderr, each) if run.stdout.strip() else "" for each, run in ran.items()}
    tokens = tokenizer.by_text([*printed.values(), *noise.values()])

    def budget_of(scenario: Scenario) -> Budget:
        budget = Budget(scenario.name, scenario.max_tokens, scenario.tolerance)
        if scenario not in ran:
            return budget._replace(problems=(Fact.MUTATION_NOT_ALLOWED,))
        payload = payload_of(printed[scenario], scenario.file, scenario.read_as)
        if found := problem(scenario, ran[scenario], payload.value):
            return budget._replace(problems=(found,))
        inner = None
        if payload.syntax == TEXT and scenario.read_as is None:
            inner = _json_among_text(printed[scenario])
        output = Output(
            inner or payload, tokens[printed[scenario]], tokens[noise[scenario]], tokenizer, secrets, bool(inner)
        )
        return budget._replace(measured=output)

    return [budget_of(each) for each in declared]


def payload_of(text: str, file: str = "", read_as: str | None = None) -> Payload:
    try:
        return payloads.from_text(file, text, os.path.splitext(file)[1], read_as=read_as)._replace(text=text)
    except AxibenchError:  # whatever it is, it still has a size
        return Payload(file, None, text, TEXT)


def _json_among_text(text: str) -> Payload | None:
    """Its fields are guarded though a few other lines stand around it, such as the notice of a new version."""
    opening, ends = re.search(_OPENS_JSON, text), [found.end() for found in re.finditer(_CLOSES_JSON, text)]
    if opening is None or not ends or ends[-1] - opening.start() < len(text) / 2:
        return None
    payload = payload_of(text[opening.start() : ends[-1]], read_as="json")
    return payload if type(payload.value) is dict or is_rows(payload.value) else None


def _steady(text: str, scenario: Scenario) -> str:
    return without_final_newline(masked(text, scenario.mask))
