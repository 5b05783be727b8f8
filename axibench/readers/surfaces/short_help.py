"""Samples what `-h` prints, since some tools keep a far shorter page there than under `--help`.

`-h` can mean anything, such as a host or "human-readable", and so can run a command. It is asked for only confined.
"""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future

from axibench.execution.probing import Prober
from axibench.model.run import Confinement, Run
from axibench.model.surface import Command, Surface, words_to_run
from axibench.readers.surfaces.help_page import Page

_SAMPLE = 8  # pages below the root: enough for a ratio, and few beside a crawl
_SHORTER = 0.9  # of the long page's length; above it, the two differ in a hint or in wrapping
_LEAST_FLAGS = 0.5  # of the long page's: a short page may hide the rarer ones, but a usage error lists none
_ROW_OF_H = re.compile(r"(?m)^[^\w\n-]*(?:--[\w-]+[ ,|]+)?-h(?![\w-]).*")
_MEANS_HELP = re.compile(r"(?i)\b(?:help|usage|summary)\b")


class ShortHelp:
    """`page_for` runs the tool with the words that it is given, and gives None unless that printed a page."""

    def __init__(self, program: str, prober: Prober, page_for: Callable[..., Run | None]) -> None:
        self._program, self._prober, self._page_for = program, prober, page_for
        self._tried: Future[Command] | None = None

    def try_a_page(self, commands: Sequence[Command]) -> None:
        """Most tools print one page for both flags, and one large page shows that. It is asked for only once."""
        if self._tried is None and self._prober.confinement is Confinement.CONFINED:
            candidates = [each for each in _spread_by_size(commands) if not _has_another_meaning(each.page or "")]
            if candidates:
                self._tried = self._prober.pool.submit(self._read, candidates[-1])

    def added_to(self, surface: Surface) -> Surface:
        self.try_a_page(surface.commands)
        tried = self._tried.result() if self._tried else None
        if tried is None or tried.short_page == tried.page:
            return surface
        sample = [surface.commands[0], *_spread_by_size(surface.commands)]
        by_path = {each.path: each for each in self._prober.pool.map(self._read, sample)}
        return surface._replace(commands=tuple(by_path.get(each.path, each) for each in surface.commands))

    def _read(self, command: Command) -> Command:
        if _has_another_meaning(command.page or ""):
            return command._replace(short_page=command.page)
        run = self._page_for(*words_to_run(command.path), "-h")
        if run is None or run.exit_code or not _is_short_form(run.printed, command, self._program):
            return command._replace(short_page=command.page)
        return command._replace(short_page=run.printed)


def _spread_by_size(commands: Sequence[Command]) -> list[Command]:
    """The middle page of each equal part of the pages below the root, which is the first. The smallest comes first."""
    root = commands[0]
    own = [each for each in commands if each.page and each.page != root.page and each.path[-1:] != ("help",)]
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
