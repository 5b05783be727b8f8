"""The text that a what-if row counted. The steps are measured again, since each is taken only where it pays."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench.analyses.profile import what_if
from axibench.analyses.profile.edit import Edit
from axibench.analyses.profile.what_if_text import TextSteps, takes_text_steps
from axibench.formats import AS_GIVEN
from axibench.formats.base import Format
from axibench.model.errors import UsageError
from axibench.model.findings.profile import Stage, WhatIf
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer


class Reached(NamedTuple):
    payload: Payload
    format: str  # in which the step counted it


def reach(
    name: str,
    payload: Payload,
    form: Format | None,
    edits: Sequence[Edit],
    tokenizer: Tokenizer,
    cap: int | None,
) -> Reached:
    """`name` is a row's name, or how many steps of the waterfall to take."""
    text_steps = TextSteps(payload, tokenizer, cap) if takes_text_steps(payload) else None
    if text_steps and payload.syntax == "text":
        tried = text_steps.measure()
    else:
        tried = what_if.measure_steps(payload, form, edits, tokenizer, map)
        tried = tried._replace(as_text=text_steps.in_turn() if text_steps else ())

    stage = _named(name, tried)
    if text_steps and stage.format == "text":
        return Reached(payload._replace(text=text_steps.text_at(stage)), AS_GIVEN)
    if not stage.taken:
        return Reached(payload, stage.format)
    value = what_if.value_at(stage, payload.value, edits)
    return Reached(payload._replace(value=value, text=None, census=None), stage.format)


def _named(name: str, tried: WhatIf) -> Stage:
    stages = {stage.name: stage for stage in (*tried.in_turn, *tried.as_text)}
    stages |= {effect.stage.name_alone: effect.stage for effect in tried.alone}
    numbered = {str(number): stage for number, stage in enumerate(tried.in_turn)}
    if stage := stages.get(name) or numbered.get(name):
        return stage
    fix = f"With these options its steps are {', '.join(stages)}, or a number from 0 to {len(tried.in_turn) - 1}"
    raise UsageError(f"this source has no step '{name}'", fix)
