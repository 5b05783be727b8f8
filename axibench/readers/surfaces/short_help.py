"""Samples what `-h` prints, since some tools keep a far shorter page there than under `--help`.

`-h` can mean anything, such as a host or "human-readable", and so can run a command. It is asked for only confined.
"""

import re
from collections.abc import Callable

from axibench.execution.probing import Prober
from axibench.model.run import Confinement, Run
from axibench.model.surface import Command, Surface, words_to_run
from axibench.readers.surfaces.help_page import Page

_SAMPLE = 8  # pages below the root: enough for a ratio, and few beside a crawl
_SHORTER = 0.9  # of the long page's length; above it, the two differ in a hint or in wrapping
_LEAST_FLAGS = 0.5  # of the long page's: a short page may hide the rarer ones, but a usage error lists none
_ROW_OF_H = re.compile(r"(?m)^[^\w\n-]*(?:--[\w-]+[ ,|]+)?-h(?![\w-]).*")
_MEANS_HELP = re.compile(r"(?i)\b(?:help|usage|summary)\b")


def with_short_help(surface: Surface, prober: Prober, page_for: Callable[..., Run | None]) -> Surface:
    """`page_for` runs the tool with the words that it is given, and gives None unless that printed a page."""
    if prober.confinement is not Confinement.CONFINED:
        return surface
    root, sample = surface.commands[0], _spread_by_size(surface)
    if not sample:
        return surface

    def read(command: Command) -> Command:
        if _has_another_meaning(command.page or ""):
            return command._replace(short_page=command.page)
        run = page_for(*words_to_run(command.path), "-h")
        if run is None or run.exit_code or not _is_short_form(run.printed, command, surface.name):
            return command._replace(short_page=command.page)
        return command._replace(short_page=run.printed)

    # Most tools print one page for both flags, and two runs show that.
    *others, largest = sample
    asked = list(prober.pool.map(read, [root, largest]))
    if all(each.short_page == each.page for each in asked):
        return surface
    by_path = {each.path: each for each in [*asked, *prober.pool.map(read, others)]}
    return surface._replace(commands=tuple(by_path.get(each.path, each) for each in surface.commands))


def _spread_by_size(surface: Surface) -> list[Command]:
    """The middle page of each equal part of the pages, the smallest first."""
    root = surface.commands[0]
    own = [each for each in surface.commands if each.page and each.page != root.page and each.path[-1:] != ("help",)]
    own.sort(key=lambda each: len(each.page or ""))
    parts = min(_SAMPLE, len(own))
    return [own[int((part + 0.5) * len(own) / parts)] for part in range(parts)]


def _has_another_meaning(page: str) -> bool:
    """As in `docker run`, where it names a host. This spares a run; confinement is what makes one safe."""
    rows = _ROW_OF_H.findall(page)
    return bool(rows) and not any(map(_MEANS_HELP.search, rows))


def _is_short_form(text: str, command: Command, program: str) -> bool:
    """Whether it is this command's page in fewer words, and not its output or a complaint."""
    if len(text) > _SHORTER * len(command.page or ""):
        return False
    short, long = Page(text, command.path, program), Page(command.page or "", command.path, program)
    if not (short.usage or short.flags()):
        return False
    if long.commands() and not short.commands():
        return False
    return len(set(short.flags()).intersection(command.flags)) >= _LEAST_FLAGS * len(command.flags)
