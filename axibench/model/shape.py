"""Where a payload keeps its records: the rows of a list, or the one object of a detail view."""

from typing import Any, NamedTuple

Keys = tuple[str, ...]

_IDENTITY = frozenset({"id", "uuid", "number", "name", "title", "key", "error"})


class Collection(NamedTuple):
    at: Keys  # the keys that lead from the root to the rows
    rows: list[Any]
    rest: dict[str, Any]  # everything else in the envelope, such as a total or hints


def is_rows(value: Any) -> bool:
    return type(value) is list and set(map(type, value)) == {dict}


def find_collection(value: Any) -> Collection | None:
    """The list that the payload is about, or None for a single object that merely has lists in it."""
    if type(value) is list:
        return Collection((), value, {})
    if type(value) is not dict:
        return None
    main = [key for key in value if key != "help"]
    found = [
        Collection((key, *inner.at), inner.rows, inner.rest)
        for key in main
        if (inner := find_collection(value[key])) and (is_rows(inner.rows) or (inner.rows and _alone(key, value)))
    ]
    if not found:
        return None
    best = max(found, key=lambda candidate: _weight(candidate.rows)) if found[1:] else found[0]
    key = best.at[0]
    rest = {name: best.rest if name == key else item for name, item in value.items() if name != key or best.rest}
    beside = [value[name] for name in main if name != key]
    plain_envelope = (
        len(best.at) == 1
        and len(beside) <= 5
        and not any(map(is_rows, beside))
        and _IDENTITY.isdisjoint(name.lower() for name in main)
    )
    if plain_envelope or not rest or _weight(best.rows) >= 2 * len(str({**rest, "help": 0})):
        return best._replace(rest=rest)
    return None


def wrapper_key(value: Any) -> str | None:
    """The key of `{"task": {...}}` or `{"tasks": [...]}`, hints aside."""
    if type(value) is not dict or len(value) - ("help" in value) != 1:
        return None
    key: str = next(name for name in value if name != "help")
    return key if value[key] and type(value[key]) in (dict, list) else None


def is_error(value: Any) -> bool:
    return type(value) is dict and bool(value.get("error") or (value.get("errors") and "message" in value))


def _alone(key: str, parent: dict[str, Any]) -> bool:
    """Whether a list of scalars is the subject: nothing stands beside it but hints and counts."""
    return all(name in (key, "help") or "count" in name.lower() or "total" in name.lower() for name in parent)


def _weight(rows: list[Any]) -> int:
    sample = rows[:: len(rows) // 20 + 1]
    return len(str(sample)) * len(rows) // len(sample)
