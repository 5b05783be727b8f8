"""What each change to a value would save, measured by encoding and counting again: each alone, and all in turn."""

from collections.abc import Sequence
from typing import Any

from axibench import cuts, formats
from axibench.analyses.lossless import Candidate, cheapest_lossless
from axibench.analyses.matrix import Cell, Spread, measure
from axibench.analyses.profile.edit import Edit
from axibench.analyses.profile.embedded import Embedded
from axibench.formats import AS_GIVEN
from axibench.formats.base import Exactness, Format
from axibench.model.errors import AxibenchError
from axibench.model.findings.profile import Effect, Stage, Step, StepLoss, WhatIf
from axibench.model.payload import Payload, take_census
from axibench.tokenizers.base import Tokenizer

_RIVALS_AFTER_CUTS = ("toon", "json")  # a cut can make rows uniform, which favours TOON, or ragged, which favours JSON


def edits_for(asked: cuts.Cuts, suggested: Sequence[str], inner: Embedded | None = None) -> list[Edit]:
    """In the order they are tried: those that lose least come first."""
    edits = []
    if inner:
        edits.append(Edit(Step.COMPACT_INNER_JSON, inner.compacted))
        edits.append(Edit(Step.INNER_JSON_AS_DATA, inner.as_data, adds_data=True))
    edits.append(Edit(Step.HOIST_CONSTANTS, cuts.hoist_constants))
    if inner and inner.copies:
        edits.append(Edit(Step.DROP_COPY, inner.without_copies, StepLoss.COPY, inner.names_of_copies))
    edits.append(Edit(Step.DROP_EMPTY, cuts.drop_empty, StepLoss.EMPTY_FIELDS))
    if asked.limit is None:  # a limit puts the rows under a key again, beside their count
        edits.append(Edit(Step.DROP_WRAPPER, cuts.drop_wrapper, StepLoss.WRAPPER_KEY))
    if fields := asked.fields or suggested:
        keep = cuts.Cuts(fields=fields).apply
        edits.append(Edit(Step.KEEP_FIELDS, keep, StepLoss.OTHER_FIELDS, ",".join(fields), asked=bool(asked.fields)))
    if asked.truncate is not None:
        truncate = cuts.Cuts(truncate=asked.truncate).apply
        edits.append(Edit(Step.TRUNCATE, truncate, StepLoss.ENDS_OF_TEXT, str(asked.truncate), asked=True))
    if asked.limit is not None:
        limit = cuts.Cuts(limit=asked.limit).apply
        edits.append(Edit(Step.LIMIT, limit, StepLoss.OTHER_ROWS, str(asked.limit), asked=True))
    return edits


def measure_steps(
    payload: Payload, form: Format | None, edits: Sequence[Edit], tokenizer: Tokenizer, spread: Spread
) -> WhatIf:
    """With a `form`, every edit is measured in it. Otherwise in the cheapest lossless format."""
    bench = _Bench(payload, form, tokenizer, spread)
    best = bench.best()
    start = bench.start(best)
    unedited = best if form is None else bench.unedited(Step.FORMAT, form.name)
    if unedited.tokens > start.tokens:  # not the best, since the text as given is cheaper
        unedited = unedited._replace(step=Step.FORMAT)

    in_turn = [start]
    if unedited.format != start.format:
        in_turn.append(unedited)
    alone = [Effect(best, before=start.tokens)]

    value = payload.value
    for edit in edits:
        edited = edit.apply(payload.value)
        stage = bench.after(edit, payload.value, edited, unedited)
        if stage:
            alone.append(Effect(stage, before=unedited.tokens))
        # Fields that are named stay as they were, neither hoisted nor dropped, so that step starts afresh.
        if value is not payload.value and edit.step is not Step.KEEP_FIELDS:
            edited = edit.apply(value)
            stage = bench.after(edit, value, edited, in_turn[-1]._replace(loss=None, format_losses=()))
        if stage and (edit.asked or _pays(stage, in_turn[-1])):
            in_turn.append(stage)
            value = edited

    if form is None and value is not payload.value and (cheaper := bench.in_cheaper_format(value, in_turn[-1])):
        in_turn.append(cheaper)
    return WhatIf(in_turn, alone)


def value_at(stage: Stage, value: Any, edits: Sequence[Edit]) -> Any:
    """The value that a stage counted."""
    by_step = {edit.step: edit for edit in edits}
    for step in stage.taken:
        value = by_step[step].apply(value)
    return value


def _pays(stage: Stage, previous: Stage) -> bool:
    """A step that is meant to lose nothing is no gain if the format then loses something."""
    loses_by_surprise = stage.loss is None and not stage.is_lossless
    return stage.tokens < previous.tokens and not loses_by_surprise


