"""Crawls a real CLI's help. It asks only for the help of commands that a page lists.

`--help` can run a command. So the tool's own `help` command is used wherever it gives the same page on a harmless
command. Elsewhere, a command whose name says that it changes things is listed, and not read.
"""

import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from axibench.execution.probing import Prober
from axibench.model.errors import AxibenchError
from axibench.model.run import Run, Stop
from axibench.model.secrets import last_line
from axibench.model.surface import CLI, Command, Path, Surface, Unread, changes_things, words_to_run
from axibench.readers.command_names import tool_name
from axibench.readers.surfaces.help_page import Listed, Page

CHANGES_THINGS = "its name says that it changes things"
_SAFEST = ("list", "ls", "version", "status", "show", "view", "get", "info", "search", "check", "config")
_REFUSAL = re.compile(
    r"(?i)unknown (?:sub)?command|no such command|invalid choice|unrecognized (?:sub)?command|unknown help topic"
)
_MANUAL = re.compile(r"(?i)\A\s*[\w-]+\(\d\w*\) {3}|no manual entry|no man viewer|system has been minimized")
_UNREAD_WHEN_STOPPED = {
    Stop.MISSING: Unread.NO_PAGE,
    Stop.TIMED_OUT: Unread.TIMED_OUT,
    Stop.TOO_MUCH_OUTPUT: Unread.TOO_MUCH_OUTPUT,
}


class Limits(NamedTuple):
    depth: int = 5
    pages: int = 2000
    mutating: bool = False  # whether to read commands that change things with --help too


class Crawl:
    def __init__(self, tool: Sequence[str], prober: Prober, limits: Limits, folder: str | None = None) -> None:
        self._tool, self._prober, self._limits, self._folder = tool, prober, limits, folder
        self._name = tool_name(tool)
        self._runs: dict[Path, Run] = {}
        self._flag = "--help"
        self._has_help_command = False
        self._root_page = prober.pool.submit(self._ask, "--help")  # started at once, so the caller can work meanwhile

    def surface(self, progress: Callable[[int, int], None] | None = None) -> Surface:
        root, listed = self._root()
        self._choose_method(listed, root.page or "")
        found: dict[Path, Command] = {(): root}
        order: dict[Path, list[str]] = {(): [each.name for each in listed]}
        waiting: dict[Future[tuple[Command, list[Listed]] | None], Path] = {}

        def queue(parent: Path, entries: list[Listed]) -> None:
            for entry in entries:
                path, above = (*parent, entry.name), [found[parent[:depth]].page for depth in range(len(parent) + 1)]
                found[path] = Command(path, entry.summary, entry.args)
                if len(path) > self._limits.depth:
                    found[path] = found[path]._replace(unread=Unread.PAST_DEPTH, note="past --depth")
                elif len(found) > self._limits.pages:
                    found[path] = found[path]._replace(unread=Unread.PAST_MAX_PAGES, note="past --max-pages")
                else:
                    changes = _changes(entry, parent, order[parent])
                    waiting[self._prober.pool.submit(self._read, found[path], above, changes)] = path

        queue((), listed)
        while waiting:
            # In order, so that the page limit cuts the same commands on every run. The pool works ahead meanwhile.
            future = next(iter(waiting))
            path, outcome = waiting.pop(future), future.result()
            if outcome is None:
                del found[path]
                continue
            found[path], entries = outcome
            entries = [each for each in entries if each.name != "help"]  # the same command as the root's
            names = [each.name for each in entries]
            if not _is_loop(path, names, order):
                order[path] = names
                queue(path, entries)
            if progress:
                progress(len(found) - len(waiting), len(found))
        return Surface(self._name, CLI, tuple(_in_order((), found, order)))

    def _root(self) -> tuple[Command, list[Listed]]:
        run = self._root_page.result()
        if run.stopped or not run.output.strip():
            cause = run.stopped.message if run.stopped else f"it exited {run.exit_code} and printed nothing"
            raise AxibenchError(f"{self._name} --help: {cause}", "Check that it prints a help page, from any folder")
        page = Page(run.printed, (), self._name)
        listed = page.commands()
        if run.exit_code and not (listed or page.usage or page.flags()):
            said = last_line(run.printed, run.argv)
            raise AxibenchError(
                f"{self._name} --help exited {run.exit_code}: {said}",
                "Check that it prints a help page, from any folder",
            )
        return Command((), page.summary(), page.args(), page.flags(), run.printed), listed

    def _choose_method(self, listed: list[Listed], root_page: str) -> None:
        harmless = [each.name for each in listed if each.name != "help" and not _changes(each)]
        name = min(harmless, key=lambda each: _SAFEST.index(each) if each in _SAFEST else len(_SAFEST), default=None)
        if name is not None:
            by_flag, by_command = self._prober.pool.map(
                lambda words: self._ask(*words), [(name, "--help"), ("help", name)]
            )
            if _MANUAL.search(by_flag.output):  # git's -h is the page that an agent would want
                self._flag = "-h"
            else:
                self._has_help_command = _is_page(by_command) and by_command.printed == by_flag.printed != root_page

    def _read(self, command: Command, above: list[str | None], changes: bool) -> tuple[Command, list[Listed]] | None:
        """None if the tool says that there is no such command."""
        words = words_to_run(command.path)
        run = self._ask("help", *words) if self._has_help_command else None
        if run is None or not _is_page(run) or run.exit_code or run.printed in above:
            if changes and not self._limits.mutating:
                return command._replace(unread=Unread.UNSAFE, note=CHANGES_THINGS), []
            run = self._ask(*words, self._flag)
        if run.stopped or not _is_page(run):
            if run.exit_code and _REFUSAL.search(run.output) and words[-1] in run.output and words[-1] != "help":
                return None
            return _without_page(command, run), []
        page, shared = Page(run.printed, command.path, self._name), run.printed in above
        own = command._replace(
            summary=command.summary or ("" if shared else page.summary()), page=run.printed, flags=page.flags()
        )
        if shared or words[-1] == "help":
            return own, []
        return own._replace(args=page.args() or own.args), page.commands()

    def _ask(self, *words: str) -> Run:
        if words not in self._runs:
            self._runs[words] = self._prober.run_aside(self._tool, words, self._folder)
        return self._runs[words]


