"""Value -> smaller value: select, fields, truncate, limit, and the cuts that `profile` tries."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from axibench.model.errors import AxibenchError, UsageError
from axibench.model.fields import ANY_KEY, field_tree
from axibench.model.shape import Keys, find_collection, is_rows, wrapper_key

_KEYS_SHOWN = 20  # in an error, which should fit on a line or two
# Limits on the search for names like a mistyped one, so that the error is quick on a large payload.
_ROWS_SEARCHED, _NAMES_SEARCHED = 200, 20_000
_SUGGESTIONS = 3  # of each kind: names that end alike, and names that are spelled alike
_LIKENESS = 0.5  # below difflib's usual 0.6, since a dotted prefix makes the right name look less alike
_NAMES_SHOWN = 12  # where none is alike


class Step(NamedTuple):
    option: str  # as the user would type it
    cut: Callable[[Any], Any]


class Records(NamedTuple):
    """The entries that a cut acts on."""

    at: Keys  # the keys that lead from the root to them
    rows: list[Any]


class Cuts(NamedTuple):
    fields: Sequence[str] = ()
    truncate: int | None = None
    limit: int | None = None

    def steps(self) -> list[Step]:
        """Each cut that was asked for, named as its option, in the order they are applied."""
        fields, length, rows = self.fields, self.truncate, self.limit
        steps: list[Step] = []
        if fields:
            steps.append(Step(f"--fields {','.join(fields)}", lambda value: keep_fields(value, fields)))
        if length is not None:
            steps.append(Step(f"--truncate {length}", lambda value: truncate(value, length)))
        if rows is not None:
            steps.append(Step(f"--limit {rows}", lambda value: limit(value, rows)))
        return steps

    def apply(self, value: Any) -> Any:
        for step in self.steps():
            value = step.cut(value)
        return value


def select(value: Any, expression: str) -> Any:
    from axibench.model.query import search  # JMESPath is slow to import

    try:
        found = search(expression, value)
    except (ValueError, TypeError, OverflowError, RecursionError) as error:
        cause = " ".join(str(error).split())[:200]
        fix = """Write a path such as items[].metadata, with an odd key in double quotes: 'items[]."disc-max"'"""
        raise UsageError(f"--select is not usable JMESPath: {cause}", fix) from None
    if found is None or (found == [] and re.search(r"[\]*]\.", expression)):
        names = ", ".join(islice(field_names([value]), _KEYS_SHOWN))
        fix = f"Its keys are: {names or 'none'}"
        if type(value) is list and not expression.startswith("["):
            fix = f"Start a list's path with []. {fix}"
        raise AxibenchError(f"--select {expression} matches nothing", fix)
    return found


def records(value: Any) -> Records:
    """Where the objects that `--fields` acts on are, and those objects."""
    found = find_collection(value)
    if found:
        return Records(found.at, found.rows)
    key = wrapper_key(value)
    return Records((key,), [value[key]]) if key else Records((), [value])


def keep_fields(value: Any, fields: Sequence[str]) -> Any:
    """Only these fields of each row, in this order. What stands beside the rows, such as a total, stays."""
    at, rows = records(value)
    if not rows:
        return value
    tree: dict[str, Any] = {}
    for field in fields:
        keys = _find(at, rows, field)
        if keys is None:
            raise _no_such_field(field, rows)
        _add_path(tree, keys)
    return _changed(value, at, lambda subject: _keep(subject, tree))


def _add_path(tree: dict[str, Any], keys: Keys) -> None:
    """In the tree, None stands for a whole field."""
    branch = tree
    for key in keys[:-1]:
        branch = branch.setdefault(key, {})
        if branch is None:  # a field above this one is already kept whole
            return
    branch[keys[-1]] = None


def has_field(value: Any, field: str) -> bool:
    return _find(*records(value), field) is not None


def truncate(value: Any, length: int) -> Any:
    """Long text is cut and says how long it was. Text is left whole where the hint would make it longer."""
    if type(value) is str:
        if len(value) <= length:
            return value
        return min(value, f"{value[:length]}... (truncated, {len(value)} chars total)", key=len)
    if type(value) is dict:
        return {key: truncate(item, length) for key, item in value.items()}
    return [truncate(item, length) for item in value] if type(value) is list else value


def limit(value: Any, rows: int) -> Any:
    """The first rows, under `count: N of M`."""
    found = find_collection(value)
    at, entries = Records(found.at, found.rows) if found else _keyed_rows(value)
    if len(entries) <= rows:
        return value
    cut = _changed(value, at, lambda every: every[:rows] if found else dict(islice(every.items(), rows)))
    members = cut if at else {"items": cut}
    key = "count"
    while key in members:
        key = f"shown_{key}"
    return {key: f"{rows} of {len(entries)}", **members}


def drop_empty(value: Any) -> Any:
    """Without the fields that are null, "", [] or {}. An empty state, at the root, is left to say so."""

    def pruned(item: Any) -> Any:
        if type(item) is list:
            return [pruned(each) if type(each) in (dict, list) else each for each in item]
        members = ((key, pruned(each) if type(each) in (dict, list) else each) for key, each in item.items())
        return {key: each for key, each in members if each or each == 0}

    return (pruned(value) or value) if type(value) in (dict, list) else value


def hoist_constants(value: Any) -> Any:
    """Columns that are the same on every row are written once, under `every_row`."""
    found = find_collection(value)
    if found is None or len(found.rows) < 2 or not is_rows(found.rows) or "every_row" in found.rest:
        return value
    same = {
        key: item
        for key, item in found.rows[0].items()
        if all(key in row and row[key] == item and type(row[key]) is type(item) for row in found.rows)
    }
    if not same:
        return value
    cut = _changed(value, found.at, lambda rows: [{k: v for k, v in row.items() if k not in same} for row in rows])
    return {"every_row": same, **(cut if found.at else {"items": cut})}


def drop_wrapper(value: Any) -> Any:
    key = wrapper_key(value)
    return value[key] if key and len(value) == 1 and key != "error" else value


def field_names(rows: list[Any], prefix: str = "") -> Iterator[str]:
    """Every dotted name that `--fields` accepts for these rows."""
    columns: dict[str, list[Any]] = {}
    for key, item in chain.from_iterable(map(dict.items, _objects(rows))):
        columns.setdefault(key, []).append(item)
    for key, column in columns.items():
        yield prefix + key
        yield from field_names(column, f"{prefix}{key}.")


def _keyed_rows(value: Any) -> Records:
    """The largest map from names to objects, such as npm's `dependencies`, at the root or just under it."""
    root = field_tree(value)
    maps = [each for field in (root, *root.children) for each in field.children if each.name == ANY_KEY]
    largest = max(maps, key=lambda each: len(each.values), default=None)
    if largest is None or largest.parent is None or largest.parent.name == ANY_KEY:
        return Records((), [])
    at = () if largest.parent is root else (largest.parent.key,)
    return Records(at, list(largest.parent.values[0]))


