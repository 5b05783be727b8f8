"""What tidying plain text would save, measured by counting it again: each step alone, and all in turn."""

from itertools import accumulate
from typing import NamedTuple

from axibench.analyses.profile.breakdown import present, without
from axibench.formats import AS_GIVEN
from axibench.formats.anatomy import Anatomy, marks
from axibench.model.findings.profile import Effect, Loss, Stage, Step, WhatIf
from axibench.tokenizers.base import Tokenizer


class _Removal(NamedTuple):
    step: Step
    letter: str  # the kind of syntax that goes
    loss: Loss | None


_REMOVALS = (
    _Removal(Step.STRIP_COLOUR, marks.COLOUR, None),
    _Removal(Step.SQUEEZE_PADDING, marks.PADDING, Loss.ALIGNMENT),
    _Removal(Step.DROP_BOX_DRAWING, marks.BOX, Loss.BORDERS),
    _Removal(Step.DROP_REPEATED_LINES, marks.REPEAT, Loss.REPETITION),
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
