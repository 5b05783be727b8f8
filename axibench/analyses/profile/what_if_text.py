"""What shortening plain text would save, measured by counting it again: each step alone, and all in turn."""

from functools import cache

from axibench.analyses.profile.edit import Edit
from axibench.cuts import collapse, paths, tidy
from axibench.cuts.cap import DEFAULT_CAP, cap
from axibench.formats import AS_GIVEN
from axibench.model.findings.profile import Effect, Stage, Step, StepLoss, WhatIf
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer

_FORMAT = "text"
_TEXT_FOR_THE_EYE = ("text", "table", "key-value", "diagnostics")  # no parser depends on the layout of these


def takes_text_steps(payload: Payload) -> bool:
    return payload.text is not None and payload.syntax in _TEXT_FOR_THE_EYE


class TextSteps:
    """The steps on one text. Rows of data are no routine, so they are left out only by a cap that is asked for."""

    def __init__(self, payload: Payload, tokenizer: Tokenizer, most_tokens: int | None = None) -> None:
        self._text = payload.text or ""
        self._count = cache(tokenizer.count)
        self._most_tokens = most_tokens or DEFAULT_CAP
        edits = [
            Edit(Step.STRIP_COLOUR, tidy.strip_colour),
            Edit(Step.DROP_REDRAWS, tidy.drop_redraws, StepLoss.EARLIER_PROGRESS),
            Edit(Step.GROUP_HITS, paths.group_hits),
            Edit(Step.STATE_PREFIX_ONCE, paths.state_prefix_once),
            Edit(Step.DROP_BOX_DRAWING, tidy.drop_box_drawing, StepLoss.BORDERS),
            Edit(Step.SQUEEZE_PADDING, tidy.squeeze_padding, StepLoss.ALIGNMENT),
        ]
        is_plain, is_asked = payload.syntax == _FORMAT, most_tokens is not None
        if is_plain:
            edits.append(Edit(Step.COLLAPSE_PATTERNS, collapse.collapse_patterns, StepLoss.ROUTINE_LINES))
        if is_plain or is_asked:
            edits.append(Edit(Step.CAP, self.capped, StepLoss.MIDDLE, str(self._most_tokens), is_asked))
        self._edits = {edit.step: edit._replace(apply=cache(edit.apply)) for edit in edits}

    def capped(self, text: str) -> str:
        return cap(text, self._most_tokens, self._count)

    def measure(self) -> WhatIf:
        alone = self.alone()
        return WhatIf(self.in_turn(), alone)

    def in_turn(self) -> list[Stage]:
        """The start, then each step that saves something on top of those before it."""
        stages, text = [self._start()], self._text
        for edit in self._edits.values():
            if stage := self._after(edit, text, stages[-1]):
                stages.append(stage)
                text = edit.apply(text)
        return stages

    def alone(self) -> list[Effect]:
        start = self._start()
        stages = (self._after(edit, self._text, start) for edit in self._edits.values())
        return [Effect(stage, before=start.tokens) for stage in stages if stage]

    def text_at(self, stage: Stage) -> str:
        text = self._text
        for step in stage.taken:
            text = self._edits[step].apply(text)
        return text

    def _start(self) -> Stage:
        return Stage(Step.START, AS_GIVEN, self._count(self._text))

    def _after(self, edit: Edit, text: str, before: Stage) -> Stage | None:
        edited = edit.apply(text)
        tokens = self._count(edited)
        if tokens >= before.tokens and not edit.asked:
            return None
        loss = edit.loss if edited != text else None
        is_over_cap = edit.step is Step.CAP and tokens > self._most_tokens
        return Stage(edit.step, _FORMAT, tokens, edit.setting, loss, (), (*before.taken, edit.step), is_over_cap)
