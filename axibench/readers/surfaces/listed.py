"""A command as a help page lists it."""

from collections.abc import Iterable
from typing import NamedTuple

from axibench.model.surface import Path


class Listed(NamedTuple):
    name: str
    summary: str = ""
    args: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    verbs: tuple["Listed", ...] = ()  # the commands below it that the same page lists, as in `store path`
    doubtful: bool = False  # it may be an argument without brackets, as in `add file`


def nested(path: Path, last: Listed) -> Listed:
    """`last`, under each of the groups in `path`."""
    for name in reversed(path):
        last = Listed(name, verbs=(last,))
    return last


def merged(entries: Iterable[Listed]) -> list[Listed]:
    """Each name once, as it first stands, with the verbs of all its entries."""
    found: dict[str, Listed] = {}
    verbs: dict[str, list[Listed]] = {}
    for entry in entries:
        first = found.setdefault(entry.name, entry)
        found[entry.name] = first._replace(summary=first.summary or entry.summary)
        verbs.setdefault(entry.name, []).extend(entry.verbs)
    return [entry._replace(verbs=tuple(merged(verbs[name]))) for name, entry in found.items()]
