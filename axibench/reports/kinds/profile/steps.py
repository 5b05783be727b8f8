"""The next step that prints the text behind a headline."""

from collections.abc import Sequence

from axibench.model.findings.profile import Stage
from axibench.model.result import NextStep

# The options that decide which steps are taken, and what each gives.
_SHAPE_THE_STEPS = ("format", "tokenizers", "model", "select", "fields", "truncate", "limit", "keep", "drop", "cap")


def to_print(waterfall: Sequence[Stage]) -> list[NextStep]:
    if len(waterfall) <= 1:
        return []
    command = ("encode", "--step", waterfall[-1].name)
    return [NextStep("to see the text after the last step", command, same_source=True, keep=_SHAPE_THE_STEPS)]
