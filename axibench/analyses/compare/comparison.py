"""Measures the payloads, and runs each part of a comparison that they call for."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from axibench.analyses.compare.case import Case
from axibench.analyses.compare.ranking import rank
from axibench.analyses.matrix import Spread, measure
from axibench.formats.base import Format
from axibench.model.findings.compare import Comparison
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer

Draw = Callable[[int], list[Payload]]  # a dataset at a size, once for each seed


class Lineup(NamedTuple):
    """The formats of one comparison."""

    encoded: list[Format]  # with the baseline, which is counted even if it is not shown
    shown: list[str]  # with the input as given, which needs no encoding
    baseline: str


def compare(
    groups: Sequence[Sequence[Payload]],
    lineup: Lineup,
    tokenizers: Sequence[Tokenizer],
    spread: Spread = map,
    draw: Draw | None = None,
) -> Comparison:
    """Each group is one payload, or one dataset drawn with several seeds. With `draw`, the groups are its sizes."""
    cells = iter(measure([payload for group in groups for payload in group], lineup.encoded, tokenizers, spread))
    cases = [Case(group[0], [next(cells) for _ in group]) for group in groups]
    shown = [name for name in lineup.shown if any(case.has(name) for case in cases)]
    names = [tokenizer.name for tokenizer in tokenizers]
    found = Comparison(
        baseline=lineup.baseline,
        rankings=[rank(case, shown, name, lineup.baseline) for case in cases for name in names],
        payloads=len(cases),
        tokenizers=len(names),
        values=sum(case.payload.syntax != "text" for case in cases),
        is_generated=cases[0].payload.seed is not None,
        baseline_holds_all=all(case.counts(lineup.baseline, names[0]) for case in cases),
    )
    is_repeated = len(groups[0]) > 1
    if len(cases) == 1 and len(names) == 1 and not is_repeated:
        return found

    from axibench.analyses.compare import across, sweep

    if is_repeated:
        found = found._replace(pairs=across.pairs(cases, shown, names))
    if len(names) > 1:
        found = found._replace(order_changes=across.order_changes(cases, shown, names))
    if draw:
        formats = [form for form in lineup.encoded if form.name in shown]
        found = found._replace(sweep=sweep.sweep(cases, formats, tokenizers, draw))
    elif len(cases) > 1 and not found.is_generated:
        found = found._replace(totals=across.totals(cases, shown, names, lineup.baseline))
    return found
