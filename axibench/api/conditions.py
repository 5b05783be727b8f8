"""Turns the ways of giving logs to `session` into conditions, each with its paths and rows."""

import io
import os
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import TYPE_CHECKING, Any, NamedTuple, Union

from axibench.api.sources import is_path
from axibench.model.errors import UsageError

if TYPE_CHECKING:
    import pandas

Row = Mapping[str, Any]
LogSource = Union[str, os.PathLike[str], Iterable[Any], "pandas.DataFrame"]


class Place(NamedTuple):
    """A path, or the rows of one session."""

    path: str = ""
    rows: Sequence[Row] = ()
    condition: str = ""  # empty unless conditions are set side by side
    is_local: bool = False  # a harness's own folder, which may hold no log, and much else


def places_of(logs: Sequence[Any], local: bool, group: bool) -> list[Place]:
    given = [log for log in logs if log is not None]
    if any(map(_names_conditions, given)):
        if len(given) > 1 or local:
            raise UsageError("a mapping of conditions must hold every log", "Give each other log a name in it too")
        return _of_conditions(given[0])
    places = _places(given)
    if given and not places and not local:
        raise UsageError("the list of logs is empty", "Check the pattern that made it")
    if group and len(places) < 2:
        raise UsageError("--group needs a path for each condition", "Give two or more, such as logs/gh logs/gh-axi")
    if local:
        from axibench.readers.transcripts.locations import local_folders

        places += [Place(folder, is_local=True) for folder in local_folders()]
    return _each_a_condition(places) if group else places


def _of_conditions(conditions: Mapping[Any, Any]) -> list[Place]:
    if not conditions:
        raise UsageError("the mapping of conditions is empty", 'Give one such as {"gh": "logs/gh"}')
    places = []
    for name, logs in conditions.items():
        found = _places([logs])
        if not found:
            raise UsageError(f"the condition '{name}' has no logs", "Check the pattern that made its list")
        places += [place._replace(condition=str(name)) for place in found]
    return places


def _places(sources: Iterable[Any]) -> list[Place]:
    """Rows that stand together are one session."""
    places, rows = [], []
    for source in sources:
        if is_path(source):
            places.append(Place(os.path.expanduser(source)))
        elif isinstance(source, Mapping):
            rows.append(source)
        elif source is not None:
            places += _places(_members(source))
    return [*places, Place(rows=rows)] if rows else places


def _members(source: Any) -> Iterable[Any]:
    if hasattr(source, "columns") and hasattr(source, "to_dict"):  # a DataFrame, told without importing pandas
        return list(source.to_dict("records"))
    if isinstance(source, Set):
        return sorted(source, key=str)  # so that a result does not change from run to run
    if isinstance(source, Iterable) and not isinstance(source, bytes | io.IOBase):
        return source
    raise UsageError(
        f"session cannot read logs from a value of type {type(source).__name__}",
        "Give paths, or rows or a DataFrame with the columns command and output",
    )


def _names_conditions(source: Any) -> bool:
    return isinstance(source, Mapping) and not ("command" in source and "output" in source)


def _each_a_condition(places: Sequence[Place]) -> list[Place]:
    named: dict[str, Place] = {}
    for place in places:
        name = os.path.basename(os.path.abspath(place.path)) if place.path else "rows"
        if name.startswith("-"):  # Claude Code names a project's folder after its whole path, which is not to be shown
            name = name.rpartition("-")[2]
        if name in named:
            name = f"{name} ({len(named) + 1})"
        named[name] = place._replace(condition=name)
    return list(named.values())
