"""What selecting and cutting save, apart from any change of format."""

from collections.abc import Sequence

from axibench import formats
from axibench.analyses.matrix import measure
from axibench.formats import AS_GIVEN
from axibench.model.columns import change
from axibench.model.findings.compare_across import CutSaving
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer


def cut_savings(
    before: Sequence[Payload], after: Sequence[Payload], tokenizers: Sequence[Tokenizer]
) -> list[CutSaving]:
    form = formats.resolve(formats.BASELINE)._replace(losses=None)  # only the counts are needed
    measured = zip(before, measure(before, [form], tokenizers), measure(after, [form], tokenizers), strict=True)
    rows = []
    for payload, old, new in measured:
        for name in (tokenizer.name for tokenizer in tokenizers):
            given = old[AS_GIVEN].tokens.get(name) if AS_GIVEN in old else None
            whole, kept = old[form.name].tokens.get(name), new[form.name].tokens.get(name)
            rows.append(CutSaving(payload.name, name, given, whole, kept, change(kept, whole)))
    return rows