def _changed(value: Any, at: Keys, change: Callable[[Any], Any]) -> Any:
    return {**value, at[0]: _changed(value[at[0]], at[1:], change)} if at else change(value)


def _objects(items: list[Any]) -> list[dict[str, Any]]:
    """The objects among these items, looking through lists."""
    inner = [each for item in items if type(item) is list for each in item]
    return [item for item in items if type(item) is dict] + (_objects(inner) if inner else [])


def _find(at: Keys, rows: list[Any], field: str) -> Keys | None:
    """A field may be named from the row, or by its whole path as `profile` prints it, quotes and all."""
    name = field.replace("[]", "").lstrip(".")
    bare = name.replace('"', "")
    spellings = dict.fromkeys([name, bare, bare.removeprefix("".join(f"{key}." for key in at))])
    return next(filter(None, (_locate(rows, each) for each in spellings)), None)


def _locate(rows: list[Any], name: str) -> Keys | None:
    """The keys that a dotted name stands for. A key may have dots of its own, as a Kubernetes label has."""
    objects = _objects(rows)
    if any(name in row for row in objects):
        return (name,)
    for dot in re.finditer(r"\.", name):
        key = name[: dot.start()]
        inner = [row[key] for row in objects if key in row]
        if key == ANY_KEY:
            inner = [item for row in objects for item in row.values()]
        if inner and (rest := _locate(inner, name[dot.end() :])):
            return (key, *rest)
    return None


def _keep(value: Any, tree: dict[str, Any] | None) -> Any:
    if tree is not None and type(value) is list:
        return [_keep(item, tree) for item in value]
    if tree is not None and type(value) is dict:
        if ANY_KEY in tree:
            tree = dict.fromkeys(value, tree[ANY_KEY]) | tree
        return {key: value[key] if sub is None else _keep(value[key], sub) for key, sub in tree.items() if key in value}
    return value


def _no_such_field(field: str, rows: list[Any]) -> AxibenchError:
    from difflib import get_close_matches

    names = list(islice(field_names(rows[:_ROWS_SEARCHED]), _NAMES_SEARCHED))
    end_alike = [name for name in names if name.lower().rpartition(".")[2] == field.lower()]
    spelled_alike = get_close_matches(field, names, _SUGGESTIONS, _LIKENESS)
    nearest = list(dict.fromkeys([*end_alike[:_SUGGESTIONS], *spelled_alike])) or names[:_NAMES_SHOWN]
    return AxibenchError(f"no field is named '{field}'", f"Nearest: {', '.join(nearest)}" if names else "It has none")
