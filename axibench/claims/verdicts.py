"""How cases become a verdict on a statement, and how a figure of the post is held against ours."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from enum import StrEnum
from typing import NamedTuple

from axibench import tokenizers
from axibench.claims.conclusions import Conclusion, Outcome
from axibench.claims.evidence import Evidence
from axibench.claims.replication import Figure
from axibench.claims.runs import Runs

_FLOAT_ERROR = 1e-9  # so that a figure exactly at its tolerance holds


class Verdict(StrEnum):
    HOLDS = "holds"
    CONDITIONAL = "holds with conditions"
    FAILS = "does not hold"
    UNTESTED = "not tested"  # there was no case to try it on


class Judged(NamedTuple):
    topic: str
    claim: str
    unit: str
    published: float | None  # for a figure that is replicated
    tolerance: float | None
    o200k: float | None  # our figure on this tokenizer, if it is installed
    claude: float | None
    claude_legacy: float | None
    verdict: Verdict
    condition: str


class Score(NamedTuple):
    """How a statement did on one shape and one tokenizer."""

    claim: str
    shape: str
    tokenizer: str
    wins: int
    ties: int
    losses: int
    supports: bool

    @property
    def cases(self) -> int:
        return self.wins + self.ties + self.losses


def score(conclusion: Conclusion, evidence: Mapping[str, Evidence]) -> list[Score]:
    scores = []
    for tokenizer, measured in evidence.items():
        if conclusion.is_about_claude and tokenizer == tokenizers.DEFAULT:
            continue
        by_shape: dict[str, Counter[Outcome]] = defaultdict(Counter)
        for case in conclusion.cases(measured, evidence[tokenizers.DEFAULT]):
            by_shape[case.shape][case.outcome] += 1
        for shape, tally in by_shape.items():
            wins, ties, losses = tally[Outcome.WIN], tally[Outcome.TIE], tally[Outcome.LOSS]
            supports = wins > ties + losses if conclusion.allows_losses else losses == 0
            scores.append(Score(conclusion.statement, shape, tokenizer, wins, ties, losses, supports))
    return scores


def judge(conclusion: Conclusion, scores: Sequence[Score]) -> Judged:
    supporting = [each for each in scores if each.supports]
    condition = ""
    if not scores:
        verdict = Verdict.UNTESTED
    elif not supporting:
        verdict = Verdict.FAILS
    elif len(supporting) == len(scores):
        verdict = Verdict.HOLDS
    else:
        verdict, condition = Verdict.CONDITIONAL, _where_it_holds(scores)

    def share_won(tokenizer: str) -> float | None:
        own = [each for each in scores if each.tokenizer == tokenizer]
        return round(100 * sum(each.wins for each in own) / sum(each.cases for each in own), 1) if own else None

    return Judged(
        topic=conclusion.source,
        claim=conclusion.statement,
        unit="% of cases won",
        published=None,
        tolerance=None,
        o200k=share_won("o200k"),
        claude=share_won("claude"),
        claude_legacy=share_won("claude-legacy"),
        verdict=verdict,
        condition=condition,
    )


def _where_it_holds(scores: Sequence[Score]) -> str:
    """Shapes that have the support of the same tokenizers are named together."""
    shapes = list(dict.fromkeys(each.shape for each in scores))
    shapes_by_support: dict[str, list[str]] = defaultdict(list)
    for shape in shapes:
        own = [each for each in scores if each.shape == shape]
        agreeing = [each.tokenizer for each in own if each.supports]
        if len(agreeing) == len(own):
            shapes_by_support[""].append(shape)
        elif agreeing:
            shapes_by_support[f"on {' and '.join(agreeing)}"].append(shape)
    places = []
    for support, alike in shapes_by_support.items():
        which = "" if alike == shapes else f"for {', '.join(alike)}"
        places.append(f"{which} {support}".strip())
    return f"only {'; '.join(places)}"


def replicate(figure: Figure, runs: Mapping[str, Runs]) -> Judged:
    """The post counted with o200k, so no other tokenizer can confirm or refute one of its figures."""
    ours = {name: round(figure.measure(run), 1) for name, run in runs.items()}
    is_near = abs(ours[tokenizers.DEFAULT] - figure.published) <= figure.tolerance + _FLOAT_ERROR
    return Judged(
        topic=figure.topic,
        claim=figure.name,
        unit=figure.unit,
        published=figure.published,
        tolerance=figure.tolerance,
        o200k=ours.get("o200k"),
        claude=ours.get("claude"),
        claude_legacy=ours.get("claude-legacy"),
        verdict=Verdict.HOLDS if is_near else Verdict.FAILS,
        condition="",
    )
