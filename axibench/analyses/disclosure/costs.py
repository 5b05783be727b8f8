"""The strategies, priced and set against the manifest."""

from collections.abc import Sequence

from axibench.analyses.cost import Trips
from axibench.analyses.disclosure.sizes import Sizes
from axibench.analyses.disclosure.strategies import Cost, CostLine
from axibench.analyses.intervals import mean
from axibench.model.findings.disclosure import BreakEven, FoldCost, FoldLevel, Strategy, StrategyCost


def priced(lines: dict[Strategy, CostLine], touched: Sequence[int], trips: Trips) -> list[StrategyCost]:
    return [price(strategy, number, line.at(number), trips) for strategy, line in lines.items() for number in touched]


def price(strategy: Strategy, touched: int, cost: Cost, trips: Trips) -> StrategyCost:
    return StrategyCost(
        strategy,
        touched,
        tokens=round(cost.tokens),
        round_trips=round(cost.trips, 1),
        with_trips=round(cost.tokens + cost.trips * trips.overhead),
        options=round(cost.options),
        usd=trips.usd(cost.tokens, cost.trips),
    )


def break_evens(lines: dict[Strategy, CostLine], trips: Trips, resources: int) -> list[BreakEven]:
    manifest = lines[Strategy.MANIFEST].fixed
    return [
        BreakEven(
            strategy,
            without_trips=break_even(line, manifest, 0),
            with_trips=break_even(line, manifest, trips.overhead),
            dearer_in_usd_from=_dearer_from(line, manifest, trips, resources),
        )
        for strategy, line in lines.items()
        if strategy is not Strategy.MANIFEST
    ]


def break_even(line: CostLine, manifest: Cost, overhead: float) -> float | None:
    """The resources touched at which it costs as many tokens as the manifest. None if it never does."""

    def excess(touched: float) -> float:
        cost = line.at(touched)
        return cost.tokens - manifest.tokens + (cost.trips - manifest.trips) * overhead

    if excess(0) >= 0:
        return 0.0
    trip_slope = line.each.trips * overhead
    slope = line.each.tokens + trip_slope
    if not slope:
        return None
    touched = -excess(0) / slope
    if touched <= line.saturates:
        return round(touched, 1)
    if not trip_slope:
        return None
    return round(line.saturates - excess(line.saturates) / trip_slope, 1)


def _dearer_from(line: CostLine, manifest: Cost, trips: Trips, resources: int) -> int | None:
    limit = trips.usd(manifest.tokens, manifest.trips)
    for touched in range(1, resources + 1):
        cost = line.at(touched)
        usd = trips.usd(cost.tokens, cost.trips)
        if usd is not None and limit is not None and usd > limit:
            return touched
    return None


def folds(sizes: Sizes, trips: Trips) -> list[FoldCost]:
    """A fold is paid on every visit to a node. It saves that node's help page, and a round trip, once."""
    groups = [each for each in sizes.resources if each.is_group]
    if not groups:
        return []
    help_page = mean([sizes.pages.get((group.name,), group.slice) for group in groups])
    saved = help_page + trips.overhead
    found = []
    for level in FoldLevel:
        tokens = mean([group.folds[level] for group in groups])
        found.append(FoldCost(level, round(tokens), round(help_page), round(saved), round(saved / tokens, 1)))
    return found
