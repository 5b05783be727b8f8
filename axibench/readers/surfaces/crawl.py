"""Crawls a real CLI's help. It asks only for the help of commands that a page lists.

`--help` can run a command, so each page is asked for confined. Where nothing can confine, it keeps to the allow-list.
"""

import os
import re
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple

from axibench.execution.probing import Prober
from axibench.model.errors import AxibenchError
from axibench.model.run import Confinement, Run, Stop
from axibench.model.secrets import last_line
from axibench.model.surface import CLI, Command, Path, Surface, Unread, words_to_run
from axibench.readers.command_names import tool_name, tool_words
from axibench.readers.surfaces import allow_list
from axibench.readers.surfaces.failures import REFUSAL, is_error, is_page
from axibench.readers.surfaces.help_page import Page
from axibench.readers.surfaces.listed import Listed, merged
from axibench.readers.surfaces.short_help import ShortHelp
from axibench.readers.surfaces.tree import in_order, is_loop

# The commands to try the two ways of asking on, likeliest first to be the tool's own and not a plugin.
_PLAINEST = ("list", "ls", "version", "status", "show", "view", "get", "info", "search", "check", "config")
_MANUAL = re.compile(r"(?i)\A\s*[\w-]+\(\d\w*\) {3}|no manual entry|no man viewer|system has been minimized")
_NO_PAGE = "it printed no help page"
_NO_ROOT_PAGE = (
    "Check that it prints a help page from any folder, with no network and without writing a file. "
    "For a stdio MCP server, run `axibench disclosure --mcp -- SERVER`"
)
_UNREAD_WHEN_STOPPED = {
    Stop.MISSING: Unread.NO_PAGE,
    Stop.TIMED_OUT: Unread.TIMED_OUT,
    Stop.TOO_MUCH_OUTPUT: Unread.TOO_MUCH_OUTPUT,
}


class Limits(NamedTuple):
    depth: int = 5
    pages: int = 2000


class _Visit(NamedTuple):
    command: Command
    listed: list[Listed]  # the commands on its page


