"""Keeps a crawl's commands a tree: no loop, and no command twice under two names.

`order` holds, for each path, the names that its page lists.
"""

from collections import defaultdict

from axibench.model.surface import Command, Path
from axibench.readers.surfaces.help_page import Page

_PROGRAM_WORDS = 3  # the most that open a usage line before the command, as in `python -m tool`


def is_loop(path: Path, names: list[str], order: dict[Path, list[str]]) -> bool:
    """Whether a page lists just what one above it did, the way down to itself included."""
    return any(step in names and {*names, "help"} == {*order[path[:at]], "help"} for at, step in enumerate(path))


def in_order(path: Path, found: dict[Path, Command], order: dict[Path, list[str]]) -> list[Command]:
    """Depth first, as the pages list them, less the aliases that only their own pages give away."""
    parent = found[path]
    children = [found[*path, name] for name in order.get(path, ()) if (*path, name) in found]
    names_by_page: dict[str | None, list[str]] = defaultdict(list)
    for child in children:
        names_by_page[child.page].append(child.path[-1])
    commands = [parent]
    for child in children:
        if child.page == parent.page or not _is_alias(child, names_by_page[child.page]):
            commands += in_order(child.path, found, order)
    return commands


def _is_alias(command: Command, sharing_its_page: list[str]) -> bool:
    """Whether its usage line names a sibling with the same page, and not the command itself."""
    if not command.page or len(sharing_its_page) == 1:
        return False
    usage = Page(command.page).usage.split()[: _PROGRAM_WORDS + len(command.path)]
    return command.path[-1] not in usage and any(name in usage for name in sharing_its_page)
