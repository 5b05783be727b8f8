"""Suggests the few fields that a list needs, from the level of the payload that holds its real rows."""

from collections.abc import Collection
from typing import Any, NamedTuple

from axibench.analyses.profile import roles
from axibench.analyses.profile.candidates import Candidate, Level, Marks, levels, lineage, name_of
from axibench.analyses.profile.columns import sampled
from axibench.analyses.profile.definitions import schemas_in
from axibench.analyses.profile.traits import marks_of
from axibench.model.fields import ANY_KEY, Field, field_tree
from axibench.model.shape import MOST_FIELDS

_FEWEST = 2  # one field is a list of names, not a row
_OF_A_DEFINITION = ("name", "description")  # beside its schemas, what a model needs to choose a tool and call it

# A level's merit is counted in roles filled. These weights are judgements, not measurements.
_RECORD_MERIT = 1.5  # the record is what was asked for: nested rows that fill no more roles must be 3/4 of it to win
_BULK_MERIT = 2.0  # for nested rows that are all of the record, which is then only their envelope
_KEY_MERIT = 1.0  # the key of a map is its rows' identifier, and so fills a role
_DEPTH_PENALTY = 0.5  # for each further step down, since of two like lists the nearer is more likely the subject
_NEAREST_DEPTH = 2  # steps from a record to the rows of a list of its own: the key, then the item
_LEAST_BULK = 0.1  # of the record; smaller nested rows, such as an issue's labels, are a detail of it


class _Proposal(NamedTuple):
    merit: float
    fields: list[Field]


def suggest(record: Field, marks: Marks, barred: Collection[Field] = ()) -> list[Field]:
    """Nothing if the record is already small. The real rows may lie further down, as instances in reservations.

    No field that is `barred`, or lies in one that is, is chosen for a role.
    """
    schemas = list(schemas_in(record))
    leaves = [field for field in record.walk() if not field.children]
    if len(leaves) <= MOST_FIELDS or record in schemas:
        return []

    closed = {*barred, *schemas}
    characters = _characters(record)
    proposals = []
    for level in levels(record, marks):
        bulk = characters[level.rows] / max(characters[record], 1)
        if level.rows is not record and bulk < _LEAST_BULK:
            continue
        allowed = [each for each in level.candidates if closed.isdisjoint(lineage(each.field))]
        if proposal := _propose(Level(level.rows, allowed), _head_start(level.rows, record, bulk), schemas):
            proposals.append(proposal)
    if not proposals:
        return []
    return [*max(proposals, key=lambda proposal: proposal.merit).fields, *schemas]


def suggest_for(rows: list[Any]) -> list[str]:
    """The suggested fields of these rows, as --fields takes them."""
    root = field_tree(rows)
    record = root.element()
    return [name_of(field, record) for field in suggest(record, marks_of(root))]


def _head_start(rows: Field, record: Field, bulk: float) -> float:
    """The merit of a level before any of its fields is looked at."""
    if rows is record:
        return _RECORD_MERIT
    merit = _BULK_MERIT * bulk - _DEPTH_PENALTY * (rows.depth - record.depth - _NEAREST_DEPTH)
    if rows.name == ANY_KEY:
        merit += _KEY_MERIT
    return merit


def _propose(level: Level, head_start: float, schemas: list[Field]) -> _Proposal | None:
    is_keyed = level.rows.name == ANY_KEY
    choice = roles.choose(level.candidates, is_keyed)
    if choice.roles < _FEWEST and len(level.rows.values) <= 1:
        return None  # one object with too little to know it by, such as a tool's settings
    chosen = _definition(level.candidates, schemas) or choice.fields
    if not chosen or (len(chosen) < _FEWEST and not is_keyed):
        return None
    return _Proposal(head_start + choice.roles, [each.field for each in chosen])


def _definition(candidates: list[Candidate], schemas: list[Field]) -> list[Candidate]:
    """The name and description of rows that define tools, however long. Nothing for other rows."""
    holders = {schema.parent for schema in schemas}
    found = [each for each in candidates if each.meaning in _OF_A_DEFINITION and each.field.parent in holders]
    found.sort(key=lambda each: _OF_A_DEFINITION.index(each.meaning))
    return found if len(found) == len(_OF_A_DEFINITION) else []


def _characters(record: Field) -> dict[Field, int]:
    """Roughly how much text each field takes, with its children."""
    characters: dict[Field, int] = {}
    for field in reversed(list(record.walk())):
        if field.children:
            below = sum(characters[child] for child in field.children)
        else:
            sample = sampled(field.values)
            below = len(str(sample)) * len(field.values) // max(len(sample), 1)
        characters[field] = len(field.key) * len(field.values) + below
    return characters
