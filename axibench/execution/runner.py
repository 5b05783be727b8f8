"""Runs jobs that cost money, several at once, under a budget.

Outcomes are handed over in the workers' threads. Python raises KeyboardInterrupt only in the main thread, so Ctrl-C
cannot fall between an outcome's arrival and its being kept.
"""

import threading
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import fsum
from queue import Empty, SimpleQueue

from axibench.model.runs import Ending, Job, Limits, Outcome, Remedy, RunSummary

Keep = Callable[[str, Outcome], None]
Progress = Callable[[int, int], None]

GRACE = 2.0  # seconds that jobs in flight get after Ctrl-C: they are paid for, but the user is waiting
_STREAK = 8  # failed jobs in a row, beyond those that one brief outage fails together, that mean the rest will fail
_TICK = 0.1  # seconds between reports of progress
_ROUNDING = 1e-12  # dollars by which a sum of floats may pass a budget that it really meets


def run_jobs(
    jobs: Sequence[Job],
    limits: Limits,
    keep: Keep,
    progress: Progress | None = None,
    on_interrupt: Callable[[], None] | None = None,
) -> RunSummary:
    """Starts the jobs in their order, and returns however the run ends, also after Ctrl-C.

    `keep` gets the key and outcome of every attempt as it arrives, one at a time, and never after the return.
    `progress` gets the jobs done and the jobs in all. `on_interrupt` may end the work that is in flight.
    """
    if limits.concurrency < 1:
        raise ValueError("concurrency must be at least 1")
    run = _Run(jobs, limits, keep)
    try:
        for _ in range(min(limits.concurrency, len(jobs))):
            # A daemon, so that a request that hangs cannot keep the process alive.
            threading.Thread(target=run.work, daemon=True).start()
        run.wait(progress)
    except KeyboardInterrupt:
        with suppress(KeyboardInterrupt):  # a second Ctrl-C ends the wait
            run.stop(Ending.INTERRUPTED)
            if on_interrupt:
                on_interrupt()
            run.wait(progress, GRACE)
    finally:
        run.close()
    return run.summary()


class _Purse:
    """What is spent, and what the jobs in flight may yet spend."""

    def __init__(self, budget: float | None) -> None:
        self.spent = 0.0
        self._budget = budget
        self._held: list[float] = []
        self._overrun = 1.0  # the most by which a job has cost more than it said it could; others may do the same

    def covers(self, job: Job) -> bool:
        if self._budget is None:
            return True
        if self.spent > 0 and self.spent >= self._budget:
            return False
        return self.spent + (fsum(self._held) + job.most_usd) * self._overrun <= self._budget + _ROUNDING

    def hold(self, job: Job) -> None:
        self._held.append(job.most_usd)

    def settle(self, job: Job, outcome: Outcome) -> None:
        self._held.remove(job.most_usd)
        if outcome.usd is not None:
            self.spent += outcome.usd
            if job.most_usd:
                self._overrun = max(self._overrun, outcome.usd / job.most_usd)
        elif outcome.error is None:
            self.spent += job.most_usd


class _Run:
    """The state that the workers share. It changes only under `_changed`."""

    def __init__(self, jobs: Sequence[Job], limits: Limits, keep: Keep) -> None:
        self._limits, self._keep, self._total = limits, keep, len(jobs)
        self._waiting = deque(jobs)
        self._purse = _Purse(limits.usd)
        self._retried: dict[str, int] = {}
        self._in_flight = self._requests = self._answered = self._failed = self._streak = 0
        self._ending: Ending | None = None
        self._error: str | None = None
        self._fault: BaseException | None = None
        self._closed = False
        self._changed = threading.Condition()
        self._worker_left: SimpleQueue[None] = SimpleQueue()  # unlike a Condition, it is safe to interrupt

    def work(self) -> None:
        while job := self._take():
            try:
                self._arrive(job, job.work())
            except BaseException as fault:  # `summary` raises it in the caller's thread
                self._fault = self._fault or fault
                self.stop(Ending.FATAL_ERROR)
            finally:
                with self._changed:
                    self._in_flight -= 1
                    self._changed.notify_all()
        self._worker_left.put(None)

    def wait(self, progress: Progress | None, seconds: float = float("inf")) -> None:
        deadline = time.monotonic() + seconds
        while True:
            with self._changed:
                over = not self._in_flight and (self._ending is not None or not self._waiting)
            if progress:
                progress(self._answered + self._failed, self._total)
            if over or time.monotonic() >= deadline:
                return
            with suppress(Empty):
                self._worker_left.get(timeout=_TICK)

    def stop(self, ending: Ending) -> None:
        """No further job starts. The first reason stands, except that the user's own comes before any."""
        with self._changed:
            if self._ending is None or ending is Ending.INTERRUPTED:
                self._ending = ending
            self._changed.notify_all()

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()

    def summary(self) -> RunSummary:
        if self._fault:
            raise self._fault
        return RunSummary(
            ending=self._ending or Ending.FINISHED,
            answered=self._answered,
            failed=self._failed,
            left=self._total - self._answered - self._failed,
            requests=self._requests,
            usd=self._purse.spent,
            error=self._error,
        )

    def _take(self) -> Job | None:
        with self._changed:
            while self._waiting and self._ending is None and not self._closed:
                if self._limits.requests is not None and self._requests >= self._limits.requests:
                    self.stop(Ending.REQUESTS)
                elif self._purse.covers(self._waiting[0]):
                    job = self._waiting.popleft()
                    self._purse.hold(job)
                    self._in_flight += 1
                    self._requests += 1
                    return job
                elif self._in_flight:
                    self._changed.wait()  # they may cost less than is held for them
                else:
                    self.stop(Ending.BUDGET)
            return None

    def _arrive(self, job: Job, outcome: Outcome) -> None:
        with self._changed:
            if self._closed:
                return
            self._keep(job.key, outcome)
            self._purse.settle(job, outcome)
            if outcome.error is None:
                self._answered += 1
                self._streak = 0
            else:
                self._meet_error(job, outcome)

    def _meet_error(self, job: Job, outcome: Outcome) -> None:
        if self._ending is not Ending.FATAL_ERROR:
            self._error = outcome.error
        retried = self._retried.get(job.key, 0)
        if outcome.remedy is Remedy.RETRY and retried < self._limits.retries:
            self._retried[job.key] = retried + 1
            self._waiting.appendleft(job)  # at the back, a dead server would be sent every job before any failed
            return
        self._failed += 1
        self._streak += 1
        if outcome.remedy is Remedy.STOP:
            self.stop(Ending.FATAL_ERROR)
        elif self._waiting and self._streak >= _STREAK + self._limits.concurrency:
            self.stop(Ending.MANY_ERRORS)
