"""What each way of showing the commands costs an agent that touches some of the resources.

The resources are taken as equally likely, so each cost is a fixed part, and a mean for each resource touched.
"""

from typing import NamedTuple

from axibench.analyses.disclosure.sizes import Resource, Sizes
from axibench.analyses.intervals import mean
from axibench.model.findings.disclosure import FoldLevel, Strategy
from axibench.model.surface import MCP, Command, Surface

_SEARCH_RESULTS = 5  # definitions that one search is assumed to return


class Cost(NamedTuple):
    tokens: float = 0
    trips: float = 0
    options: float = 0  # commands and groups in view


class CostLine(NamedTuple):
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


def in_use(surface: Surface) -> Strategy:
    """How the surface is shown today."""
    return Strategy.MANIFEST if surface.kind == MCP else Strategy.WALK


def cost_lines(surface: Surface, sizes: Sizes) -> dict[Strategy, CostLine]:
    resources = sizes.resources
    is_mcp = surface.kind == MCP
    commands = sum(len(each.leaves) for each in resources)
    first_trips = 0 if is_mcp else 1  # a server's list is in the context from the start; a CLI's must be asked for
    results = min(_SEARCH_RESULTS, commands)
    one_slice = Cost(mean([each.slice for each in resources]), trips=1, options=commands / len(resources))
    one_fold = Cost(
        mean([each.folds[FoldLevel.SIGNATURES] for each in resources]),
        options=mean([len(each.leaves) if each.is_group else 0 for each in resources]),
    )
    one_search = Cost(results * (sizes.manifest - sizes.instructions) / commands, trips=1, options=results)
    home, names = sizes.instructions + sizes.home, sizes.instructions + sizes.names
    return {
        Strategy.MANIFEST: CostLine(Cost(sizes.manifest, first_trips, options=commands)),
        Strategy.WALK: _walk_listings(sizes) if is_mcp else walk_pages(surface, sizes),
        Strategy.SLICE: CostLine(Cost(sizes.instructions), one_slice),
        Strategy.FOLD: CostLine(Cost(home, first_trips, options=len(resources)), one_fold),
        Strategy.SEARCH: CostLine(Cost(names, first_trips), one_search, saturates=commands / results),
    }


def _walk_listings(sizes: Sizes) -> CostLine:
    """For MCP: a group's listing, if the resource is one, then one tool's definition."""

    def descent(resource: Resource) -> Cost:
        definition = mean([sizes.pages[leaf.path] for leaf in resource.leaves])
        return Cost(resource.listing + definition, trips=2 if resource.is_group else 1, options=len(resource.leaves))

    home = Cost(sizes.instructions + sizes.home, options=len(sizes.resources))
    return CostLine(home, _mean([descent(each) for each in sizes.resources]))


def walk_pages(surface: Surface, sizes: Sizes) -> CostLine:
    """The root page, then each page down to one command of the resource. A page that was not read costs the mean."""
    children = surface.children()
    pages = {command.path: command.page for command in surface.commands}
    typical = mean([tokens for path, tokens in sizes.pages.items() if path] or [0])

    def descent(leaf: Command) -> Cost:
        paths = [leaf.path[:depth] for depth in range(1, len(leaf.path) + 1)]
        # A page that only repeats its parent's has been seen already.
        new = [path for path in paths if pages[path] is None or pages[path] != pages[path[:-1]]]
        return Cost(
            tokens=sum(sizes.pages.get(path, typical) for path in new),
            trips=len(new),
            options=sum(len(children[path]) for path in new),
        )

    root = Cost(sizes.pages.get((), 0), trips=1, options=len(children[()]))
    by_resource = [_mean([descent(leaf) for leaf in resource.leaves]) for resource in sizes.resources]
    return CostLine(root, _mean(by_resource))


def _mean(costs: list[Cost]) -> Cost:
    return Cost(
        mean([each.tokens for each in costs]),
        mean([each.trips for each in costs]),
        mean([each.options for each in costs]),
    )
