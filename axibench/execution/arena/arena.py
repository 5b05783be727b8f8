"""One run's folders and environment, and the commands that run in them. docs/safety.md says what is kept from them."""

import os
import sys
import tempfile
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from axibench.execution import programs, supervised
from axibench.execution.arena.layout import Layout
from axibench.execution.arena.sight import our_python, sight
from axibench.execution.arena.toolbox import Toolbox
from axibench.execution.arena.workspace import copy_workspace
from axibench.model.errors import AxibenchError
from axibench.model.mcp import Server
from axibench.model.payload import MAX_BYTES
from axibench.model.run import Run

if TYPE_CHECKING:
    from sandlock import Sandbox

_MARKER = "AXIBENCH_RUN"  # in a process's environment, it has that process ended with the run
_SETTINGS = {"LANG": "C.UTF-8", "TERM": "dumb", "NO_COLOR": "1", "PAGER": "cat", "PYTHONDONTWRITEBYTECODE": "1"}
_ANYWHERE = "*:*"
_MOST_PROCESSES = 1_000_000  # sandlock counts some that have ended too, so its default of 64 would stop a long loop


class Arena:
    """Made by `open_arena`. A confined command ignores Ctrl-C, so use it from a worker thread."""

    def __init__(self, layout: Layout, root: str) -> None:
        self._layout, self._root = layout, root
        self.workspace = _new_folder(root, "workspace")
        self.home = _new_folder(root, "home")
        self.temporary = _new_folder(root, "tmp")
        self.counters = os.path.join(root, "counters")  # a tool may append the name of an event to it, a line each
        self.interrupted = threading.Event()
        self._toolbox = Toolbox(layout.path, _new_folder(root, "bin"), layout.confined)
        self.env = self._environment()

        with open(self.counters, "x", encoding="utf-8"):
            pass
        if layout.workspace is not None:
            copy_workspace(layout.workspace, self.workspace, layout.hidden)
        self._granted = [root, *our_python(), *self._toolbox.stock(), *layout.readable]
        self.servers = tuple(self._placed(server) for server in layout.servers)

    @property
    def confined(self) -> bool:
        return self._layout.confined

    def run(self, argv: Sequence[str], timeout: float, max_bytes: int = MAX_BYTES) -> Run:
        """One of an agent's commands."""
        return programs.supervise(argv, lambda: self.start(argv), timeout, max_bytes)

    def start(
        self,
        argv: Sequence[str],
        *,
        env: Mapping[str, str] | None = None,
        reach: Sequence[str] = (),
        readable: Sequence[str] = (),
        takes_input: bool = False,
    ) -> programs.Peer:
        """A command, an MCP server or a whole agent: confined, in the workspace, with its output on pipes.

        It alone also gets the variables in `env`, the servers at the URLs in `reach`, and the paths in `readable`.
        It can always read its own program.
        """
        located = self._located(argv)
        variables = {**self.env, **(env or {})}
        granted = [*self._toolbox.admit(located[0]), *readable]
        if not self.confined:
            return programs.start(located, self.workspace, variables, takes_input)
        return supervised.Confined(self._toolbox.command(located), self._policy(variables, reach, granted), takes_input)

    def run_as_written(self, argv: Sequence[str], timeout: float, stdin: bytes | None = None) -> Run:
        """A set-up or a check, which the user wrote: in the run's workspace and environment, and unconfined."""
        return programs.run(self._located(argv), timeout, cwd=self.workspace, env=self.env, stdin=stdin)

    def interrupt(self) -> None:
        self.interrupted.set()
        self.end_processes()

    def end_processes(self) -> None:
        """Those too that left their process group. One that cleared its environment is known by its folder."""
        import psutil

        for pid in psutil.pids():
            with suppress(psutil.Error, OSError):
                process = psutil.Process(pid)
                if process.environ().get(_MARKER) == self._root or self._holds(process.cwd()):
                    process.kill()

    def _holds(self, folder: str) -> bool:
        return (folder + os.sep).startswith(self._root + os.sep)

    def _environment(self) -> dict[str, str]:
        places = {"HOME": self.home, "TMPDIR": self.temporary, "PATH": self._toolbox.path}
        if sys.platform == "win32":
            places |= {"USERPROFILE": self.home, "TEMP": self.temporary, "SYSTEMROOT": os.environ["SYSTEMROOT"]}
        ours = {_MARKER: self._root, "AXIBENCH_COUNTERS": self.counters, "AXIBENCH_PYTHON": sys.executable}
        return {**_SETTINGS, **places, **self._layout.env, **ours}

    def _located(self, argv: Sequence[str]) -> list[str]:
        program, *words = argv
        found = self._toolbox.locate(program)
        return [os.path.join(self.workspace, found), *words]

    def _placed(self, server: Server) -> Server:
        """With its program's full path. The program, and each file that its command names, become readable."""
        program, *words = self._located(server.argv)
        self._granted += self._toolbox.admit(program)
        for word in words:
            if os.path.isabs(word) and os.path.isfile(word):
                self._granted += self._toolbox.admit(word)
        return server._replace(argv=tuple(self._toolbox.command([program, *words])))

    def _policy(self, env: Mapping[str, str], reach: Sequence[str], granted: Sequence[str]) -> "Sandbox":
        from dataclasses import replace

        seen = sight([*self._granted, *granted], self._layout.hidden)
        return replace(
            supervised.policy(self.workspace, self.workspace, env),
            fs_readable=seen.readable,
            fs_denied=seen.denied,
            fs_writable=[self.workspace, self.home, self.temporary, self.counters, os.devnull],
            net_allow=[_ANYWHERE] if self._layout.network else [_rule_for(url) for url in reach],
            max_processes=_MOST_PROCESSES,
        )


@contextmanager
def open_arena(layout: Layout) -> Iterator[Arena]:
    """Afterwards its processes are ended and its folders removed. `programs.end_all` interrupts it."""
    if layout.confined and not supervised.available():
        raise AxibenchError("nothing can confine an agent's commands on this machine", "See docs/safety.md")
    with tempfile.TemporaryDirectory(prefix="axibench-run-", ignore_cleanup_errors=True) as root:
        try:
            arena = Arena(layout, os.path.realpath(root))
        except OSError as error:
            raise AxibenchError(f"cannot prepare the run's folder: {error}") from None
        try:
            with programs.ended_on_interrupt(arena.interrupt):
                yield arena
        finally:
            arena.end_processes()


def _new_folder(root: str, name: str) -> str:
    folder = os.path.join(root, name)
    os.mkdir(folder)
    return folder


def _rule_for(url: str) -> str:
    parts = urlsplit(url)
    host = parts.hostname or ""
    if ":" in host:
        host = f"[{host}]"
    return f"tcp://{host}:{parts.port or (443 if parts.scheme == 'https' else 80)}"
