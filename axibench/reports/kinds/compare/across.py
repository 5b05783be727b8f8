"""The tables, views and lines of a comparison across payloads, sizes, draws, tokenizers or cuts."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.model.columns import Change
from axibench.model.findings.compare import Comparison, Ranking
from axibench.model.findings.compare_across import (
    Crossover,
    CutSaving,
    HeaderShare,
    OrderChange,
    Pair,
    PairTokens,
    Sweep,
    Total,
)
from axibench.model.result import Result, View, table_of
from axibench.reports.kinds.compare.advice import amount

_EVERY_FORMAT = 80  # rows: room for every format on four tokenizers
_EVERY_PAIR = 60  # rows: room for each pair of the default formats
_SAMPLE = 10  # rows, of a table that grows with the payloads and is not the main one


class ChoiceRow(NamedTuple):
    payload: str
    tokenizer: str
    use: str | None  # the cheapest lossless format
    tokens: int | None
    change: Change | None
    cheaper_but_lossy: str | None


class OrderRow(NamedTuple):
    payload: str
    rows: int | None
    pair: str
    tokenizer: str
    other_tokenizer: str
    tokens: str


def extended(result: Result, found: Comparison) -> Result:
    """The result, with a table for each further thing that was found."""
    tables, views, lines = dict(result.tables), list(result.views), dict(result.findings)
    if found.payloads > 1:
        tables["choices"] = table_of(ChoiceRow, map(_choice, found.rankings))
        views += _payloads_views(found)
    if found.sweep is not None:
        if found.sweep.toon_headers is not None:
            tables["toon_header"] = table_of(HeaderShare, found.sweep.toon_headers)
        tables["crossovers"] = table_of(Crossover, found.sweep.crossovers)
    if found.totals is not None:
        tables["totals"] = table_of(Total, found.totals.rows)
    if found.pairs is not None:
        tables["pairs"] = table_of(Pair, found.pairs)
        if ties := [_tie(pair) for pair in found.pairs if pair.tie]:
            lines["ties"] = ties
    if found.order_changes is not None:
        tables["order_changes"] = table_of(OrderRow, map(_order_row, found.order_changes))
        views.append(_order_view(found))
        lines["order"] = _order_line(found.order_changes)
    if found.cuts is not None:
        tables["cuts"] = table_of(CutSaving, found.cuts)
        title = "Tokens before any new format: as given, whole as compact JSON, and the part that is kept"
        views.insert(0, View("cuts", CutSaving._fields, _SAMPLE, title=title))
    return result._replace(tables=tables, views=views, findings=lines)


def _payloads_views(found: Comparison) -> list[View]:
    tokenizer = ("tokenizer",) if found.tokenizers > 1 else ()
    columns = ("payload", *tokenizer, "use", "change", "cheaper_but_lossy")
    choices = View(
        "choices", columns, title=f"Cheapest format that loses nothing, and its change from {found.baseline}"
    )
    if found.sweep is not None:
        return [*_sweep_views(found.sweep, tokenizer, found.is_repeated), choices]
    if found.totals is not None:
        columns = ("format", *tokenizer, "payloads", "tokens", "change", "wins", "ties", "losses", "lossless")
        title = f"Totals over the payloads that each format can hold (a win is fewer tokens than {found.baseline})"
        return [View("totals", columns, _EVERY_FORMAT, title=title), choices._replace(limit=_SAMPLE)]
    return [choices]


def _sweep_views(sweep: Sweep, tokenizer: Sequence[str], is_repeated: bool) -> list[View]:
    def by_size(*columns: str, title: str) -> View:
        return View("formats", ("format", *tokenizer, *columns), _EVERY_FORMAT, across="rows", title=title)

    views = [by_size("fidelity", "tokens", title="Tokens at each number of rows")]
    if is_repeated:
        columns = ("rows", "format", *tokenizer, "change", "low", "high", "tie")
        views.append(View("formats", columns, _EVERY_FORMAT, title="Change from the baseline, with 95% intervals"))
    if sweep.toon_headers is not None:
        views.append(by_size("toon_change", title="Change in tokens if you switch from this format to TOON"))
        title = "Tokens in TOON's header, the line that names the fields"
        views.append(View("toon_header", ("rows", *tokenizer, "tokens", "share"), title=title))
    columns = (*tokenizer, "cheaper_below", "cheaper_from", "rows")
    return [
        *views,
        View("crossovers", columns, title="Number of rows at which one format becomes cheaper than another"),
    ]


def _label(payload: str, rows: int | None) -> str:
    return payload if rows is None else f"{payload} at {rows:,} rows"


def _choice(ranking: Ranking) -> ChoiceRow:
    label, best, lossy = _label(ranking.payload, ranking.rows), ranking.cheapest_lossless, ranking.cheapest_if_lossy
    alternative = None
    if lossy is not None:
        price = ", ".join(lossy.verdict.losses) or "unchecked"
        alternative = f"{lossy.format} {lossy.against_baseline.change or 0:+.0f}% ({price})"
    if best is None or best.tokens is None:
        return ChoiceRow(label, ranking.tokenizer, None, None, None, alternative)
    change = best.against_baseline.change
    return ChoiceRow(label, ranking.tokenizer, best.format, round(best.tokens), change, alternative)


def _tie(pair: Pair) -> str:
    return f"{_label(pair.payload, pair.rows)}: {pair.format} and {pair.against} on {pair.tokenizer}"


def _order_row(swap: OrderChange) -> OrderRow:
    return OrderRow(
        payload=swap.payload,
        rows=swap.rows,
        pair=f"{swap.format} : {swap.rival}",
        tokenizer=swap.wins_on.tokenizer,
        other_tokenizer=swap.loses_on.tokenizer,
        tokens=f"{_score(swap.wins_on)}, but {_score(swap.loses_on)}",
    )


def _score(counts: PairTokens) -> str:
    return f"{counts.tokenizer} {amount(counts.format_tokens)} : {amount(counts.rival_tokens)}"


def _order_view(found: Comparison) -> View:
    title = "Pairs of formats where the cheaper one depends on the tokenizer"
    if found.payloads == 1:
        return View("order_changes", ("pair", "tokens"), _EVERY_PAIR, title=title)
    where = ("payload", "rows") if found.is_generated else ("payload",)
    return View("order_changes", (*where, "pair", "tokens"), _SAMPLE, title=title)


def _order_line(swaps: Sequence[OrderChange]) -> str:
    if not swaps:
        return "the formats rank the same on every tokenizer"
    between = dict.fromkeys(f"{swap.wins_on.tokenizer} and {swap.loses_on.tokenizer}" for swap in swaps)
    return f"the order of formats differs between {'; '.join(between)}"
