"""What each way of showing the commands costs an agent that touches some of the resources.

The resources are taken as equally likely, so each cost is a fixed part, and a mean for each resource touched.
"""

from typing import NamedTuple

from axibench.analyses.cost import Trips
from axibench.analyses.disclosure.sizes import FOLD_LEVELS, Resource, Sizes
from axibench.analyses.intervals import mean
from axibench.model.result import Table, table
from axibench.model.surface import MCP, Surface

SEARCH_RESULTS = 5


class Cost(NamedTuple):
    tokens: float = 0
    trips: float = 0
    options: float = 0  # commands and groups in view


class Strategy(NamedTuple):
    fixed: Cost
    each: Cost = Cost()
    saturates: float = float("inf")  # resources, after which all is in view and only the trips go on

    def at(self, touched: float) -> Cost:
        shown = min(touched, self.saturates)
        return Cost(
            self.fixed.tokens + shown * self.each.tokens,
            self.fixed.trips + touched * self.each.trips,
            self.fixed.options + shown * self.each.options,
        )


def strategies(surface: Surface, sizes: Sizes) -> dict[str, Strategy]:
    resources = sizes.resources
    commands = sum(len(each.leaves) for each in resources)
    fetch = surface.kind != MCP  # a server's list is in the context from the start; a CLI's must be asked for
    results = min(SEARCH_RESULTS, commands)
    in_groups = mean([len(each.leaves) * each.is_group for each in resources])
    return {
        "manifest": Strategy(Cost(sizes.manifest, fetch, commands)),
        "walk": _walk(surface, sizes),
        "slice": Strategy(Cost(), Cost(mean(sizes.slices), 1, commands / len(resources))),
        "fold": Strategy(Cost(sizes.home, fetch, len(resources)), Cost(mean(sizes.folds[-1]), 0, in_groups)),
        "search": Strategy(
            Cost(sizes.names, fetch), Cost(results * sizes.manifest / commands, 1, results), commands / results
        ),
    }


def _walk(surface: Surface, sizes: Sizes) -> Strategy:
    """The root page, then each page down to one command of the resource. A page that was not read costs the mean."""
    if surface.kind == MCP:
        steps = [
            Cost(
                listing * each.is_group + mean([sizes.pages[leaf.path] for leaf in each.leaves]),
                1 + each.is_group,
                len(each.leaves),
            )
            for each, listing in zip(sizes.resources, sizes.listings, strict=True)
        ]
        return Strategy(Cost(sizes.home, 0, len(steps)), _mean(steps))
    children, pages = surface.children(), {command.path: command.page for command in surface.commands}
    typical = mean([tokens for path, tokens in sizes.pages.items() if path] or [0])

    def descent(resource: Resource) -> Cost:
        ways = []
        for leaf in resource.leaves:
            paths = [leaf.path[:depth] for depth in range(1, len(leaf.path) + 1)]
            new = [path for path in paths if pages[path] is None or pages[path] != pages[path[:-1]]]
            ways.append(
                Cost(
                    sum(sizes.pages.get(path, typical) for path in new),
                    len(new),
                    sum(len(children[path]) for path in new),
                )
            )
        return _mean(ways)

    return Strategy(Cost(sizes.pages.get((), 0), 1, len(children[()])), _mean(list(map(descent, sizes.resources))))


def _mean(costs: list[Cost]) -> Cost:
    return Cost(*map(mean, zip(*costs, strict=True)))


def cost_table(found: dict[str, Strategy], touched: range, trips: Trips) -> Table:
    costs = ((name, number, strategy.at(number)) for name, strategy in found.items() for number in touched)
    return table(
        "strategy touched:int tokens:int round_trips:float with_trips:int options:int usd:usd",
        (
            (
                name,
                number,
                round(cost.tokens),
                round(cost.trips, 1),
                round(cost.tokens + cost.trips * trips.overhead),
                round(cost.options),
                trips.usd(cost.tokens, cost.trips),
            )
            for name, number, cost in costs
        ),
    )


def break_even(strategy: Strategy, manifest: Cost, overhead: float) -> float | None:
    """The resources touched at which it costs as many tokens as the manifest. None if it never does."""

    def excess(touched: float) -> float:
        cost = strategy.at(touched)
        return cost.tokens - manifest.tokens + (cost.trips - manifest.trips) * overhead

    slope = strategy.each.tokens + strategy.each.trips * overhead
    if excess(0) >= 0 or not slope:
        return 0.0 if excess(0) >= 0 else None
    touched = -excess(0) / slope
    if touched > strategy.saturates:
        later = strategy.each.trips * overhead
        return round(strategy.saturates - excess(strategy.saturates) / later, 1) if later else None
    return round(touched, 1)


def break_even_table(found: dict[str, Strategy], trips: Trips, resources: int) -> Table:
    manifest = found["manifest"].fixed
    limit = trips.usd(manifest.tokens, manifest.trips)

    def dearer_from(strategy: Strategy) -> int | None:
        prices = ((number, trips.usd(*strategy.at(number)[:2])) for number in range(1, resources + 1))
        return next((number for number, usd in prices if usd is not None and limit is not None and usd > limit), None)

    rows = (
        (name, break_even(strategy, manifest, 0), break_even(strategy, manifest, trips.overhead), dearer_from(strategy))
        for name, strategy in found.items()
        if name != "manifest"
    )
    return table("strategy without_trips:float with_trips:float dearer_in_usd_from:int", rows)


def fold_table(sizes: Sizes, trips: Trips) -> Table:
    """A fold is paid on every visit to a node. It saves that node's help page, and a round trip, once."""
    groups = [at for at, each in enumerate(sizes.resources) if each.is_group]
    pages = [sizes.pages.get((sizes.resources[at].name,), sizes.slices[at]) for at in groups]
    rows = []
    for level, counts in zip(FOLD_LEVELS, sizes.folds, strict=True) if groups else ():
        tokens, saved = mean([counts[at] for at in groups]), mean(pages) + trips.overhead
        rows.append((level, round(tokens), round(mean(pages)), round(saved), round(saved / tokens, 1)))
    return table("level tokens:int help_page:int saves:int pays_for_visits:float", rows)
