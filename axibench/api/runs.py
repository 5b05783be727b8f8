"""Paid work that can be resumed: the runner, joined to a runs file."""

import os
from collections.abc import Callable, Iterable

from axibench import store
from axibench.execution.runner import Progress, run_jobs
from axibench.model.errors import UsageError
from axibench.model.runs import Job, Limits, Outcome, RunSummary, line_of
from axibench.readers.files import STDIN
from axibench.readers.runs import read_outcomes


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
