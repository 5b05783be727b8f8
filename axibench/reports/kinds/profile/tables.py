"""The tables of a profile whose cells hold words: marks, steps and losses."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from axibench.model.columns import Change, Share, change
from axibench.model.findings.profile import CopyOf, Effect, FieldCost, Mark, Stage, Step, StepLoss, Trait
from axibench.model.result import Table, table_of

_TRAITS = {
    Trait.ALWAYS_NULL: "always null",
    Trait.ALWAYS_EMPTY: "always empty",
    Trait.CONSTANT: "constant",
    Trait.URL: "url",
    Trait.TIMESTAMP: "timestamp",
    Trait.ID: "id",
    Trait.LONG_TEXT: "long text",
}
_STEPS = {
    Step.START: "start",
    Step.BEST_LOSSLESS_FORMAT: "best lossless format",
    Step.FORMAT: "format {format}",
    Step.REFORMAT: "format {format}",
    Step.COMPACT_INNER_JSON: "compact the JSON inside strings",
    Step.INNER_JSON_AS_DATA: "write the JSON inside strings as data",
    Step.DROP_COPY: "drop the copy in {setting}",
    Step.HOIST_CONSTANTS: "hoist constant columns",
    Step.DROP_EMPTY: "drop empty fields",
    Step.DROP_WRAPPER: "drop the wrapper key",
    Step.KEEP_FIELDS: "--fields {setting}",
    Step.TRUNCATE: "--truncate {setting}",
    Step.LIMIT: "--limit {setting}",
    Step.STRIP_COLOUR: "strip colour codes",
    Step.SQUEEZE_PADDING: "squeeze padding",
    Step.DROP_BOX_DRAWING: "drop box drawing",
    Step.DROP_REDRAWS: "drop progress redraws",
    Step.GROUP_HITS: "group hits under their file",
    Step.STATE_PREFIX_ONCE: "state a path prefix once",
    Step.COLLAPSE_PATTERNS: "collapse patterns to counts",
    Step.CAP: "--cap {setting}",
}
_LOSSES = {
    StepLoss.COPY: "the second copy",
    StepLoss.EMPTY_FIELDS: "null and empty fields",
    StepLoss.WRAPPER_KEY: "wrapper key",
    StepLoss.OTHER_FIELDS: "the other fields",
    StepLoss.ENDS_OF_TEXT: "the ends of long text",
    StepLoss.OTHER_ROWS: "the other rows",
    StepLoss.ALIGNMENT: "alignment",
    StepLoss.BORDERS: "borders",
    StepLoss.EARLIER_PROGRESS: "earlier states of progress",
    StepLoss.ROUTINE_LINES: "routine lines, but no failure",
    StepLoss.MIDDLE: "the middle, but no failure",
}


class _FieldRow(NamedTuple):
    path: str
    tokens: int
    inclusive: int
    share: Share | None
    saves: int
    marks: str
    depth: int
    name: str


class _StepRow(NamedTuple):
    change: str
    format: str
    tokens: int
    saves: int
    difference: Change | None
    loses: str
    lossless: bool
    step: str  # the name that `encode --step` takes


def fields_table(fields: Iterable[FieldCost]) -> Table:
    return table_of(_FieldRow, map(_field_row, fields))


def waterfall_table(stages: Sequence[Stage]) -> Table:
    """Each stage against the one above it."""
    start = stages[0]
    steps = [Effect(stage, before=above.tokens) for above, stage in pairwise(stages)]
    effects = [Effect(start, before=start.tokens), *steps]
    return table_of(_StepRow, (_step_row(effect, effect.stage.name) for effect in effects))


def effects_table(effects: Iterable[Effect]) -> Table:
    return table_of(_StepRow, (_step_row(effect, effect.stage.name_alone) for effect in effects))


def _field_row(field: FieldCost) -> _FieldRow:
    marks = ", ".join(map(_mark, field.marks))
    return _FieldRow(
        field.path, field.tokens, field.inclusive, field.share, field.saves, marks, field.depth, field.name
    )


def _mark(mark: Mark) -> str:
    return f"copy of {mark.path}" if isinstance(mark, CopyOf) else _TRAITS[mark]


def _step_row(effect: Effect, name: str) -> _StepRow:
    stage = effect.stage
    return _StepRow(
        change=_STEPS[stage.step].format(format=stage.format, setting=stage.setting),
        format=stage.format,
        tokens=stage.tokens,
        saves=effect.before - stage.tokens,
        difference=change(stage.tokens, effect.before),
        loses=_loses(stage),
        lossless=stage.is_lossless,
        step=name,
    )


def _loses(stage: Stage) -> str:
    if stage.is_over_cap:
        lost = _LOSSES[stage.loss] if stage.loss else "nothing"
        return f"{lost}; what must stay is over the cap"
    if stage.loss:
        return _LOSSES[stage.loss]
    return ", ".join(stage.format_losses) or "nothing"
