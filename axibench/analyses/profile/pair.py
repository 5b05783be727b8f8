"""The profile of an old payload against a new one."""

from axibench.analyses.profile.changes import aligned, field_changes
from axibench.analyses.profile.costs import costs_of
from axibench.analyses.profile.parts import Subject, record_of, take_apart
from axibench.analyses.profile.traits import marks_of
from axibench.model.fields import ITEM
from axibench.model.findings.profile import BeforeAndAfter
from axibench.tokenizers.base import Tokenizer


def before_and_after(old: Subject, new: Subject, tokenizer: Tokenizer) -> BeforeAndAfter:
    old_parts = take_apart(old, tokenizer)
    new_parts = take_apart(new, tokenizer, savings=True)

    old_tokens = old_parts.own_by_path()
    old_record, new_record = record_of(old_parts.root), record_of(new_parts.root)
    both_are_lists = old_record.name == new_record.name == ITEM
    if both_are_lists and old_record.path != new_record.path:
        old_tokens = aligned(old_tokens, old_record.path, new_record.path)

    return BeforeAndAfter(
        old_name=old.payload.name,
        new_name=new.payload.name,
        old_total=old_parts.occupied.total,
        new=costs_of(new_parts, marks_of(new_parts.root)),
        changes=field_changes(old_tokens, new_parts.own_by_path()),
    )
