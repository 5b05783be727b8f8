"""A surface's findings, put together from its sizes and the strategies' costs."""

from collections.abc import Sequence

from axibench.analyses.cost import ASSUMED_ROUND_TRIP, Trips
from axibench.analyses.disclosure import costs, fixes
from axibench.analyses.disclosure.boilerplate import repeated_blocks
from axibench.analyses.disclosure.servers import server_sizes
from axibench.analyses.disclosure.sizes import Sizes, measure
from axibench.analyses.disclosure.strategies import CostLine, cost_lines, in_use
from axibench.analyses.disclosure.trim.analysis import what_to_trim
from axibench.model.findings.disclosure import (
    AssumedTrip,
    DisclosureFindings,
    PageSize,
    Recommendation,
    ResourceSize,
    Strategy,
    StrategyCost,
    Totals,
)
from axibench.model.surface import MCP, Surface
from axibench.tokenizers.base import Tokenizer

# An MCP tool has no bare call to fold anything into, and no help pages to walk.
_ONLY_FOR_A_CLI = (Strategy.FOLD, Strategy.WALK)


def analyse(
    surface: Surface, tokenizer: Tokenizer, trips: Trips, touched: int, argv: Sequence[str] = ()
) -> DisclosureFindings:
    """`argv` is the command that was crawled, whose secrets no excerpt may quote."""
    is_mcp = surface.kind == MCP
    sizes = measure(surface, tokenizer)
    totals = _totals(surface, sizes)
    touched = min(touched, totals.resources)
    lines = cost_lines(surface, sizes)
    usable = {strategy: line for strategy, line in lines.items() if not (is_mcp and strategy in _ONLY_FOR_A_CLI)}
    typical = sorted(costs.priced(usable, [touched], trips), key=lambda cost: (cost.usd or 0, cost.with_trips))
    names_only = round(lines[Strategy.SEARCH].fixed.tokens)
    return DisclosureFindings(
        is_mcp=is_mcp,
        protocol=surface.protocol,
        servers=server_sizes(surface, tokenizer),
        pages=_pages(surface, sizes),
        totals=totals,
        boilerplate=repeated_blocks(surface, tokenizer, totals.tokens, argv),
        resources=[ResourceSize(each.name, len(each.leaves), each.slice) for each in sizes.resources],
        strategies=costs.priced(lines, range(1, totals.resources + 1), trips),
        touched=touched,
        typical=typical,
        break_even=costs.break_evens(usable, trips, totals.resources),
        folds=costs.folds(sizes, trips),
        assumed_trip=_at_assumed_trip(lines) if trips.fixed is None else None,
        trim=what_to_trim(surface, tokenizer, trips, typical, names_only, argv) if is_mcp else None,
        recommendation=_recommend(typical, in_use(surface)) if totals.commands else None,
        fixes=None if is_mcp else fixes.weigh(surface, sizes, typical, tokenizer, trips),
    )


def _pages(surface: Surface, sizes: Sizes) -> list[PageSize]:
    children = surface.children()
    return [
        PageSize(
            path=each.name,
            tokens=sizes.pages.get(each.path),
            depth=len(each.path),
            children=len(children[each.path]),
            flags=len(each.flags),
            note=each.note,
            unread=each.unread,
            unread_lines=each.unread_lines,
        )
        for each in surface.commands
    ]


def _totals(surface: Surface, sizes: Sizes) -> Totals:
    return Totals(
        commands=sum(1 for each in surface.commands if each.path),
        resources=len(sizes.resources),
        depth=max(len(each.path) for each in surface.commands),
        breadth=max(len(children) for children in surface.children().values()),
        pages_read=len(sizes.pages),
        not_read=len(surface.commands) - len(sizes.pages),
        tokens=sizes.manifest if surface.kind == MCP else sum(sizes.pages.values()),
        manifest=sizes.manifest,
        schema=sizes.schema,
        instructions=sizes.instructions,
    )


def _at_assumed_trip(lines: dict[Strategy, CostLine]) -> AssumedTrip:
    point = costs.break_even(lines[Strategy.SLICE], lines[Strategy.MANIFEST].fixed, ASSUMED_ROUND_TRIP)
    return AssumedTrip(ASSUMED_ROUND_TRIP, point)


def _recommend(cheapest_first: list[StrategyCost], today: Strategy) -> Recommendation:
    return Recommendation(cheapest_first[0], next(each for each in cheapest_first if each.strategy is today))
