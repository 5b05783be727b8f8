"""What `encode` does for `step` and `cap`. A plain `encode` loads none of it."""

import warnings

from axibench.analyses.profile import advice, embedded, step_text, what_if
from axibench.analyses.profile.traits import marks_of
from axibench.analyses.profile.what_if_text import TextSteps
from axibench.api import options, sources
from axibench.api.profile import resolve_steering, subject_of
from axibench.cuts import Cuts
from axibench.formats.base import Format
from axibench.model.errors import LossWarning, UsageError
from axibench.model.fields import field_tree
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer


def reach(
    step: str,
    payload: Payload,
    form: Format | None,
    cuts: Cuts,
    keep: options.Names,
    drop: options.Names,
    tokenizer: Tokenizer,
    cap: int | None,
) -> step_text.Reached:
    """Refuses what `profile` refuses, and takes the steps that it takes."""
    subject_of(payload, form)
    sources.narrowed(payload, None, cuts)
    if cap is not None:
        sources.cappable([payload])
    root = field_tree(payload.value)
    advised = advice.advise(root, marks_of(root), cuts, resolve_steering(keep, drop, cuts.fields or None))
    edits = what_if.edits_for(cuts, advised.suggested, embedded.find(payload))
    return step_text.reach(step, payload, form, edits, tokenizer, cap)


def capped(payload: Payload, form: Format | None, tokenizer: Tokenizer, cap: int) -> str:
    if form is not None:
        raise UsageError("--cap cuts the text as given, and no format", "Leave out --format, or use --limit")
    sources.cappable([payload])
    text = TextSteps(payload, tokenizer, cap).capped(payload.text or "")
    if (tokens := tokenizer.count(text)) > cap:
        message = f"this is {tokens:,} tokens, over the cap of {cap:,}, since failures and findings always stay"
        warnings.warn(message, LossWarning, stacklevel=3)
    return text
