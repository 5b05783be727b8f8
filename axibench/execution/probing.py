"""Runs a tool unattended: a fixed width, no pager, colour or telemetry, and no process left behind."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

from axibench.execution import programs
from axibench.model.run import Run

WIDTH = 80
_MARKER = "AXIBENCH_PROBE"
_PAGE_LIMIT = 2**20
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
    def __init__(self, timeout: float, scratch: str, pool: ThreadPoolExecutor) -> None:
        self.timeout, self.pool, self._scratch = timeout, pool, scratch
        self._env = {name: value for name, value in os.environ.items() if name not in _FORCE_COLOUR}
        self.marker = {_MARKER: scratch}  # in a process's environment, it has that process ended afterwards
        self._env |= _SETTINGS | self.marker

    def run(self, argv: Sequence[str], folder: str | None = None) -> Run:
        """In that folder, or the current one."""
        return programs.run(argv, self.timeout, cwd=folder, env=self._env)

    def run_aside(self, tool: Sequence[str], words: Sequence[str], folder: str | None = None) -> Run:
        """In the scratch folder. Paths in `tool` still mean what they mean in `folder`."""
        home = os.path.abspath(folder or "")
        places = [os.path.join(home, word) if "." in word or os.sep in word else "" for word in tool[1:]]
        argv = [
            programs.locate(tool[0], folder),
            *(place if os.path.exists(place) else word for place, word in zip(places, tool[1:], strict=True)),
        ]
        env = self._env
        if "-m" in tool[1:3]:  # python -m finds its module in the working folder
            env = env | {"PYTHONPATH": os.pathsep.join(filter(None, [home, env.get("PYTHONPATH")]))}
        run = programs.run([*argv, *words], self.timeout, cwd=self._scratch, env=env, max_bytes=_PAGE_LIMIT)
        return run._replace(argv=(*tool, *words))


@contextmanager
def probing(timeout: float, workers: int, sweep: bool = True) -> Iterator[Prober]:
    """With `sweep`, it also ends any daemon that a command started in a session of its own."""
    with tempfile.TemporaryDirectory(prefix="axibench-", ignore_cleanup_errors=True) as scratch:
        pool = ThreadPoolExecutor(workers)
        try:
            yield Prober(timeout, scratch, pool)
        except BaseException:
            pool.shutdown(wait=False, cancel_futures=True)
            programs.end_all()
            raise
        finally:
            pool.shutdown()
            if sweep:
                _end_marked(scratch)


def _end_marked(mark: str) -> None:
    """A daemon that cleared its environment still has the scratch folder as its own."""
    import psutil

    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            if process.environ().get(_MARKER) == mark or process.cwd() == os.path.realpath(mark):
                process.kill()
