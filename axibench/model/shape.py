"""Where a payload keeps its records: the rows of a list, or the one object of a detail view."""

from typing import Any, NamedTuple

Keys = tuple[str, ...]

MOST_FIELDS = 4  # in a list's row: AXI asks for three or four

# Fields that make an object a record of its own, and no mere envelope around a list.
_IDENTITY = frozenset({"id", "uuid", "number", "name", "title", "key", "error"})
_ENVELOPE_FIELDS = 5  # the most that stand beside a page of rows: a total, a cursor and the like
_OUTWEIGHS = 2  # rows that are this many times as long as all else are the subject, whatever stands beside them
_SAMPLED_ROWS = 20  # enough to estimate a list's length as text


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
    candidates = []
    for key in main:
        inner = find_collection(value[key])
        if inner and inner.rows and (is_rows(inner.rows) or _alone(key, value)):
            candidates.append(inner._replace(at=(key, *inner.at)))
    if not candidates:
        return None
    best = candidates[0]
    if len(candidates) > 1:
        best = max(candidates, key=lambda candidate: _weight(candidate.rows))
    rest = dict(value)
    if best.rest:
        rest[best.at[0]] = best.rest
    else:
        del rest[best.at[0]]
    if not rest or _is_envelope(value, main, best.at) or _outweighs(best.rows, rest):
        return best._replace(rest=rest)
    return None


def _is_envelope(value: dict[str, Any], main: list[str], at: Keys) -> bool:
    """Whether the object is only there to carry the list at these keys."""
    beside = [value[name] for name in main if name != at[0]]
    return (
        len(at) == 1
        and len(beside) <= _ENVELOPE_FIELDS
        and not any(map(is_rows, beside))
        and _IDENTITY.isdisjoint(name.lower() for name in main)
    )


def _outweighs(rows: list[Any], rest: dict[str, Any]) -> bool:
    without_hints = {**rest, "help": 0}
    return _weight(rows) >= _OUTWEIGHS * len(str(without_hints))


def wrapper_key(value: Any) -> str | None:
    """The key of `{"task": {...}}` or `{"tasks": [...]}`, hints aside."""
    if type(value) is not dict or len(value) > 2:  # the wrapper, and its hints
        return None
    main: list[str] = [name for name in value if name != "help"]
    if len(main) != 1:
        return None
    key = main[0]
    return key if value[key] and type(value[key]) in (dict, list) else None


def is_error(value: Any) -> bool:
    return type(value) is dict and bool(value.get("error") or (value.get("errors") and "message" in value))


def _alone(key: str, parent: dict[str, Any]) -> bool:
    """Whether a list of scalars is the subject: nothing stands beside it but hints and counts."""
    return all(name in (key, "help") or "count" in name.lower() or "total" in name.lower() for name in parent)


def _weight(rows: list[Any]) -> int:
    """About how many characters the rows take."""
    sample = rows[:: len(rows) // _SAMPLED_ROWS + 1]
    return len(str(sample)) * len(rows) // len(sample)
