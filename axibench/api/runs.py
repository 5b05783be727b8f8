"""Paid work that can be resumed: the runner, joined to a runs file."""

import os
from collections.abc import Callable, Iterable
from math import isfinite

from axibench import store
from axibench.execution.runner import Progress, run_jobs
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.runs import Job, Limits, Outcome, RunSummary, digest, line_of
from axibench.readers.files import STDIN
from axibench.readers.runs import read_outcomes


def dollars(budget: float | str) -> float:
    try:
        amount = float(str(budget).removeprefix("$"))
    except ValueError:
        amount = -1
    if amount < 0 or not isfinite(amount):
        raise UsageError(f"--budget cannot be {budget}", "Give dollars, such as 0.50")
    return amount


def default_path(kind: str, identity: object, is_live: bool) -> str | None:
    """One runs file for each identity, such as a model. It is not in the cache folder, since it was paid for."""
    state = os.environ.get("XDG_STATE_HOME", "")
    if not os.path.isabs(state):  # the specification says to ignore a relative one
        state = os.path.expanduser("~/.local/state")
    folder = os.path.join(state, "axibench", "runs")
    path = os.path.join(folder, f"{kind}-{digest(identity)[:12]}.jsonl")
    if not is_live:
        return path if os.path.exists(path) else None
    if not store.claim_private_folder(folder):
        raise AxibenchError(f"cannot keep the replies in {folder}", "Name a file for them with --runs")
    return path


class Runs:
    """The outcomes of a command's jobs, from earlier runs and this one. Nothing is written before `run`."""

    def __init__(self, path: str | None, kind: str, inputs: Iterable[str] = ()) -> None:
        """`kind` is the command. `inputs` are files that must not be written. With no `path`, nothing is saved."""
        self._path, self._kind = path, kind
        self.outcomes: dict[str, Outcome] = {}  # by key: an answer or, failing that, the last error
        if path is None:
            return
        if path in (STDIN, ""):
            raise UsageError("the runs file must be a file, since it is both read and written", "Give a path")
        store.check_target(path, inputs)
        if os.path.exists(path):
            self.outcomes = read_outcomes(path, kind)

    def answered(self, key: str) -> bool:
        return key in self.outcomes and self.outcomes[key].error is None

    def missing(self, jobs: Iterable[Job]) -> list[Job]:
        """The jobs that have no answer yet, in their order. Those that share a key are one job."""
        return list({job.key: job for job in jobs if not self.answered(job.key)}.values())

    def run(
        self,
        jobs: Iterable[Job],
        limits: Limits,
        progress: Progress | None = None,
        on_interrupt: Callable[[], None] | None = None,
    ) -> RunSummary:
        """Runs those that are missing, and adds to `outcomes`. The summary is of these alone."""
        missing = self.missing(jobs)
        if self._path is None or not missing:
            return run_jobs(missing, limits, self.outcomes.__setitem__, progress, on_interrupt)
        with store.appending(self._path) as append:  # opened first, so that nothing is bought that cannot be kept

            def keep(key: str, outcome: Outcome) -> None:
                append(line_of(self._kind, key, outcome))
                self.outcomes[key] = outcome

            return run_jobs(missing, limits, keep, progress, on_interrupt)
