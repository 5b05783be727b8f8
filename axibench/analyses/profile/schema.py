"""Suggests the three or four fields that a list needs: an identifier, a title, a state, and one more."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from axibench.analyses.profile.candidates import FILE_NAMES, Candidate, Level, levels
from axibench.analyses.profile.traits import marks_of
from axibench.model.fields import ANY_KEY, Field, field_tree
from axibench.model.findings.profile import Mark, Trait

SIZE = 4  # fields: AXI asks for three or four in a row of a list
_USUAL = 3  # fields that have no known role are added only up to this many
_FEWEST = 2  # one field is a list of names, not a row

# For each role, the meanings that fill it, best first.
_ROLES = (
    "number iid ifname id key address full_name name names login package path unit pid uid uuid hash sha",
    "title name names display_name summary subject message label description repo_tags command",
    "state status conclusion phase severity operstate actions result health ready_replicas active level",
)
_DETAILS = (
    "version latest latest_version conclusion assignee author user owner image type size replicas node_name namespace "
    "private_ip_address address vpc_id mountpoint mountpoints priority branch head_branch language license description "
    "architecture color mtu kind range restarts age edition default_branch created created_at"
)
# A diagnostic is known by where it is, which rule it breaks, and what it says.
_DIAGNOSTIC = (" ".join(FILE_NAMES), "row line line_number", "code rule_id rule check_id symbol", "message")
_WORTH_ITS_LENGTH = ("title", "message", "summary")  # a row is not known without these, so they may be long
_UNFIT = frozenset({Trait.ALWAYS_NULL, Trait.ALWAYS_EMPTY, Trait.LONG_TEXT, Trait.URL})

_LONGEST_TITLE = 120  # characters, beyond which a text is a body
_LONGEST_SPARE = 30  # characters; a field that has no known role earns its place only by being cheap
_LENGTH_SAMPLE = 25  # values: enough for a median, however long the list
_SCHEME_WITHIN = 20  # characters; "://" any later is a link within a text, not a URL
_LEAST_FILLED = 0.5  # of its values; a field that is more often blank says little about a row
_PLACES_PER_SECTION = 3  # how far down a role's list a field moves for each section between it and the row

# A level's merit is counted in roles filled. These weights are judgements, not measurements.
_RECORD_MERIT = 1.5  # the record is what was asked for: nested rows that fill no more roles must be 3/4 of it to win
_BULK_MERIT = 2.0  # for nested rows that are all of the record, which is then only their envelope
_KEY_MERIT = 1.0  # the key of a map is its rows' identifier, and so fills a role
_DEPTH_PENALTY = 0.5  # for each further step down, since of two like lists the nearer is more likely the subject
_NEAREST_DEPTH = 2  # steps from a record to the rows of a list of its own: the key, then the item
_LEAST_BULK = 0.1  # of the record; smaller nested rows, such as an issue's labels, are a detail of it

_Marks = Mapping[Field, tuple[Mark, ...]]


class _Proposal(NamedTuple):
    merit: float
    fields: list[Candidate]


def suggest(record: Field, marks: _Marks) -> list[str]:
    """Nothing if the record is already that small. The real rows may lie further down, as instances in reservations."""
    leaves = [field for field in record.walk() if not field.children]
    if len(leaves) <= SIZE:
        return []
    characters = _characters(record)
    proposals = []
    for level in levels(record):
        bulk = characters[level.rows] / max(characters[record], 1)
        if level.rows is not record and bulk < _LEAST_BULK:
            continue
        if proposal := _propose(level, _head_start(level.rows, record, bulk), marks):
            proposals.append(proposal)
    if not proposals:
        return []

    names = [each.name for each in max(proposals, key=lambda proposal: proposal.merit).fields]
    key_identifies = any(f"{ANY_KEY}." in name for name in names)
    return names if len(names) >= _FEWEST or key_identifies else []


def suggest_for(rows: list[Any]) -> list[str]:
    root = field_tree(rows)
    return suggest(root.element(), marks_of(root))


def _head_start(rows: Field, record: Field, bulk: float) -> float:
    """The merit of a level before any of its fields is looked at."""
    if rows is record:
        return _RECORD_MERIT
    merit = _BULK_MERIT * bulk - _DEPTH_PENALTY * (rows.depth - record.depth - _NEAREST_DEPTH)
    if rows.name == ANY_KEY:
        merit += _KEY_MERIT
    return merit


def _propose(level: Level, head_start: float, marks: _Marks) -> _Proposal | None:
    usable = [each for each in level.candidates if _is_usable(each, marks[each.field])]
    chosen = _fill(_DIAGNOSTIC, usable)
    if len(chosen) < SIZE:
        usable = [each for each in usable if each.meaning == "title" or _median_length(each.field) <= _LONGEST_TITLE]
        chosen = _fill(_ROLES, usable)
    if len(chosen) < _FEWEST and len(level.rows.values) <= 1:
        return None  # one object with too little to know it by, such as a tool's settings
    merit = head_start + len(chosen)

    chosen = _fill([_DETAILS] * SIZE, usable, chosen)
    for each in usable:
        if len(chosen) < _USUAL and each not in chosen and _is_spare(each, marks[each.field]):
            chosen.append(each)
    return _Proposal(merit, chosen)


def _characters(record: Field) -> dict[Field, int]:
    """Roughly how much text each field takes, with its children."""
    characters: dict[Field, int] = {}
    for field in reversed(list(record.walk())):
        below = sum(characters[child] for child in field.children) if field.children else len(str(field.values))
        characters[field] = len(field.key) * len(field.values) + below
    return characters


def _is_usable(candidate: Candidate, marks: tuple[Mark, ...]) -> bool:
    values = candidate.field.element().values
    filled = sum(value is not None and value != "" for value in values)
    if filled < _LEAST_FILLED * len(values) or "://" in str(values[0])[:_SCHEME_WITHIN]:
        return False
    if candidate.meaning in _WORTH_ITS_LENGTH and marks == (Trait.LONG_TEXT,):
        return True
    return _UNFIT.isdisjoint(marks)


def _is_spare(candidate: Candidate, marks: tuple[Mark, ...]) -> bool:
    return candidate.distance == 0 and not marks and _median_length(candidate.field) <= _LONGEST_SPARE


def _median_length(field: Field) -> int:
    sample = sorted(len(str(value)) for value in field.values[:_LENGTH_SAMPLE])
    return sample[len(sample) // 2]


def _fill(roles: Sequence[str], usable: list[Candidate], already: Sequence[Candidate] = ()) -> list[Candidate]:
    """Adds the best field for each role in turn, never two with the same values."""
    chosen = list(already)
    for role in roles[: SIZE - len(chosen)]:
        meanings = role.split()
        fitting = [
            each
            for each in usable
            if each.meaning in meanings and all(each.field.values != other.field.values for other in chosen)
        ]
        if fitting:
            chosen.append(
                min(fitting, key=lambda each: meanings.index(each.meaning) + _PLACES_PER_SECTION * each.distance)
            )
    return chosen
