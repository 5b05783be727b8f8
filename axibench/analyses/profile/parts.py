"""Takes a text apart into its fields and its kinds of syntax, and counts each."""

from typing import NamedTuple

from axibench import cuts
from axibench.analyses.profile import breakdown
from axibench.formats.anatomy.dissection import Anatomy, dissect
from axibench.formats.base import Document
from axibench.model.fields import Field, field_tree
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer


class Subject(NamedTuple):
    """A payload, and the text of it that is profiled."""

    payload: Payload
    text: str
    syntax: str
    written: bool = False  # by one of our formats, not by the tool

    @property
    def is_plain_text(self) -> bool:
        return self.payload.syntax == "text"


class Parts(NamedTuple):
    root: Field
    anatomy: Anatomy
    occupied: breakdown.Occupancy
    field_savings: dict[Field, int]  # what removing each field saves, if that was measured
    kind_savings: dict[str, int]  # the same for each kind of syntax, by its letter

    def own_by_path(self) -> dict[str, int]:
        return {field.path: self.occupied.own.get(field, 0) for field in self.root.walk()}


def take_apart(subject: Subject, tokenizer: Tokenizer, savings: bool = False, root: Field | None = None) -> Parts:
    """`savings` also measures what removing each part saves. `root` is the payload's field tree, if it is at hand."""
    payload = subject.payload
    root = root or field_tree(payload.value)
    document = None if subject.is_plain_text else Document(payload.value, payload.census)
    anatomy = dissect(subject.text, subject.syntax, root, document, subject.written)

    occupied = breakdown.occupancy(anatomy, tokenizer.sizes(subject.text)) if tokenizer.sizes else None
    if occupied and not savings:
        return Parts(root, anatomy, occupied, field_savings={}, kind_savings={})

    total = occupied.total if occupied else tokenizer.count(subject.text)
    field_savings = breakdown.savings_by_field(anatomy, root, tokenizer, total)
    kind_savings = breakdown.savings_by_kind(anatomy, tokenizer, total)
    if occupied is None:
        occupied = breakdown.occupancy_by_removal(root, total, field_savings, kind_savings)
    return Parts(root, anatomy, occupied, field_savings, kind_savings)


def record_of(root: Field) -> Field:
    """The field that stands for a row, or for the one object."""
    keys, _ = cuts.records(root.values[0])
    return root.at(keys).element()
