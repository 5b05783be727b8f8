"""Rewrites a CLI's help so that what most pages repeat stands on the root page alone."""

from collections import Counter
from itertools import groupby

from axibench.model.surface import Surface

_LEAST_PAGES = 3  # on fewer, the root page would gain about what the others lose
_LEAST_LINES = 3  # in a row; fewer are headings or a lone `--help`, which every page needs


def stated_once(surface: Surface) -> Surface:
    """A page that loses a block gains a line that says where it is, and the root page gains what it lacked."""
    root = surface.commands[0].page
    if root is None:
        return surface
    pages = list(dict.fromkeys(each.page for each in surface.commands if each.page and each.page != root))
    uses = Counter(line for page in pages for line in set(page.splitlines()) if line.strip())
    common = {line for line, number in uses.items() if number >= _LEAST_PAGES and number > len(pages) / 2}
    pointer = f"\nShared options and notes: see `{surface.name} --help`\n"
    rewritten: dict[str | None, str] = {}
    moved: list[str] = []
    for page in pages:
        kept, taken = _without_blocks(page, common)
        if taken:
            rewritten[page] = "\n".join(kept) + pointer
            moved += taken
    on_root = set(root.splitlines())
    rewritten[root] = root + "".join(f"{line}\n" for line in dict.fromkeys(moved) if line not in on_root)
    commands = (each._replace(page=rewritten.get(each.page, each.page)) for each in surface.commands)
    return surface._replace(commands=tuple(commands))


def _without_blocks(page: str, common: set[str]) -> tuple[list[str], list[str]]:
    """The lines that stay, and those that go. A block is a run of common lines, with the blank ones among them."""
    kept: list[str] = []
    taken: list[str] = []
    for is_shared, lines in groupby(page.splitlines(), key=lambda line: line in common or not line.strip()):
        run = list(lines)
        written = [line for line in run if line.strip()]
        if is_shared and len(written) >= _LEAST_LINES:
            taken += written
        else:
            kept += run
    return kept, taken
