"""What tidying plain text would save, measured by counting it again: each step alone, and all in turn."""

from itertools import accumulate
from typing import NamedTuple

from axibench.analyses.profile.breakdown import present, without
from axibench.formats import AS_GIVEN
from axibench.formats.anatomy import marks
from axibench.formats.anatomy.dissection import Anatomy
from axibench.model.findings.profile import Effect, Stage, Step, StepLoss, WhatIf
from axibench.tokenizers.base import Tokenizer


class _Removal(NamedTuple):
    step: Step
    letter: str  # the kind of syntax that goes
    loss: StepLoss | None


_REMOVALS = (
    _Removal(Step.STRIP_COLOUR, marks.COLOUR, None),
    _Removal(Step.SQUEEZE_PADDING, marks.PADDING, StepLoss.ALIGNMENT),
    _Removal(Step.DROP_BOX_DRAWING, marks.BOX, StepLoss.BORDERS),
    _Removal(Step.DROP_REPEATED_LINES, marks.REPEAT, StepLoss.REPETITION),
)


def measure_steps(anatomy: Anatomy, total: int, tokenizer: Tokenizer) -> WhatIf:
    kinds = present(anatomy)
    removals = [each for each in _REMOVALS if each.letter in kinds]
    letters = [each.letter for each in removals]

    def stages(letters_removed: list[str]) -> list[Stage]:
        counts = tokenizer.count_all([without(anatomy, each) for each in letters_removed])
        return [Stage(each.step, "text", tokens, loss=each.loss) for each, tokens in zip(removals, counts, strict=True)]

    return WhatIf(
        in_turn=[Stage(Step.START, AS_GIVEN, total), *stages(list(accumulate(letters)))],
        alone=[Effect(stage, before=total) for stage in stages(letters)],
    )
