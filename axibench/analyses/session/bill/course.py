"""The tokens of each part in one context, request by request, for a plot."""

from array import array
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from axibench.analyses.session.bill.filling import ALL_STAYED, LAYER_OF, Fill, Layer
from axibench.analyses.session.bill.misses import Miss
from axibench.analyses.session.steps import Step
from axibench.analyses.session.sums import WHOLE
from axibench.model.findings.bill import PART_OF, ContextRow, Part

_POINTS = 150  # evenly spaced, at most; enough for a smooth plot
_NOTABLE_MISS = 0.1  # of the context. Caches work in blocks, so most requests miss a few tokens
_IN_CONTEXT: tuple[Part, ...] = tuple(part for part in Part if part not in (Part.CACHE_MISSES, Part.FEES))


class Course(NamedTuple):
    """A point for some of the requests, each of which is counted from 1."""

    requests: Sequence[int]
    tokens: Sequence[int]  # at each point in turn, those of each part that a context can hold
    compacted: list[int]  # the points with a compaction since the point before
    missed: list[int]


def course(steps: Sequence[Step], fills: Sequence[Fill], misses: Sequence[Miss]) -> Course | None:
    """Over the requests that this log pays for."""
    own = [index for index, step in enumerate(steps) if step.is_own and step.is_known and step.context]
    if not own:
        return None
    shown = {*own[:: len(own) // _POINTS + 1], own[-1]}
    notable = {each.step for each in misses if each.tokens > steps[each.step].context * _NOTABLE_MISS}
    held = {layer: dict.fromkeys(_IN_CONTEXT, 0.0) for layer in Layer}
    parts = dict.fromkeys(_IN_CONTEXT, 0.0)  # of all the layers
    requests, sizes = array(WHOLE), array(WHOLE)
    found = Course(requests, sizes, compacted=[], missed=[])
    compacted = missed = False
    for index, (step, fill) in enumerate(zip(steps, fills, strict=True)):
        if fill.stayed != ALL_STAYED:
            held = {layer: {part: own[part] * fill.stayed[layer] for part in own} for layer, own in held.items()}
            parts = {part: sum(own[part] for own in held.values()) for part in parts}
        for detail, tokens in fill.entered.items():
            held[LAYER_OF[detail]][PART_OF[detail]] += tokens
            parts[PART_OF[detail]] += tokens
        if step.is_own:
            compacted = compacted or fill.is_compacted
            missed = missed or index in notable
        if index in shown:
            requests.append(index + 1)
            sizes.extend(map(round, parts.values()))
            if compacted:
                found.compacted.append(index + 1)
            if missed:
                found.missed.append(index + 1)
            compacted = missed = False
    return found


def context_rows(session: str, points: Course) -> list[ContextRow]:
    return [
        ContextRow(session, request, part, tokens, request in points.compacted, request in points.missed)
        for (request, part), tokens in zip(product(points.requests, _IN_CONTEXT), points.tokens, strict=True)
    ]
