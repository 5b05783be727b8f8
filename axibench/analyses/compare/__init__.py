"""What does this payload cost in each format, and what does each format lose?"""

from collections.abc import Callable, Sequence
from typing import Any

from axibench import formats as registry
from axibench.analyses.compare import advice
from axibench.analyses.compare.rows import Case, formats_table, order_changes, totals
from axibench.analyses.matrix import Spread, measure
from axibench.formats import AS_GIVEN
from axibench.formats.base import Format
from axibench.model.columns import change
from axibench.model.payload import Payload
from axibench.model.result import Result, Table, View, table
from axibench.tokenizers.base import Tokenizer, labels, provenance


def compare(
    groups: Sequence[Sequence[Payload]],
    formats: Sequence[Format],
    shown: Sequence[str],
    tokenizers: Sequence[Tokenizer],
    baseline: str,
    about: dict[str, Any],
    spread: Spread = map,
    draw: Callable[[int], list[Payload]] | None = None,
) -> Result:
    """Each group is one payload, or one dataset drawn with several seeds. `draw` makes that dataset at any size."""
    cells = iter(measure([payload for group in groups for payload in group], formats, tokenizers, spread))
    cases = [Case(group[0], [next(cells) for _ in group]) for group in groups]
    shown = [name for name in shown if any(name in case.draws[0] for case in cases)]
    names = [tokenizer.name for tokenizer in tokenizers]
    tables = {"formats": formats_table(cases, shown, names, baseline)}
    by_tokenizer = ("tokenizer",) * (len(names) > 1)
    findings: dict[str, Any] = {}
    if len(cases) == 1:
        views = _payload_views(names, repeated=len(groups[0]) > 1)
        if not cases[0].counts(baseline, names[0]):
            findings["no_differences"] = f"the baseline {baseline} cannot hold this payload"
        for name in names:
            lines = advice.closing_lines(cases[0], shown, name, baseline)
            findings |= {f"{key}_on_{name}" if by_tokenizer else key: line for key, line in lines.items()}
    else:
        tables["choices"] = advice.choices(cases, shown, names, baseline)
        columns = ("payload", *by_tokenizer, "use", "change", "cheaper_but_lossy")
        views = [View("choices", columns, title=f"Cheapest lossless format, against {baseline}")]
        if draw:
            views = _sweep(tables, cases, [form for form in formats if form.name in shown], tokenizers, draw) + views
        elif cases[0].payload.seed is None:
            tables["totals"] = totals(cases, shown, names, baseline)
            columns = ("format", *by_tokenizer, "payloads", "tokens", "change", "wins", "ties", "losses", "lossless")
            title = f"Totals against {baseline}, over the payloads that a format can hold"
            views = [View("totals", columns, 80, title=title), views[0]._replace(limit=10)]
    if len(groups[0]) > 1:
        from axibench.analyses.compare.sweep import pairs

        tables["pairs"] = pairs(cases, shown, names)
        tied = [row for row in tables["pairs"].rows if row["tie"]]
        findings["ties"] = [f"{_where(row)}{row['format']} and {row['against']} on {row['tokenizer']}" for row in tied]
    if by_tokenizer:
        tables["order_changes"] = changes = order_changes(cases, shown, names)
        where = ("payload", "rows")[: 2 if cases[0].payload.seed is not None else 1] if cases[1:] else ()
        views.append(View("order_changes", (*where, "pair", "tokens"), 10 if where else 60, title="Order differs"))
        findings["order"] = _order_line(changes)
    encoders = {form.name: form.reference for form in formats}
    return Result(
        "compare",
        {"tokenizers": provenance(tokenizers), "encoders": encoders},
        tables,
        {**about, "tokenizer": labels(tokenizers), "baseline": baseline},
        views,
        {key: line for key, line in findings.items() if line},
    )


def with_cuts(
    result: Result, before: Sequence[Payload], after: Sequence[Payload], tokenizers: Sequence[Tokenizer]
) -> Result:
    """Adds what the cuts saved, in one format throughout, so that no format takes the credit."""
    form = registry.resolve(registry.BASELINE)._replace(losses=None)
    measured = zip(before, measure(before, [form], tokenizers), measure(after, [form], tokenizers), strict=True)
    rows = []
    for payload, old, new in measured:
        for name in (tokenizer.name for tokenizer in tokenizers):
            given = old[AS_GIVEN].tokens[name] if AS_GIVEN in old else None
            whole, kept = old[form.name].tokens.get(name), new[form.name].tokens.get(name)
            rows.append((payload.name, name, given, whole, kept, change(kept, whole)))
    cuts = table("payload tokenizer as_given:int whole:int kept:int change:change", rows)
    view = View("cuts", tuple(cuts.columns), 10, title="What the cuts save by themselves, as compact JSON")
    return result._replace(tables={**result.tables, "cuts": cuts}, views=[view, *result.views])


def _payload_views(tokenizers: Sequence[str], repeated: bool) -> list[View]:
    if tokenizers[1:]:
        return [View("formats", ("format", "fidelity", "loses", "tokens"), across="tokenizer")]
    spread = ("low", "high", "tie") * repeated
    return [
        View(
            "formats",
            ("format", "tokens", "change", *spread, "fidelity", *(() if repeated else ("states", "loses"))),
            bar="tokens",
        )
    ]


def _sweep(
    tables: dict[str, Table],
    cases: Sequence[Case],
    formats: Sequence[Format],
    tokenizers: Sequence[Tokenizer],
    draw: Callable[[int], list[Payload]],
) -> list[View]:
    from axibench.analyses.compare.sweep import crossovers, header_shares

    key = ("tokenizer",) * (len(tokenizers) > 1)
    views = [View("formats", ("format", *key, "fidelity", "tokens"), 80, across="rows", title="Tokens, by rows")]
    if "low" in tables["formats"].columns:
        title = "Against the baseline, with 95% intervals"
        views.append(View("formats", ("rows", "format", *key, "change", "low", "high", "tie"), 80, title=title))
    if any(form.name == "toon" for form in formats):
        tables["toon_header"] = header_shares(cases, tokenizers)
        views += [
            View("formats", ("format", *key, "toon_change"), 80, across="rows", title="TOON against each format"),
            View("toon_header", ("rows", *key, "tokens", "share"), title="TOON's header"),
        ]
    tables["crossovers"] = crossovers(cases, formats, tokenizers, draw)
    return [*views, View("crossovers", (*key, "cheaper_below", "cheaper_from", "rows"), title="Formats change places")]


def _where(row: dict[str, Any]) -> str:
    return f"{row['payload']}: " if row["rows"] is None else f"{row['payload']} at {row['rows']:,} rows: "


def _order_line(changes: Table) -> str:
    between = dict.fromkeys(f"{row['tokenizer']} and {row['other_tokenizer']}" for row in changes.rows)
    return f"the order of formats differs between {'; '.join(between)}" if between else "the same on every tokenizer"
