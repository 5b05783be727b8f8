"""Marked replies -> each format's accuracy, its difference from the baseline, and the format to choose."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import fsum

from axibench.analyses import paired
from axibench.analyses.intervals import Interval
from axibench.model.columns import change, rounded, share
from axibench.model.findings.paired import Verdict
from axibench.model.findings.quiz import Accuracy, Attempt, Choice, Gap, Grade, QuizFindings

_DIGITS = 2
_USD_DIGITS = 9  # one short request to a cheap model costs a few millionths


def score(attempts: Sequence[Attempt], tokens: Mapping[str, int], baseline: str) -> QuizFindings:
    """`tokens` has the size of the payload in each format."""
    cheapest_first = dict(sorted(tokens.items(), key=lambda item: item[1]))
    overall = _Scores(attempts, None, cheapest_first, baseline)
    kinds = sorted({each.kind for each in attempts})
    by_kind = [
        _Scores([each for each in attempts if each.kind == kind], kind, cheapest_first, baseline) for kind in kinds
    ]
    return QuizFindings(
        attempts=list(attempts),
        accuracy=overall.accuracy(),
        accuracy_by_kind=[row for scores in by_kind for row in scores.accuracy()],
        differences=overall.gaps(),
        differences_by_kind=[row for scores in by_kind for row in scores.gaps()],
        choice=overall.choice(),
    )


class _Scores:
    """Of all the questions, or those of one kind."""

    def __init__(self, attempts: Sequence[Attempt], kind: str | None, tokens: Mapping[str, int], baseline: str) -> None:
        self._kind, self._tokens, self._baseline = kind, tokens, baseline
        self._attempts = {name: [each for each in attempts if each.format == name] for name in tokens}
        self._successes = {
            name: {each.number: float(each.grade is Grade.CORRECT) for each in own if each.grade is not Grade.ERROR}
            for name, own in self._attempts.items()
        }

    def accuracy(self) -> list[Accuracy]:
        return [self._accuracy(name) for name in self._tokens]

    def gaps(self) -> list[Gap]:
        rows = []
        for name, successes in self._successes.items():
            found = paired.success_difference(successes, self._successes[self._baseline])
            if found is not None and name != self._baseline:
                gap, low, high = round(found.difference, _DIGITS), rounded(found.low), rounded(found.high)
                rows.append(Gap(name, self._kind, "success", found.pairs, gap, low, high, found.verdict))
        return rows

    def choice(self) -> Choice | None:
        verdicts = {gap.condition: gap.verdict for gap in self.gaps()}
        if not verdicts or not any(any(each.values()) for each in self._successes.values()):
            return None
        reference = self._tokens[self._baseline]
        cheaper = [name for name, tokens in self._tokens.items() if tokens < reference]
        worse, untested = [], []
        for name in cheaper:
            if name not in verdicts:
                untested.append(name)
            elif verdicts[name] is Verdict.LOWER:
                worse.append(name)
            else:
                loss = paired.possible_loss(self._successes[name], self._successes[self._baseline])
                tokens = self._tokens[name]
                return Choice(name, tokens, change(tokens, reference), rounded(loss), worse, untested)
        return Choice(self._baseline, reference, 0.0, None, worse, untested)

    def _accuracy(self, name: str) -> Accuracy:
        grades = Counter(each.grade for each in self._attempts[name])
        replies = [each for each in self._attempts[name] if each.grade is not Grade.ERROR]
        correct = grades[Grade.CORRECT]
        bounds = paired.success_interval(correct, len(replies)) if replies else Interval()
        billed = _total([each.billed_tokens for each in replies])
        usd = _total([each.usd for each in replies])
        return Accuracy(
            format=name,
            kind=self._kind,
            asked=len(replies),
            correct=correct,
            wrong=grades[Grade.WRONG],
            unparsed=grades[Grade.UNPARSED] + grades[Grade.CUT_OFF],
            cut_off=grades[Grade.CUT_OFF],
            errors=grades[Grade.ERROR],
            accuracy=share(correct, len(replies)),
            low=rounded(bounds.low),
            high=rounded(bounds.high),
            tokens=self._tokens[name],
            billed_tokens=None if billed is None else int(billed),
            usd=rounded(usd, _USD_DIGITS),
            tokens_per_correct=rounded(_per(billed, correct), 1),
            usd_per_correct=rounded(_per(usd, correct), _USD_DIGITS),
        )


def _total(amounts: Sequence[float | None]) -> float | None:
    """Unknown if any part is: a partial sum would make a format look cheap."""
    known = [each for each in amounts if each is not None]
    return fsum(known) if known and len(known) == len(amounts) else None


def _per(amount: float | None, correct: int) -> float | None:
    return amount / correct if amount is not None and correct else None