class Crawl:
    def __init__(self, tool: Sequence[str], prober: Prober, limits: Limits, folder: str | None = None) -> None:
        self._tool, self._prober, self._limits, self._folder = tool, prober, limits, folder
        self._name = tool_name(tool)
        self._runs: dict[Path, Run] = {}
        self._flag = "--help"
        self._has_help_command = False
        self.empty_home = False  # whether the tool starts only with a HOME that it can write in
        self._needed_empty_home: set[Path] = set()  # the words that gave a page only with such a HOME
        self._empty_home_first = False
        self._by_allow_list = prober.confinement is Confinement.ALLOW_LIST
        self._root_page = prober.pool.submit(self._ask_for_root)  # started at once, so the caller can work meanwhile

    def surface(self, progress: Callable[[int, int], None] | None = None, with_short_help: bool = False) -> Surface:
        short_help = ShortHelp(self._name, self._prober, self._page_for) if with_short_help else None
        root = self._root()
        self._choose_method(root.listed, root.command.page or "")
        found: dict[Path, Command] = {(): root.command}
        order: dict[Path, list[str]] = {(): [each.name for each in root.listed]}
        waiting: dict[Future[_Visit | None], Path] = {}

        def queue(parent: Path, entries: list[Listed]) -> None:
            above = [found[parent[:depth]].page for depth in range(len(parent) + 1)]
            for entry in entries:
                path = (*parent, entry.name)
                found[path] = Command(path, entry.summary, entry.args)
                within_limits = len(path) <= self._limits.depth and len(found) <= self._limits.pages
                if entry.doubtful and (self._by_allow_list or not within_limits):
                    del found[path]  # only its page could show that it is a command
                elif len(path) > self._limits.depth:
                    found[path] = found[path]._replace(unread=Unread.PAST_DEPTH, note="past --depth")
                elif len(found) > self._limits.pages:
                    found[path] = found[path]._replace(unread=Unread.PAST_MAX_PAGES, note="past --max-pages")
                else:
                    by_flag = not self._by_allow_list or allow_list.answers_help_flag(
                        found[parent].page or "", path, entry, order[parent]
                    )
                    waiting[self._prober.pool.submit(self._visit, found[path], entry, above, by_flag)] = path

        queue((), root.listed)
        while waiting:
            if short_help and len(waiting) == 1:  # on a core that would now be idle
                short_help.try_a_page(list(found.values()))
            # In order, so that the page limit cuts the same commands on every run. The pool works ahead meanwhile.
            future = next(iter(waiting))
            path = waiting.pop(future)
            visit = future.result()
            if visit is None:
                del found[path]
                continue
            found[path] = visit.command
            entries = [each for each in visit.listed if each.name != "help"]  # the same command as the root's
            names = [each.name for each in entries]
            if not is_loop(path, names, order):
                order[path] = names
                queue(path, entries)
            if progress:
                progress(len(found) - len(waiting), len(found))
        surface = Surface(self._name, CLI, tuple(in_order((), found, order)))
        return short_help.added_to(surface) if short_help else surface

    def _page_for(self, *words: str) -> Run | None:
        """The run of the tool with these words, if it printed a page. Call it in the pool, and only where confined."""
        run = self._ask(*words)
        return run if is_page(run) else None

    def _ask_for_root(self) -> Run:
        if self._by_allow_list:
            self._refuse_an_unsafe_start()
        run = self._ask("--help")
        self.empty_home = ("--help",) in self._needed_empty_home
        return run

    def _refuse_an_unsafe_start(self) -> None:
        """`ops deploy`, given as the tool, is a command of `ops`, and the allow-list holds for it too."""
        program = tool_words(self._tool)
        arguments = self._tool[len(program) :]
        if not arguments:
            return
        page = self._prober.ask(program, ["--help"], self._folder).printed
        commands = {name for each in Page(page, (), self._name).commands() for name in (each.name, *each.aliases)}
        names_a_command = any(word in commands or self._could_be_a_command(word) for word in arguments)
        if names_a_command and not allow_list.is_by_a_known_parser(page):
            raise AxibenchError(
                f"nothing can confine {self._name} here, and --help after one of its commands might run that command",
                "Give the tool without the command, or add --include-mutating if --help is safe there",
            )

    def _could_be_a_command(self, word: str) -> bool:
        """A page need not list them all. An option, a variable for `env` or a file for `java -jar` is none."""
        if word.startswith("-") or "=" in word:
            return False
        return not os.path.isfile(os.path.join(self._folder or "", word))

    def _root(self) -> _Visit:
        run = self._root_page.result()
        if run.stopped or not run.output.strip():
            cause = run.stopped.message if run.stopped else f"it exited {run.exit_code} and printed nothing"
            raise AxibenchError(f"{self._name} --help: {cause}", _NO_ROOT_PAGE)
        page = Page(run.printed, (), self._name)
        listed = page.commands()
        if (run.exit_code or is_error(run.printed)) and not page.has_parts():
            said = last_line(run.printed, run.argv)
            raise AxibenchError(f"{self._name} --help exited {run.exit_code}: {said}", _NO_ROOT_PAGE)
        root = Command((), page.summary(), page.args(), page.flags(), run.printed, unread_lines=page.unread_lines())
        return _Visit(root, listed)

    def _choose_method(self, listed: list[Listed], root_page: str) -> None:
        """The tool's own `help` command is used where it gives the same page as `--help`, since it runs nothing."""
        if self._by_allow_list:
            self._has_help_command = allow_list.has_help_command(listed)
            return
        names = [each.name for each in listed if each.name != "help"]
        if not names:
            return
        name = next((each for each in _PLAINEST if each in names), names[0])
        by_flag, by_command = self._prober.pool.map(lambda words: self._ask(*words), [(name, "--help"), ("help", name)])
        # What one command needs, the others likely do, and asking twice for each page would double the time.
        self._empty_home_first = (name, "--help") in self._needed_empty_home
        if _MANUAL.search(by_flag.output):  # git's -h is the page that an agent would want
            self._flag = "-h"
        else:
            self._has_help_command = is_page(by_command) and by_command.printed == by_flag.printed != root_page

    def _ask_for_page(self, words: list[str], above: list[str | None], by_flag: bool) -> Run | None:
        """None if there is no safe way to get it."""
        # By allow-list the two ways were not compared, so the flag, which an agent would use, comes first.
        if self._has_help_command and not (self._by_allow_list and by_flag):
            run = self._ask("help", *words)
            if is_page(run) and not run.exit_code and run.printed not in above and not _MANUAL.search(run.output):
                return run
        return self._ask(*words, self._flag) if by_flag else None

    def _visit(self, command: Command, entry: Listed, above: list[str | None], by_flag: bool) -> _Visit | None:
        """With the verbs that a page above listed for it. None if it proves to be no command."""
        visit = self._read(command, above, by_flag)
        if entry.doubtful and (visit is None or visit.command.page is None or visit.command.page in above):
            return None
        if visit is None:
            if not entry.verbs:
                return None
            visit = _Visit(command._replace(unread=Unread.NO_PAGE, note=_NO_PAGE), [])  # a group need have no page
        return visit._replace(listed=merged([*visit.listed, *entry.verbs]))

    def _read(self, command: Command, above: list[str | None], by_flag: bool) -> _Visit | None:
        """None if the tool says that there is no such command."""
        words = words_to_run(command.path)
        run = self._ask_for_page(words, above, by_flag)
        if run is None:
            note = "--help might run it, and nothing can confine it"
            return _Visit(command._replace(unread=Unread.UNSAFE, note=note), [])
        if run.stopped or not is_page(run):
            if run.exit_code and REFUSAL.search(run.output) and words[-1] in run.output and words[-1] != "help":
                return None
            return _Visit(_without_page(command, run), [])
        page = Page(run.printed, command.path, self._name)
        own = command._replace(page=run.printed, flags=page.flags())
        if run.printed in above:  # then its summary, arguments and commands are another command's
            return _Visit(own, [])
        own = own._replace(summary=own.summary or page.summary())
        if words[-1] == "help":
            return _Visit(own, [])
        return _Visit(own._replace(args=page.args() or own.args, unread_lines=page.unread_lines()), page.commands())

    def _ask(self, *words: str) -> Run:
        if words not in self._runs:
            self._runs[words] = self._ask_in_either_home(words)
        return self._runs[words]

    def _ask_in_either_home(self, words: Path) -> Run:
        """Some tools give no page until they have written in their HOME, and others need what the real one holds."""
        empty_home = self.empty_home or self._empty_home_first
        run = self._prober.ask(self._tool, words, self._folder, empty_home)
        confined = self._prober.confinement is Confinement.CONFINED
        if not confined or self.empty_home or run.stopped or is_page(run) or REFUSAL.search(run.output):
            return run
        if words[0] == "help" and words[-1] != self._flag:  # the flag is tried next
            return run
        retried = self._prober.ask(self._tool, words, self._folder, not empty_home)
        if not is_page(retried):
            return run
        if not empty_home:
            self._needed_empty_home.add(words)
        return retried


def _without_page(command: Command, run: Run) -> Command:
    if run.stopped:
        return command._replace(unread=_UNREAD_WHEN_STOPPED[run.stopped.reason], note=run.stopped.message)
    return command._replace(unread=Unread.NO_PAGE, note=_NO_PAGE)
