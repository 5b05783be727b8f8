"""Runs the whole study, and holds what it found."""

from collections.abc import Mapping
from typing import NamedTuple

from axibench import tokenizers
from axibench.claims import captured
from axibench.claims.conclusions import CONCLUSIONS, Conclusion, Source
from axibench.claims.evidence import Evidence, gather
from axibench.claims.replication import FIGURES
from axibench.claims.runs import Runs
from axibench.claims.verdicts import Judged, Score, Verdict, judge, replicate, score

_EXTRA_WORDS = (1, 3)  # the least change of wording, and one that doubles a title of the post's


class Tested(NamedTuple):
    conclusion: Conclusion
    scores: list[Score]
    judged: Judged


class Wording(NamedTuple):
    extra_words: int  # in each title and summary
    figures: int
    matches: int


class Measured(NamedTuple):
    evidence: Mapping[str, Evidence]  # by tokenizer
    tested: list[Tested]
    replicated: list[Judged]
    wordings: list[Wording]

    def of(self, *sources: Source) -> list[Tested]:
        return [each for each in self.tested if each.conclusion.source in sources]


def measure(names: list[str]) -> Measured:
    evidence = gather(captured.folder("captured"), captured.folder("surfaces"), names)
    tested = []
    for conclusion in CONCLUSIONS:
        scores = score(conclusion, evidence)
        tested.append(Tested(conclusion, scores, judge(conclusion, scores)))
    replicated = _replicated({name: Runs(name) for name in names})
    wordings = [_wording(0, replicated)]
    for words in _EXTRA_WORDS:
        wordings.append(_wording(words, _replicated({tokenizers.DEFAULT: Runs(tokenizers.DEFAULT, words)})))
    return Measured(evidence, tested, replicated, wordings)


def _replicated(runs: Mapping[str, Runs]) -> list[Judged]:
    return [replicate(figure, runs) for figure in FIGURES]


def _wording(extra_words: int, replicated: list[Judged]) -> Wording:
    return Wording(extra_words, len(replicated), sum(row.verdict is Verdict.HOLDS for row in replicated))