class _Bench:
    """Measures a payload in each rival format, and then the values that are made from it."""

    def __init__(self, payload: Payload, asked: Format | None, tokenizer: Tokenizer, spread: Spread) -> None:
        self._asked, self._tokenizer = asked, tokenizer
        rivals = list(formats.lossless_candidates())
        if payload.syntax == "tsv":  # a tool that prints tabs may keep them
            rivals.append(formats.resolve("tsv"))
        self._rivals = {form.name: form for form in rivals if asked is None or form.name != asked.name}
        if asked:
            self._rivals[asked.name] = asked
        (self._cells,) = measure([payload], list(self._rivals.values()), [tokenizer], spread)

    def unedited(self, step: Step, name: str) -> Stage:
        cell = self._cells[name]
        tokens = self._tokens(cell)
        if tokens is None:
            raise AxibenchError(f"{name} cannot be measured: {cell.verdict.cause}", "Profile a part or a sample of it")
        return Stage(step, name, tokens, format_losses=cell.verdict.losses)

    def best(self) -> Stage:
        """The cheapest format that keeps the value, or the baseline if none does."""
        winner = cheapest_lossless(self._candidate(name, self._cells[name]) for name in self._rivals)
        name = winner.format if winner else formats.BASELINE
        step = Step.FORMAT if self._cells[name].verdict.losses else Step.BEST_LOSSLESS_FORMAT
        return self.unedited(step, name)

    def start(self, best: Stage) -> Stage:
        if AS_GIVEN in self._cells:
            name = AS_GIVEN
        elif self._asked:
            name = self._asked.name
        else:
            name = formats.BASELINE
        return self.unedited(Step.START, name if self._cells[name].tokens else best.format)

    def after(self, edit: Edit, value: Any, edited: Any, before: Stage) -> Stage | None:
        """The stage that an edit leads to, in the format of the one `before`. None if that cannot hold it."""
        if edited == value:
            return before._replace(step=edit.step, setting=edit.setting)
        stage = self._in_same_format(edit, edited, before)
        if not edit.adds_data or self._asked or not self._cells[formats.BASELINE].verdict.keeps_value:
            return stage
        in_json = self._in_same_format(edit, edited, before._replace(format=formats.BASELINE))
        return min(filter(None, (stage, in_json)), key=lambda each: (not each.is_lossless, each.tokens), default=None)

    def _in_same_format(self, edit: Edit, edited: Any, before: Stage) -> Stage | None:
        taken = (*before.taken, edit.step)
        # A cut can stop CSV from reading back, as when it leaves a row without a column.
        check = self._asked is None and self._rivals[before.format].exactness is Exactness.IF_CHECKED
        cell = self._measure(edited, before.format, check or edit.adds_data)
        tokens = self._tokens(cell)
        if tokens is None:
            return None
        return Stage(edit.step, before.format, tokens, edit.setting, edit.loss, cell.verdict.losses, taken)

    def in_cheaper_format(self, value: Any, current: Stage) -> Stage | None:
        if take_census(value).has_tags:  # which none of these formats keeps
            return None
        candidates = [Candidate(current.format, current.tokens, lossless=True)]  # staying loses nothing more
        cells = {}
        for name in _RIVALS_AFTER_CUTS:
            if name != current.format:
                # What kept the whole value keeps a part of it, so only the others are decoded again.
                kept_whole = self._cells[name].verdict.keeps_value and Step.INNER_JSON_AS_DATA not in current.taken
                cells[name] = self._measure(value, name, check=not kept_whole)
                lossless = kept_whole or cells[name].verdict.keeps_value
                candidates.append(Candidate(name, self._tokens(cells[name]), lossless))
        winner = cheapest_lossless(candidates)
        if winner is None or winner.format == current.format:
            return None
        tokens = cells[winner.format].tokens[self._tokenizer.name]
        return Stage(Step.REFORMAT, winner.format, tokens, taken=current.taken)

    def _measure(self, value: Any, name: str, check: bool) -> Cell:
        """`check` also decodes the text to see what it loses, which takes most of the time."""
        form = self._rivals[name] if check else self._rivals[name]._replace(losses=None)
        (cells,) = measure([Payload("", value)], [form], [self._tokenizer])
        return cells[name]

    def _candidate(self, name: str, cell: Cell) -> Candidate:
        return Candidate(name, self._tokens(cell), cell.verdict.keeps_value)

    def _tokens(self, cell: Cell) -> int | None:
        return cell.tokens.get(self._tokenizer.name)
