"""The measurements behind the claims, for one tokenizer, each through the function that a user would call."""

from functools import cache, cached_property
from typing import Any

from axibench.api.compare import compare
from axibench.api.disclosure import disclosure
from axibench.api.profile import profile
from axibench.api.report import Report
from axibench.api.session import session

ROUND_TRIP = 600
SEEDS = {3: 20, 15: 20, 100: 5, 1000: 1}  # at a few rows, one seed is luck
FORMATS = "toon,json,json-pretty,yaml,yaml-folded,toml,csv,markdown,markdown-list,markdown-kv,plain"


def cell(report: Report, table: str, column: str, **where: Any) -> float:
    row = next(row for row in report.tables[table] if all(row[key] == value for key, value in where.items()))
    return float(row[column] or 0)


class Runs:
    def __init__(self, tokenizer: str) -> None:
        self.tokenizer = tokenizer
        self.compared = cache(self._compare)

    def _compare(self, dataset: str, rows: int | None = None) -> Report:
        return compare(
            dataset=dataset, rows=rows, repeats=SEEDS[rows or 15], formats=FORMATS, tokenizers=self.tokenizer
        )

    def tokens(self, form: str, dataset: str, rows: int | None = None) -> float:
        return cell(self.compared(dataset, rows), "formats", "tokens", format=form)

    def toon_against(self, form: str, dataset: str, rows: int | None = None) -> float:
        return cell(self.compared(dataset, rows), "formats", "toon_change", format=form)

    @cached_property
    def sweep(self) -> Report:
        return compare(dataset="list", rows=[3, 15, 100], formats="toon", tokenizers=self.tokenizer)

    @cached_property
    def order(self) -> Report:
        return compare(dataset="detail", formats=FORMATS, tokenizers=["o200k", self.tokenizer])

    @cached_property
    def detail(self) -> Report:
        return profile(dataset="detail", format="toon", tokenizers=self.tokenizer)

    @cached_property
    def wide(self) -> Report:
        return profile(dataset="wide-list", rows=19, tokenizers=self.tokenizer)

    @cached_property
    def trace(self) -> Report:
        return session(round_trip=ROUND_TRIP, tokenizers=self.tokenizer)

    def policy(self, name: str) -> float:
        return cell(self.trace, "savings", "tokens", policy=name)

    @cached_property
    def tmux(self) -> Report:
        return disclosure(round_trip=ROUND_TRIP, tokenizers=self.tokenizer)

    def strategy(self, name: str, touched: int) -> float:
        return cell(self.tmux, "strategies", "tokens", strategy=name, touched=touched)
