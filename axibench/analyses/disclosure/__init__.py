"""What does it cost an agent to find out how to use this tool, and which way of showing the commands is cheapest?"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from axibench.analyses.cost import ASSUMED_ROUND_TRIP, Trips
from axibench.analyses.disclosure import strategies as model
from axibench.analyses.disclosure.sizes import Sizes, measure
from axibench.model.columns import change, share
from axibench.model.fields import ROOT
from axibench.model.result import Result, Row, Table, View, table
from axibench.model.secrets import excerpt
from axibench.model.surface import MCP, Surface
from axibench.model.text import plural
from axibench.tokenizers.base import Tokenizer, provenance

TOUCHED = 3  # resources in a typical task
_BOILERPLATE = 8  # tokens, below which a repeated line is only a heading
_ADVICE = {
    "manifest": "print every command at once, as compact rows",
    "walk": "keep help at each level",
    "slice": "print one resource's schema at a time",
    "fold": "let each bare node show its data and its verbs' signatures",
    "search": "list the names, and fetch definitions by search",
}
_FLAT_FOLD = "let the bare command show each command's signature"


def disclosure(
    surface: Surface, tokenizer: Tokenizer, trips: Trips, touched: int, about: dict[str, Any], argv: Sequence[str] = ()
) -> Result:
    sizes = measure(surface, tokenizer)
    found = model.strategies(surface, sizes)
    touched = min(touched, len(sizes.resources))
    # An MCP tool has no bare call to fold anything into, and no help pages to walk.
    usable = {name: each for name, each in found.items() if surface.kind != MCP or name not in ("fold", "walk")}
    typical = model.cost_table(usable, range(touched, touched + 1), trips)
    typical.rows.sort(key=lambda row: (row["usd"] or 0, row["with_trips"]))
    pages = _pages(surface, sizes)
    largest = sorted((row for row in pages.rows if row["tokens"]), key=lambda row: -row["tokens"])[:5]
    tables = {
        "pages": pages,
        "strategies": model.cost_table(found, range(1, len(sizes.resources) + 1), trips),
        "totals": _totals(surface, sizes),
        "largest": table("page tokens:int", ((row["path"] or ROOT, row["tokens"]) for row in largest)),
        "boilerplate": _boilerplate(surface, tokenizer, sum(sizes.pages.values()), argv),
        "resources": table(
            "resource commands:int tokens:int",
            ((each.name, len(each.leaves), tokens) for each, tokens in zip(sizes.resources, sizes.slices, strict=True)),
        ),
        "typical": typical,
        "break_even": model.break_even_table(usable, trips, len(sizes.resources)),
        "fold": model.fold_table(sizes, trips),
    }
    views = [
        View("largest", ("page", "tokens"), bar="tokens", title="Largest pages"),
        View("boilerplate", ("longest_line", "pages", "repeated", "share"), 3, title="Text repeated across pages"),
        View(
            "typical",
            ("strategy", "tokens", "round_trips", "options", "usd"),
            bar="tokens",
            title=f"Touching {touched} of {plural(len(sizes.resources), 'resource')}",
        ),
        View(
            "break_even",
            tuple(tables["break_even"].columns),
            title="Resources touched at which the manifest becomes cheaper",
        ),
        View(
            "fold",
            ("level", "tokens", "saves", "pays_for_visits"),
            title="Folding a group's verbs into its bare response",
        ),
    ]
    trip = (
        f"{trips.fixed:,} tokens"
        if trips.fixed is not None
        else f"{trips.overhead} tokens and a read of {trips.context:,} of context"
    )
    about = {**about, "tokenizer": tokenizer.label, "round_trip": trip}
    findings = _findings(surface, tables, found, trips)
    return Result(
        "disclosure",
        {"tokenizers": provenance([tokenizer])},
        tables,
        about,
        views[:-1] if surface.kind == MCP else views,
        findings,
    )


def _pages(surface: Surface, sizes: Sizes) -> Table:
    children = surface.children()
    rows = (
        (
            each.name,
            sizes.pages.get(each.path),
            len(each.path),
            len(children[each.path]),
            len(each.flags),
            each.note,
            each.unread.value if each.unread else "",
        )
        for each in surface.commands
    )
    return table("path tokens:int depth:int children:int flags:int not_read reason", rows)


def _totals(surface: Surface, sizes: Sizes) -> Table:
    commands = [each for each in surface.commands if each.path]
    shape = (max(len(each.path) for each in surface.commands), max(map(len, surface.children().values())))
    read = (len(sizes.pages), len(surface.commands) - len(sizes.pages), sum(sizes.pages.values()))
    columns = "commands resources depth breadth pages_read not_read tokens manifest schema".split()
    row = (len(commands), len(sizes.resources), *shape, *read, sizes.manifest, sizes.schema)
    return table(" ".join(f"{name}:int" for name in columns), [row])


def _boilerplate(surface: Surface, tokenizer: Tokenizer, total: int, argv: Sequence[str]) -> Table:
    """Lines that stand on exactly the same pages make one block. Every copy after the first is repeated."""
    pages_with: dict[str, list[int]] = defaultdict(list)
    for number, command in enumerate(surface.commands):
        for line in dict.fromkeys((command.page or "").splitlines(keepends=True)):
            pages_with[line].append(number)
    blocks: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for line, pages in pages_with.items():
        if pages[1:] and line.strip():
            blocks[tuple(pages)].append(line)
    counts = tokenizer.count_all(["".join(lines) for lines in blocks.values()])
    rows = [
        (
            excerpt(" ".join(max(lines, key=len).split()), 60, argv),
            len(lines),
            len(pages),
            tokens,
            tokens * (len(pages) - 1),
            share(tokens * (len(pages) - 1), total),
        )
        for (pages, lines), tokens in zip(blocks.items(), counts, strict=True)
        if tokens >= _BOILERPLATE
    ]
    return table(
        "longest_line lines:int pages:int tokens:int repeated:int share:share", sorted(rows, key=lambda row: -row[4])
    )


def _findings(
    surface: Surface, tables: dict[str, Table], found: dict[str, model.Strategy], trips: Trips
) -> dict[str, Any]:
    (totals,) = tables["totals"].rows
    repeated = sum(row["repeated"] for row in tables["boilerplate"].rows)
    findings: dict[str, Any] = {
        "shape": f"{plural(totals['commands'], 'command')}, {totals['depth']} deep, "
        f"at most {totals['breadth']} under one node",
        "all_pages": f"{totals['tokens']:,} tokens on {plural(totals['pages_read'], 'page')}, "
        f"{share(repeated, totals['tokens']) or 0:.0f}% of it repeated",
        "as_schema_rows": f"{totals['schema']:,} tokens, {change(totals['schema'], totals['tokens']) or 0:+.0f}%",
    }
    if reasons := Counter(each.note for each in surface.commands if each.page is None):
        findings["not_read"] = "; ".join(
            f"{plural(number, 'page')} left out of the totals ({reason})" for reason, number in reasons.items()
        )
    if trips.fixed is None:
        slices = model.break_even(found["slice"], found["manifest"].fixed, ASSUMED_ROUND_TRIP)
        findings[f"at_{ASSUMED_ROUND_TRIP}_a_trip"] = f"slices break even at {slices} resources"
    if not totals["commands"]:
        return findings | {
            "recommendation": "none: no subcommand was found on its help page, so there is one page to read"
        }
    return findings | {"recommendation": _recommendation(surface, tables["typical"].rows, totals["depth"] > 1)}


def _recommendation(surface: Surface, ranked: list[Row], has_groups: bool) -> str:
    """Against what the tool does today."""
    today = next(row for row in ranked if row["strategy"] == ("manifest" if surface.kind == MCP else "walk"))
    best = ranked[0]

    def priced(row: Row) -> str:
        dollars = "" if row["usd"] is None else f" (${row['usd']:.4f})"
        return (
            f"{row['tokens']:,} tokens and {row['round_trips']:g} round trip{'s' * (row['round_trips'] != 1)}{dollars}"
        )

    if best is today:
        return f"{best['strategy']}, as today: {priced(best)}, and nothing else is cheaper"
    advice = _FLAT_FOLD if best["strategy"] == "fold" and not has_groups else _ADVICE[best["strategy"]]
    return f"{best['strategy']}: {advice}. It takes {priced(best)}, against {priced(today)} today"
