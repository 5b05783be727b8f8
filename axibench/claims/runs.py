"""Measurements of data that was made to look like the post's, on one tokenizer and in one wording."""

import json
from collections import Counter
from functools import cache, cached_property
from typing import Any

from axibench.analyses.cost import ASSUMED_ROUND_TRIP
from axibench.api.compare import compare
from axibench.api.count import count
from axibench.api.disclosure import disclosure
from axibench.api.encode import encode
from axibench.api.generate import generate
from axibench.api.report import Report
from axibench.claims.evidence import RANKED

SEEDS = 20  # at a few rows, one seed is luck
_FEW_ROWS = 15  # past this, one seed holds enough rows to even out
_FORMATS = {
    "list": RANKED,
    "detail": ("toon", "json", "json-pretty", "yaml-folded", "toml", "markdown-kv"),
    "error": ("toon", "plain"),
}
_FILLER = ("for", "the", "next", "release", "of", "this")  # common words, of one token each
_WORDED = ("title", "summary")  # the fields of a task and of a command that take them


def cell(report: Report, table: str, column: str, **where: Any) -> float:
    row = next(row for row in report.tables[table] if all(row[key] == value for key, value in where.items()))
    return float(row[column] or 0)


def lengthened(value: Any, words: int) -> Any:
    """The value with this many more words in each title and summary."""
    if isinstance(value, list):
        return [lengthened(item, words) for item in value]
    if not isinstance(value, dict):
        return value
    return {
        key: " ".join([item, *_FILLER[:words]]) if key in _WORDED else lengthened(item, words)
        for key, item in value.items()
    }


class Runs:
    def __init__(self, tokenizer: str, extra_words: int = 0) -> None:
        self._tokenizer = tokenizer
        self._extra_words = extra_words
        self._means = cache(self._measure_means)

    def _draws(self, dataset: str, rows: int | None) -> list[Any]:
        seeds = SEEDS if rows is None or rows <= _FEW_ROWS else 1
        return [lengthened(generate(dataset, rows=rows, seed=seed), self._extra_words) for seed in range(seeds)]

    def _totals(self, values: list[Any], formats: tuple[str, ...]) -> Counter[str]:
        totals: Counter[str] = Counter()
        for row in compare(*values, formats=formats, tokenizers=self._tokenizer).tables["formats"]:
            totals[row["format"]] += row["tokens"]
        return totals

    def _measure_means(self, dataset: str, rows: int | None) -> dict[str, float]:
        values = self._draws(dataset, rows)
        return {form: total / len(values) for form, total in self._totals(values, _FORMATS[dataset]).items()}

    def tokens(self, form: str, dataset: str, rows: int | None = None) -> float:
        return self._means(dataset, rows)[form]

    def toon_against(self, form: str, dataset: str, rows: int | None = None) -> float:
        return 100 * (self.tokens("toon", dataset, rows) / self.tokens(form, dataset, rows) - 1)

    def header(self, rows: int) -> float:
        first_line = encode(generate("list", rows=rows), "toon").splitlines(keepends=True)[0]
        return cell(count(text=first_line, tokenizers=self._tokenizer), "counts", "tokens")

    def header_share(self, rows: int) -> float:
        return 100 * self.header(rows) / self.tokens("toon", "list", rows)

    @cached_property
    def _session(self) -> Counter[str]:
        printed = [json.loads(call["output"]) for call in generate("trace")]
        return self._totals(lengthened(printed, self._extra_words), ("toon", "json", "json-pretty"))

    def session(self, form: str) -> float:
        return self._session[form]

    @cached_property
    def tmux(self) -> Report:
        surface = lengthened(generate("tmux"), self._extra_words)
        return disclosure(surface, round_trip=ASSUMED_ROUND_TRIP, tokenizers=self._tokenizer)

    def strategy(self, name: str, touched: int) -> float:
        return cell(self.tmux, "strategies", "tokens", strategy=name, touched=touched)