def _changes(entry: Listed, parent: Path = (), siblings: Sequence[str] = ()) -> bool:
    return any(changes_things((*parent, name), siblings, entry.summary) for name in (entry.name, *entry.aliases))


def _without_page(command: Command, run: Run) -> Command:
    if run.stopped:
        return command._replace(unread=_UNREAD_WHEN_STOPPED[run.stopped.reason], note=run.stopped.message)
    return command._replace(unread=Unread.NO_PAGE, note="it printed no help page")


def _is_loop(path: Path, names: list[str], order: dict[Path, list[str]]) -> bool:
    """Whether a page lists just what one above it did, the way down to itself included."""
    return any(step in names and {*names, "help"} == {*order[path[:at]], "help"} for at, step in enumerate(path))


def _is_page(run: Run) -> bool:
    """Some tools print their help on standard error, or exit with an error after it."""
    if run.stopped or not run.output.strip():
        return False
    return run.exit_code == 0 or (
        bool(re.search(r"(?im)^[^\w\n]*usage\b", run.output))
        and not re.search(r"(?im)^(?:[\w .-]+: )?error\b", run.output)
        and not _REFUSAL.search(run.output)
    )


def _in_order(path: Path, found: dict[Path, Command], order: dict[Path, list[str]]) -> list[Command]:
    """Depth first, as the pages list them, less the aliases that only their own pages give away."""
    siblings = [found[*path, name] for name in order.get(path, ()) if (*path, name) in found]
    first_with: dict[str | None, list[str]] = {}
    for each in siblings:
        first_with.setdefault(each.page, []).append(each.path[-1])
    commands = [found[path]]
    for each in siblings:
        twins = first_with[each.page] if each.page and each.page != found[path].page else []
        usage = Page(each.page or "").usage.split()[: len(each.path) + 3] if twins[1:] else []
        if each.path[-1] in usage or set(twins).isdisjoint(usage):
            commands += _in_order(each.path, found, order)
    return commands
