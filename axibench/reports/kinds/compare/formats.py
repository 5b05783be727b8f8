"""The `formats` table: a row for each payload, size, tokenizer and format, cheapest first."""

from typing import NamedTuple

from axibench.model.columns import Change, ColumnType
from axibench.model.fidelity import Fidelity, Verdict
from axibench.model.findings.compare import Comparison, FormatCost, Ranking
from axibench.model.result import Table, View, table_of


class FormatRow(NamedTuple):
    payload: str
    rows: int | None
    format: str
    tokenizer: str
    tokens: float | None
    change: Change | None
    fidelity: Fidelity
    loses: str  # or why the format is unsupported
    names_fields: bool | None
    states_count: bool | None
    states: str | None  # the last two in a word
    toon_change: Change | None
    low: Change | None
    high: Change | None
    tie: bool  # with the baseline


def table(found: Comparison) -> Table:
    rows = [_row(ranking, cost, found.baseline) for ranking in found.rankings for cost in ranking.costs]
    unused = []
    if not found.is_generated:
        unused.append("toon_change")
    if not found.is_repeated:
        unused += ["low", "high", "tie"]
    made = table_of(FormatRow, rows, without=unused)
    if not found.is_repeated:
        made.columns["tokens"] = ColumnType.INT  # only a mean has a fraction
    return made


def view(found: Comparison) -> View:
    """Of a single payload."""
    title = "Tokens in each format"
    if found.tokenizers > 1:
        return View("formats", ("format", "fidelity", "loses", "tokens"), across="tokenizer", title=title)
    details = ("low", "high", "tie", "fidelity") if found.is_repeated else ("fidelity", "states", "loses")
    title += f", and the change from {found.baseline}"
    return View("formats", ("format", "tokens", "change", *details), bar="tokens", title=title)


def _row(ranking: Ranking, cost: FormatCost, baseline: str) -> FormatRow:
    verdict, difference = cost.verdict, cost.against_baseline
    return FormatRow(
        payload=ranking.payload,
        rows=ranking.rows,
        format=cost.format,
        tokenizer=ranking.tokenizer,
        tokens=cost.tokens,
        change=difference.change,
        fidelity=verdict.fidelity,
        loses=verdict.cause or ", ".join(verdict.losses),
        names_fields=verdict.names_fields,
        states_count=verdict.states_count,
        states=_states(verdict),
        toon_change=cost.toon_change,
        low=difference.low,
        high=difference.high,
        tie=cost.format != baseline and difference.is_tie,
    )


def _states(verdict: Verdict) -> str | None:
    """What lets a reader tell that a field or a row was cut."""
    if verdict.names_fields is None:
        return None
    if verdict.names_fields:
        return "keys+count" if verdict.states_count else "keys"
    return "count" if verdict.states_count else "neither"
