"""Runs a tool unattended: a fixed width, no pager, colour or telemetry, and no process left behind.

There is one rule. A command that the user wrote runs as written (`Prober.run`). A command line that we made up runs
confined (`Prober.ask` and `Prober.probe`).
"""

import os
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import cached_property

from axibench.execution import programs, sandbox
from axibench.execution.scratch import Scratch
from axibench.model.payload import MAX_BYTES
from axibench.model.run import Confinement, Denied, Run, Stop, Stopped

WIDTH = 80
_MARKER = "AXIBENCH_PROBE"
_PAGE_LIMIT = 2**20
_BETWEEN_ENDINGS = 0.02  # seconds, too short for a person to notice
_SETTINGS = {
    **dict.fromkeys(("COLUMNS", "TERMINAL_WIDTH", "MANWIDTH", "OCLIF_COLUMNS"), str(WIDTH)),
    **dict.fromkeys(("PAGER", "MANPAGER", "GIT_PAGER", "GH_PAGER", "AWS_PAGER"), "cat"),
    **dict.fromkeys(("NO_COLOR", "CI", "DO_NOT_TRACK", "NO_UPDATE_NOTIFIER", "GH_NO_UPDATE_NOTIFIER"), "1"),
    **dict.fromkeys(("CHECKPOINT_DISABLE", "DOTNET_CLI_TELEMETRY_OPTOUT", "HOMEBREW_NO_ANALYTICS"), "1"),
    "PIP_DISABLE_PIP_VERSION_CHECK": "1",
    "NPM_CONFIG_UPDATE_NOTIFIER": "false",
    "GH_TELEMETRY": "0",
    "PYTHONIOENCODING": "utf-8",
    "TERM": "dumb",
}
_FORCE_COLOUR = ("FORCE_COLOR", "CLICOLOR_FORCE", "PY_COLORS", "GITHUB_ACTIONS", "GH_FORCE_TTY")


class Prober:
    def __init__(self, timeout: float, scratch: Scratch, pool: ThreadPoolExecutor, include_mutating: bool) -> None:
        self.timeout, self.pool = timeout, pool
        self._scratch, self._include_mutating = scratch, include_mutating
        self._env = {name: value for name, value in os.environ.items() if name not in _FORCE_COLOUR}
        self.marker = {_MARKER: scratch.root}  # in a process's environment, it has that process ended afterwards
        self._env |= _SETTINGS | self.marker

    @cached_property
    def confinement(self) -> Confinement:
        if sandbox.available():
            return Confinement.CONFINED
        return Confinement.UNCONFINED if self._include_mutating else Confinement.ALLOW_LIST

    def run(self, argv: Sequence[str], folder: str | None = None) -> Run:
        """A command that the user wrote, in that folder or the current one."""
        return programs.run(argv, self.timeout, cwd=folder, env=self._env)

    def ask(
        self, tool: Sequence[str], words: Sequence[str], folder: str | None = None, empty_home: bool = False
    ) -> Run:
        """Asks for a help page, from the scratch folder. Call it in the pool.

        Where nothing can confine, it runs all the same: the caller must keep to the allow-list.
        """
        env = self._made_up_env(empty_home)
        if "-m" in tool[1:3]:  # python -m finds its module in the working folder
            env["PYTHONPATH"] = os.pathsep.join(filter(None, [os.path.abspath(folder or ""), env.get("PYTHONPATH")]))
        run = self._made_up([*_from_anywhere(tool, folder), *words], self._scratch.work, env, _PAGE_LIMIT)
        return run._replace(argv=(*tool, *words))

    def probe(self, argv: Sequence[str], folder: str | None = None, empty_home: bool = False) -> Run:
        """Any other command line that we made up, in that folder or the current one, with what it was denied."""
        if self.confinement is Confinement.ALLOW_LIST:
            stopped = Stopped(Stop.UNCONFINABLE, "was not run, as nothing can confine it here")
            return Run(tuple(argv), "", "", 126, stopped=stopped)
        located, cwd = [programs.locate(argv[0], folder), *argv[1:]], os.path.abspath(folder or "")
        env = self._made_up_env(empty_home)
        run = self.pool.submit(self._made_up, located, cwd, env, MAX_BYTES).result()._replace(argv=tuple(argv))
        never_started = run.stopped is not None and run.stopped.reason is Stop.MISSING
        if self.confinement is not Confinement.CONFINED or never_started or not run.seems_to_fail:
            return run
        from axibench.execution.denials import first_denied

        denied = self.pool.submit(first_denied, located, self.timeout, scratch=self._scratch.root, cwd=cwd, env=env)
        return run._replace(denied=denied.result() or (Denied.OTHER if run.quotes_a_denial else None))

    def _made_up_env(self, empty_home: bool) -> dict[str, str]:
        # Python's attempt to cache its bytecode would look like a write that the tool needs.
        confined = {"PYTHONDONTWRITEBYTECODE": "1"} if self.confinement is Confinement.CONFINED else {}
        same_order = {"PYTHONHASHSEED": "0"}  # a page that prints a set, as pip's do, must not change between crawls
        return self._env | self._scratch.variables(empty_home) | confined | same_order

    def _made_up(self, argv: Sequence[str], cwd: str, env: dict[str, str], max_bytes: int) -> Run:
        if self.confinement is Confinement.CONFINED:
            run = sandbox.run(argv, self.timeout, scratch=self._scratch.root, cwd=cwd, env=env, max_bytes=max_bytes)
        else:
            run = programs.run(argv, self.timeout, cwd=cwd, env=env, max_bytes=max_bytes)
        return self._scratch.with_real_places(run)


def _from_anywhere(tool: Sequence[str], folder: str | None) -> list[str]:
    """The tool's words, with each path made to mean what it means in that folder."""
    argv = [programs.locate(tool[0], folder)]
    for word in tool[1:]:
        place = os.path.join(os.path.abspath(folder or ""), word)
        is_path = ("." in word or os.sep in word) and os.path.exists(place)
        argv.append(place if is_path else word)
    return argv


@contextmanager
def probing(timeout: float, workers: int, sweep: bool = True, include_mutating: bool = False) -> Iterator[Prober]:
    """With `sweep`, it also ends any daemon that a command started in a session of its own.

    `include_mutating` lifts the allow-list where nothing can confine. It never lifts confinement.
    """
    with tempfile.TemporaryDirectory(prefix="axibench-", ignore_cleanup_errors=True) as root:
        scratch, pool = Scratch(root), ThreadPoolExecutor(workers)
        try:
            yield Prober(timeout, scratch, pool, include_mutating)
        except BaseException:
            _end_the_work_of(pool)
            raise
        finally:
            pool.shutdown()
            if sweep:
                _end_marked(scratch)


def _end_the_work_of(pool: ThreadPoolExecutor) -> None:
    """A task whose command was ended may ask in another way, so commands are ended until every task has."""
    pool.shutdown(wait=False, cancel_futures=True)
    programs.end_all()
    closing = threading.Thread(target=pool.shutdown, daemon=True)
    closing.start()
    while closing.is_alive():
        programs.end_all()
        closing.join(_BETWEEN_ENDINGS)


def _end_marked(scratch: Scratch) -> None:
    """A daemon that cleared its environment still has the scratch folder as its own."""
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(_MARKER) == scratch.root or process.cwd() == os.path.realpath(scratch.work):
                process.kill()
