"""The `formats` table: a row for each payload, size, tokenizer and format, cheapest first."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from axibench.analyses.intervals import interval, mean
from axibench.analyses.matrix import Cell
from axibench.formats import AS_GIVEN
from axibench.model.columns import change
from axibench.model.payload import Payload
from axibench.model.result import Table, table


class Case(NamedTuple):
    """One payload, or one dataset at one size with a draw for each seed."""

    payload: Payload
    draws: list[dict[str, Cell]]

    @property
    def label(self) -> str:
        return self.payload.name if self.payload.rows is None else f"{self.payload.name} at {self.payload.rows:,} rows"

    def counts(self, form: str, tokenizer: str) -> list[int]:
        """Empty unless the format holds every draw."""
        found = [draw[form].tokens[tokenizer] for draw in self.draws if form in draw and draw[form].tokens]
        return found if len(found) == len(self.draws) else []

    def tokens(self, form: str, tokenizer: str) -> float | None:
        counts = self.counts(form, tokenizer)
        return None if not counts else round(mean(counts), 2) if counts[1:] else counts[0]

    def difference(self, form: str, other: str, tokenizer: str) -> tuple[float | None, float | None, float | None]:
        """In percent of the other, with its 95% interval over the seeds."""
        pairs = zip(self.counts(form, tokenizer), self.counts(other, tokenizer), strict=False)
        changes = [100 * (new - old) / old for new, old in pairs if old]
        return (round(mean(changes), 2), *interval(changes)) if changes else (None, None, None)

    def ties(self, form: str, other: str, tokenizer: str) -> bool:
        middle, low, high = self.difference(form, other, tokenizer)
        return middle == 0 if low is None or high is None else low <= 0 <= high

    def ranking(self, formats: Sequence[str], tokenizer: str) -> list[tuple[str, float | None, Cell]]:
        """Cheapest first. A draw that loses something speaks for them all."""
        worst_first = ("unsupported", "lossy", "unchecked", "lossless")
        rows = [
            (
                form,
                self.tokens(form, tokenizer),
                min((draw[form] for draw in self.draws), key=lambda cell: worst_first.index(cell.verdict.fidelity)),
            )
            for form in formats
            if form in self.draws[0]
        ]
        return sorted(rows, key=lambda row: (row[1] is None, row[1] or 0, row[0] != AS_GIVEN))


def formats_table(cases: Sequence[Case], formats: Sequence[str], tokenizers: Sequence[str], baseline: str) -> Table:
    repeated, generated = len(cases[0].draws) > 1, cases[0].payload.seed is not None

    def rows() -> Iterator[list[Any]]:
        for case in cases:
            for tokenizer in tokenizers:
                for form, tokens, cell in case.ranking(formats, tokenizer):
                    middle, low, high = case.difference(form, baseline, tokenizer)
                    row = [case.payload.name, case.payload.rows, form, tokenizer, tokens, middle, cell.verdict.fidelity.value]
                    v = cell.verdict
                    row += [", ".join(v.losses) or v.cause, v.names_fields, v.states_count]
                    said = [word for word, has in (("keys", v.names_fields), ("count", v.states_count)) if has]
                    row.append(None if v.names_fields is None else "+".join(said) or "neither")
                    row += [case.difference("toon", form, tokenizer)[0]] if generated else []
                    row += [low, high, form != baseline and case.ties(form, baseline, tokenizer)] if repeated else []
                    yield row

    return table(
        f"payload rows:int format tokenizer tokens:{'float' if repeated else 'int'} change:change "
        "fidelity loses names_fields:bool states_count:bool states"
        + " toon_change:change" * generated
        + " low:change high:change tie:bool" * repeated,
        rows(),
    )


def order_changes(cases: Sequence[Case], formats: Sequence[str], tokenizers: Sequence[str]) -> Table:
    """Each pair of formats that one tokenizer ranks one way round, and another the other way."""

    def rows() -> Iterator[tuple[Any, ...]]:
        for case in cases:
            for first, second in combinations(tokenizers, 2):
                ranked = [form for form, tokens, _ in case.ranking(formats, first) if tokens is not None]
                for cheaper, dearer in combinations(ranked, 2):
                    counts = [case.tokens(form, name) or 0 for name in (first, second) for form in (cheaper, dearer)]
                    if counts[2] > counts[3] and not any(case.ties(cheaper, dearer, name) for name in (first, second)):
                        said = "{0} {2:,.10g} : {3:,.10g}, but {1} {4:,.10g} : {5:,.10g}".format(first, second, *counts)
                        yield case.payload.name, case.payload.rows, f"{cheaper} : {dearer}", first, second, said

    return table("payload rows:int pair tokenizer other_tokenizer tokens", rows())


def totals(cases: Sequence[Case], formats: Sequence[str], tokenizers: Sequence[str], baseline: str) -> Table:
    """Each format against the baseline, over the payloads that both can hold."""
    rows = []
    for tokenizer in tokenizers:
        for form in formats:
            held = [case for case in cases if case.counts(form, tokenizer) and case.counts(baseline, tokenizer)]
            pairs = [(case.counts(form, tokenizer)[0], case.counts(baseline, tokenizer)[0]) for case in held]
            ours, theirs = sum(new for new, _ in pairs), sum(old for _, old in pairs)
            outcomes = [(new > old) - (new < old) for new, old in pairs]
            lossless = sum(case.draws[0][form].verdict.fidelity == "lossless" for case in held)
            scores = [outcomes.count(outcome) for outcome in (-1, 0, 1)]
            rows.append((form, tokenizer, len(held), ours if held else None, change(ours, theirs), *scores, lossless))
    rows.sort(key=lambda row: (tokenizers.index(row[1]), row[4] is None, row[4] or 0))
    return table(
        "format tokenizer payloads:int tokens:int change:change wins:int ties:int losses:int lossless:int", rows
    )
