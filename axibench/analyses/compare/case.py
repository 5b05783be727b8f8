"""The counts of one payload, and the questions that every part of a comparison asks of them."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses.intervals import interval, mean
from axibench.analyses.matrix import Cell
from axibench.formats import AS_GIVEN
from axibench.model.fidelity import Fidelity, Verdict
from axibench.model.findings.compare import Difference
from axibench.model.payload import Payload

_BEST_TO_WORST = list(Fidelity)


class Case(NamedTuple):
    """One payload, or one dataset at one size with a draw for each seed."""

    payload: Payload
    draws: list[dict[str, Cell]]

    def has(self, form: str) -> bool:
        """Whether the format was tried. A payload that was never printed has no text as given."""
        return form in self.draws[0]

    def counts(self, form: str, tokenizer: str) -> list[int]:
        """Empty unless the format holds every draw."""
        found = [draw[form].tokens[tokenizer] for draw in self.draws if form in draw and draw[form].tokens]
        return found if len(found) == len(self.draws) else []

    def tokens(self, form: str, tokenizer: str) -> float | None:
        counts = self.counts(form, tokenizer)
        if not counts:
            return None
        return counts[0] if len(counts) == 1 else round(mean(counts), 2)

    def verdict(self, form: str) -> Verdict:
        """A draw that loses something speaks for them all."""
        verdicts = (draw[form].verdict for draw in self.draws)
        return max(verdicts, key=lambda verdict: _BEST_TO_WORST.index(verdict.fidelity))

    def difference(self, form: str, other: str, tokenizer: str) -> Difference:
        paired = zip(self.counts(form, tokenizer), self.counts(other, tokenizer), strict=False)
        changes = [100 * (new - old) / old for new, old in paired if old]
        if not changes:
            return Difference()
        low, high = interval(changes)
        return Difference(round(mean(changes), 2), low, high)

    def ties(self, form: str, other: str, tokenizer: str) -> bool:
        return self.difference(form, other, tokenizer).is_tie

    def cheapest_first(self, formats: Sequence[str], tokenizer: str) -> dict[str, float]:
        """The tokens of each format that holds the payload. The input as given leads its equals."""
        held = {form: tokens for form in formats if (tokens := self.tokens(form, tokenizer)) is not None}
        return {form: held[form] for form in sorted(held, key=lambda form: (held[form], form != AS_GIVEN))}
