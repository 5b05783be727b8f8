"""Two surfaces against each other: what each costs as it is shown today, up front and as a task grows."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses.cost import Trips
from axibench.analyses.disclosure.costs import price
from axibench.analyses.disclosure.sizes import measure
from axibench.analyses.disclosure.strategies import CostLine, cost_lines, in_use
from axibench.model.findings.sides import UP_FRONT, Contest, Side, SideCost, SidesFindings, Turn
from axibench.model.surface import Surface
from axibench.tokenizers.base import Tokenizer

_TASKS = (1, 3, 10)  # resources touched by a small, a typical and a wide task


class _Measured(NamedTuple):
    side: Side
    line: CostLine


def set_against(first: Surface, second: Surface, tokenizer: Tokenizer, trips: Trips, touched: int) -> SidesFindings:
    """`touched` is the user's own task, which is shown beside the usual ones."""
    if first.name == second.name:  # as with two versions of one tool
        first, second = first._replace(name=f"{first.name} (A)"), second._replace(name=f"{second.name} (B)")
    one, other = _measure(first, tokenizer), _measure(second, tokenizer)
    widest = max(one.side.resources, other.side.resources)
    every = [_contest(one, other, number, trips) for number in range(1, widest + 1)]
    return SidesFindings(
        sides=[one.side, other.side],
        contests=[_contest(one, other, number, trips) for number in sorted({UP_FRONT, *_TASKS, touched})],
        turn_in_tokens=_turn([each.fewer_tokens for each in every]),
        turn_in_dollars=_turn([each.fewer_dollars for each in every]),
    )


def _measure(surface: Surface, tokenizer: Tokenizer) -> _Measured:
    sizes, strategy = measure(surface, tokenizer), in_use(surface)
    side = Side(
        surface.name,
        surface.kind,
        strategy,
        commands=sum(1 for each in surface.commands if each.path),
        resources=len(sizes.resources),
        not_read=len(surface.commands) - len(sizes.pages),
    )
    return _Measured(side, cost_lines(surface, sizes)[strategy])


def _contest(one: _Measured, other: _Measured, touched: int, trips: Trips) -> Contest:
    first, second = _cost(one, touched, trips), _cost(other, touched, trips)
    fewer_tokens = fewer_dollars = None
    if first.with_trips != second.with_trips:
        fewer_tokens = min(first, second, key=lambda cost: cost.with_trips).surface
    if first.usd != second.usd:
        fewer_dollars = min(first, second, key=lambda cost: cost.usd or 0).surface
    return Contest(touched, first, second, fewer_tokens, fewer_dollars)


def _cost(measured: _Measured, touched: int, trips: Trips) -> SideCost:
    side = measured.side
    reached = min(touched, side.resources)
    cost = price(side.strategy, reached, measured.line.at(reached), trips)
    return SideCost(side.surface, touched, reached, cost.tokens, cost.round_trips, cost.with_trips, cost.usd)


def _turn(winners: Sequence[str | None]) -> Turn | None:
    """`winners` are those at one resource, at two, and so on."""
    leader = next(filter(None, winners), None)
    for touched, winner in enumerate(winners, start=1):
        if winner is not None and winner != leader:
            return Turn(touched, winner)
    return None
