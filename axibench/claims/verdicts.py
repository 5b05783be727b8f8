"""Whether a claim holds, on each tokenizer that may judge it."""

from collections.abc import Mapping
from enum import StrEnum
from typing import NamedTuple

from axibench import tokenizers
from axibench.claims.catalogue import Claim, Measure
from axibench.claims.runs import Runs

_FLOAT_ERROR = 1e-9  # so that a figure exactly at its tolerance holds


class Verdict(StrEnum):
    HOLDS = "holds"
    CONDITIONAL = "holds with conditions"
    FAILS = "does not hold"


class Judged(NamedTuple):
    topic: str
    claim: str
    unit: str
    published: float
    tolerance: float
    o200k: float | None  # the figure on this tokenizer, if it is installed
    claude: float | None
    claude_legacy: float | None
    verdict: Verdict
    condition: str


def judge(claim: Claim, runs: Mapping[str, Runs]) -> Judged:
    judges = {tokenizers.DEFAULT: runs[tokenizers.DEFAULT]} if claim.is_count else runs
    conditions = []
    agreeing = _agreeing(claim, claim.measure, judges)
    if not agreeing and claim.otherwise:
        agreeing = _agreeing(claim, claim.otherwise, judges)
        conditions.append(claim.condition)
    if len(agreeing) < len(judges):
        conditions.append(f"on {' and '.join(agreeing)} only")

    if not agreeing:
        verdict, conditions = Verdict.FAILS, []
    elif conditions:
        verdict = Verdict.CONDITIONAL
    else:
        verdict = Verdict.HOLDS
    figures = {name: round(claim.measure(run), 1) for name, run in runs.items()}
    return Judged(
        topic=claim.topic,
        claim=claim.claim,
        unit=claim.unit,
        published=claim.published,
        tolerance=claim.tolerance,
        o200k=figures.get("o200k"),
        claude=figures.get("claude"),
        claude_legacy=figures.get("claude-legacy"),
        verdict=verdict,
        condition=", ".join(conditions),
    )


def _agreeing(claim: Claim, measure: Measure, judges: Mapping[str, Runs]) -> list[str]:
    """The tokenizers on which this measure is within the claim's tolerance."""
    allowed = claim.tolerance + _FLOAT_ERROR
    return [name for name, run in judges.items() if abs(round(measure(run), 1) - claim.published) <= allowed]
