"""The tokens of each part in one context, request by request, for a plot."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses.session.bill.filling import Fill, layer_of
from axibench.analyses.session.bill.misses import Miss
from axibench.analyses.session.steps import Step
from axibench.model.findings.bill import PART_OF, ContextRow, Detail, Part

_POINTS = 150  # evenly spaced, at most; enough for a smooth plot
_NOTABLE_MISS = 0.1  # of the context. Caches work in blocks, so most requests miss a few tokens
_IN_CONTEXT = tuple(part for part in Part if part not in (Part.CACHE_MISSES, Part.FEES))


class Point(NamedTuple):
    request: int  # counted from 1
    tokens: tuple[int, ...]  # of each part that a context can hold
    compacted: bool  # since the point before
    missed: bool


def course(steps: Sequence[Step], fills: Sequence[Fill], misses: Sequence[Miss]) -> list[Point]:
    """Over the requests that this log pays for."""
    own = [index for index, step in enumerate(steps) if step.is_own and step.is_known and step.usage.context]
    if not own:
        return []
    shown = {*own[:: len(own) // _POINTS + 1], own[-1]}
    notable = {each.step for each in misses if each.tokens > steps[each.step].usage.context * _NOTABLE_MISS}
    held: dict[Detail, float] = defaultdict(float)
    points = []
    compacted = missed = False
    for index, (step, fill) in enumerate(zip(steps, fills, strict=True)):
        if any(fraction != 1 for fraction in fill.stayed.values()):
            for detail in held:
                held[detail] *= fill.stayed[layer_of(detail)]
        for detail, tokens in fill.entered.items():
            held[detail] += tokens
        if step.is_own:
            compacted = compacted or fill.is_compacted
            missed = missed or index in notable
        if index in shown:
            points.append(Point(index + 1, _by_part(held), compacted, missed))
            compacted = missed = False
    return points


def context_rows(session: str, points: Sequence[Point]) -> list[ContextRow]:
    return [
        ContextRow(session, point.request, part, tokens, point.compacted, point.missed)
        for point in points
        for part, tokens in zip(_IN_CONTEXT, point.tokens, strict=True)
    ]


def _by_part(held: dict[Detail, float]) -> tuple[int, ...]:
    parts: dict[Part, float] = dict.fromkeys(_IN_CONTEXT, 0.0)
    for detail, tokens in held.items():
        parts[PART_OF[detail]] += tokens
    return tuple(map(round, parts.values()))
