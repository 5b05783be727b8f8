"""What `check` and `check --init` share: runs of scenarios -> budgets."""

import json
import os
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


def budgets_of(
    declared: Sequence[Scenario], runs: Sequence[Run | None], tokenizer: Tokenizer, secrets: Collection[str]
) -> list[Budget]:
    """A run is None for a mutation that may not run.

    An agent is shown both streams, so what goes to standard error beside the payload counts too.
    """
    ran = {each: run for each, run in zip(declared, runs, strict=True) if run}
    printed = {each: _steady(run.printed, each) for each, run in ran.items()}
    noise = {each: _steady(run.stderr, each) if run.stdout.strip() else "" for each, run in ran.items()}
    texts = list({*printed.values(), *noise.values()})
    tokens = dict(zip(texts, tokenizer.count_all(texts), strict=True))

    def budget_of(scenario: Scenario) -> Budget:
        budget = Budget(scenario.name, scenario.max_tokens, scenario.tolerance)
        if scenario not in ran:
            return budget._replace(problems=(Fact.MUTATION_NOT_ALLOWED,))
        payload = payload_of(printed[scenario], scenario.file, scenario.read_as)
        opening = _opening_json(payload) if payload.syntax == TEXT and scenario.read_as is None else None
        if found := problem(scenario, ran[scenario], payload.value):
            return budget._replace(problems=(found,))
        output = Output(
            opening or payload, tokens[printed[scenario]], tokens[noise[scenario]], tokenizer, secrets, bool(opening)
        )
        return budget._replace(measured=output)

    return [budget_of(each) for each in declared]


def payload_of(text: str, file: str = "", read_as: str | None = None) -> Payload:
    try:
        return payloads.from_text(file, text, os.path.splitext(file)[1], read_as=read_as)._replace(text=text)
    except AxibenchError:  # whatever it is, it still has a size
        return Payload(file, None, text, TEXT)


def _opening_json(payload: Payload) -> Payload | None:
    """Its fields are guarded though other text follows it, such as the notice of a new version."""
    text = (payload.text or "").lstrip()
    try:
        value, end = json.JSONDecoder().raw_decode(text)
    except (ValueError, RecursionError):
        return None
    has_fields = type(value) is dict or is_rows(value)
    is_alone = text[end:].startswith(("\n", "\r")) and "\n{" not in text[end:]  # and no first line of a log
    return payload_of(text[:end], read_as="json") if has_fields and is_alone else None


def _steady(text: str, scenario: Scenario) -> str:
    return without_final_newline(masked(text, scenario.mask))
