"""Suggests the three or four fields that a list needs: an identifier, a title, a state, and one more."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from axibench.analyses.profile.traits import traits as find_traits
from axibench.model.fields import ANY_KEY, Field, field_tree

SIZE = 4
_TITLE = 120  # characters, beyond which a text is a body
# For each role, the names that fill it, best first, less the record's own noun: InstanceId in Instances is `id`.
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
_DIAGNOSTIC = ("filename file_path file path", "row line line_number", "code rule_id rule check_id symbol", "message")
_SECTIONS = frozenset({"metadata", "spec", "status", "state", "location", "change", "node", "attributes", "fields"})
_NAMED_BY = {"state": "name", "status": "name", **dict.fromkeys(("user", "author", "owner", "assignee"), "login")}
_UNFIT = frozenset({"always null", "always empty", "long text", "url"})


class _Candidate(NamedTuple):
    name: str  # as --fields takes it
    meaning: str
    field: Field
    distance: int  # from the record


def suggest(record: Field, traits: Mapping[Field, list[str]]) -> list[str]:
    """Nothing if the record is already that small. The real rows may lie further down, as instances in reservations."""
    if sum(not field.children for field in record.walk()) <= SIZE:
        return []
    options, weights = [], _characters(record)
    for rows, above in _record_levels(record, "", []):
        usable = [each for each in above if _usable(each, traits[each.field])]
        chosen = _fill(_DIAGNOSTIC, usable)
        if len(chosen) < SIZE:
            usable = [each for each in usable if each.meaning == "title" or _median_length(each.field) <= _TITLE]
            chosen = _fill(_ROLES, usable)
        bulk = weights[rows] / max(weights[record], 1)
        keyed = rows.name == ANY_KEY and rows is not record  # then the key is the identifier
        if len(chosen) < 2 and not rows.values[1:]:
            continue  # one object with too little to know it by, such as a tool's settings
        merit = len(chosen) + keyed + (1.5 if rows is record else 2 * bulk - 0.5 * (rows.depth - record.depth - 2))
        chosen = _fill([_DETAILS] * SIZE, usable, chosen)
        spare = [each for each in usable if each not in chosen and each.distance == 0 and _is_brief(each, traits)]
        if rows is record or bulk >= 0.1:
            options.append((merit, [*chosen, *spare[: max(0, SIZE - 1 - len(chosen))]]))
    best = [each.name for each in max(options, key=lambda option: option[0], default=(0, []))[1]]
    return best if best[1:] or f"{ANY_KEY}." in "".join(best) else []


def suggest_for(rows: list[Any]) -> list[str]:
    root = field_tree(rows)
    return suggest(root.element(), find_traits(root))


def _characters(record: Field) -> dict[Field, int]:
    """Roughly how much text each field takes, with its children."""
    weights: dict[Field, int] = {}
    for field in reversed(list(record.walk())):
        below = sum(map(weights.__getitem__, field.children)) if field.children else len(str(field.values))
        weights[field] = len(field.key) * len(field.values) + below
    return weights


def _record_levels(record: Field, prefix: str, above: list[_Candidate]) -> Iterator[tuple[Field, list[_Candidate]]]:
    """The record, and the lists and maps of objects below it, each with the fields that could stand for it."""
    noun = set(_words(_owner(record).key.rstrip("s")))
    own = list(_candidates(record, prefix, noun, 0))
    yield record, [*own, *above]
    inherited = [each._replace(distance=2) for each in own if each.meaning in _DIAGNOSTIC[0].split()]
    for field in record.children if prefix.count(".") < 2 else ():
        rows = next((child for child in (field, *field.children) if child.name == ANY_KEY), field.item)
        if rows and rows.children and field is not record.item:
            path = f"{prefix}{field.key}." + f"{ANY_KEY}." * (rows.name == ANY_KEY and rows is not field)
            yield from _record_levels(rows, path, inherited)


def _owner(record: Field) -> Field:
    return _owner(record.parent) if record.parent and record.name in ("[]", ANY_KEY) else record


def _candidates(parent: Field, prefix: str, noun: set[str], distance: int) -> Iterator[_Candidate]:
    for field in parent.children:
        key = field.key.lower()
        if field is parent.item or "," in key or len(field.values) < 0.6 * len(parent.values):
            continue
        label = next((child for child in field.children if child.key.lower() == _NAMED_BY.get(key)), None)
        if label:
            yield _Candidate(f"{prefix}{field.key}.{label.key}", key, label, distance)
        elif not field.element().children:
            words = _words(field.key)
            meaning = "_".join([word for word in words[:-1] if word not in noun] + words[-1:])
            yield _Candidate(prefix + field.key, meaning, field, distance)
        elif key in _SECTIONS and distance < 2:
            yield from _candidates(field, f"{prefix}{field.key}.", noun, distance + (key not in ("metadata", "node")))


def _words(key: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z0-9]+", key)] or [key]


def _usable(candidate: _Candidate, traits: list[str]) -> bool:
    values = candidate.field.element().values
    filled = sum(value is not None and value != "" for value in values)
    essential = candidate.meaning in ("title", "message", "summary") and traits == ["long text"]
    is_url = "://" in str(values[0])[:20]
    return filled >= 0.5 * len(values) and not is_url and (essential or _UNFIT.isdisjoint(traits))


def _is_brief(candidate: _Candidate, traits: Mapping[Field, list[str]]) -> bool:
    return not traits[candidate.field] and _median_length(candidate.field) <= 30


def _median_length(field: Field) -> int:
    sample = sorted(len(str(value)) for value in field.values[:25])
    return sample[len(sample) // 2]


def _fill(
    roles: tuple[str, ...] | list[str], usable: list[_Candidate], chosen: list[_Candidate] | None = None
) -> list[_Candidate]:
    """Adds the best field for each role in turn, never two with the same values."""
    chosen = list(chosen or [])
    for role in roles[: SIZE - len(chosen)]:
        names = role.split()
        fitting = [
            each
            for each in usable
            if each.meaning in names and all(each.field.values != other.field.values for other in chosen)
        ]
        chosen += sorted(fitting, key=lambda each: names.index(each.meaning) + 3 * each.distance)[:1]
    return chosen
