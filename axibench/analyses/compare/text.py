"""No format can write plain text, so a comparison gives what the steps on text save."""

from collections.abc import Sequence

from axibench.analyses.profile.what_if_text import TextSteps
from axibench.model.findings.compare_across import TextSaving
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer

_RECOUNTS = 4  # about how often a text is counted: once for each step that changes it


def text_savings(payloads: Sequence[Payload], tokenizers: Sequence[Tokenizer], cap: int | None) -> list[TextSaving]:
    for tokenizer in tokenizers:
        tokenizer.expect(_RECOUNTS * sum(len(payload.text or "") for payload in payloads))
    return [
        TextSaving(payload.name, tokenizer.name, TextSteps(payload, tokenizer, cap).in_turn())
        for payload in payloads
        for tokenizer in tokenizers
    ]
