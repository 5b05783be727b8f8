import random
import signal
import threading
import time

import pytest

from axibench.execution import runner
from axibench.execution.runner import run_jobs
from axibench.model.runs import Ending, Job, Limits, Outcome, Remedy
from tests.support import posix_only


def jobs_of(outcomes, most_usd=0.0, seconds=0.0):
    def work(outcome):
        time.sleep(seconds)
        return outcome

    return [Job(str(key), lambda each=each: work(each), most_usd) for key, each in enumerate(outcomes)]


def run(jobs, **limits):
    kept = []
    return run_jobs(jobs, Limits(**limits), lambda key, outcome: kept.append(key)), kept


def test_jobs_run_together_and_each_once():
    together = threading.Barrier(4, timeout=10)
    jobs = [Job(str(key), lambda: Outcome({"place": together.wait()})) for key in range(40)]
    kept, shown = [], []
    summary = run_jobs(jobs, Limits(4), lambda key, _: kept.append(key), lambda *counts: shown.append(counts))
    assert (summary.ending, summary.answered, shown[-1]) == (Ending.FINISHED, 40, (40, 40))
    assert sorted(kept, key=int) == [job.key for job in jobs]


@pytest.mark.parametrize("seed", range(10))
def test_the_budget_is_used_but_never_passed(seed):
    chance = random.Random(seed)
    costs = [chance.uniform(0.01, 0.1) for _ in range(100)]
    jobs = jobs_of([Outcome(usd=usd) for usd in costs], most_usd=0.1, seconds=0.001)
    summary, kept = run(jobs, concurrency=chance.randint(1, 32), usd=1)
    assert summary.ending is Ending.BUDGET
    assert 0.9 < summary.usd <= 1
    assert summary.usd == pytest.approx(sum(costs[int(key)] for key in kept))
    assert summary.left == 100 - len(kept)


@pytest.mark.parametrize(
    ("usd", "most_usd", "budget", "answered"),
    [(None, 0.1, 0.3, 3), (0.4, 0.01, 1, 2), (0.5, 0, 1, 2), (0, 0, 0, 20), (2, 2, 1, 0)],
    ids=["unknown cost", "low estimate", "no estimate", "free", "too dear"],
)
def test_what_a_budget_buys(usd, most_usd, budget, answered):
    summary, _ = run(jobs_of([Outcome(usd=usd)] * 20, most_usd), usd=budget)
    assert summary.answered == answered


@pytest.mark.parametrize(("bound", "ending"), [(7, Ending.REQUESTS), (20, Ending.FINISHED)])
def test_requests_are_bounded(bound, ending):
    summary, kept = run(jobs_of([Outcome()] * 20), concurrency=8, requests=bound)
    assert (summary.ending, len(kept)) == (ending, bound)


def test_only_an_error_that_may_pass_is_retried():
    attempts = iter([Outcome(error="busy", remedy=Remedy.RETRY), Outcome()])
    failing = jobs_of([Outcome(error="down", remedy=Remedy.RETRY), Outcome(error="too long")])
    summary, kept = run([Job("flaky", lambda: next(attempts)), *failing], retries=2)
    assert kept == ["flaky", "flaky", "0", "0", "0", "1"]
    assert (summary.ending, summary.answered, summary.failed) == (Ending.FINISHED, 1, 2)


def test_a_fatal_error_stops_the_run_and_keeps_what_is_in_flight():
    fatal = Job("fatal", lambda: Outcome(error="wrong key", remedy=Remedy.STOP))
    slow = jobs_of([Outcome(error="later")] * 9, seconds=0.2)
    summary, kept = run([slow[0], fatal, *slow[1:]], concurrency=2)
    assert (summary.ending, summary.error, kept) == (Ending.FATAL_ERROR, "wrong key", ["fatal", "0"])


def test_a_streak_of_errors_stops_the_run_and_scattered_ones_do_not():
    summary, kept = run(jobs_of([Outcome(error="down")] * 100))
    assert (summary.ending, len(kept)) == (Ending.MANY_ERRORS, 9)
    summary, _ = run(jobs_of([Outcome(error="down"), Outcome()] * 50))
    assert (summary.ending, summary.failed) == (Ending.FINISHED, 50)


def test_nothing_more_is_bought_once_an_outcome_cannot_be_kept():
    offered = []

    def keep(key, outcome):
        offered.append(key)
        raise OSError("full")

    with pytest.raises(OSError, match="full"):
        run_jobs(jobs_of([Outcome()] * 5), Limits(), keep)
    assert offered == ["0"]


@posix_only
def test_ctrl_c_keeps_what_ends_soon_and_abandons_what_hangs(monkeypatch):
    monkeypatch.setattr(runner, "GRACE", 0.3)
    interrupted, released, kept = threading.Event(), threading.Event(), []

    def interrupt():
        time.sleep(0.05)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
        return Outcome({"waited": interrupted.wait(10)})

    jobs = [Job("hangs", lambda: Outcome({"waited": released.wait(10)})), Job("soon", interrupt), *jobs_of([Outcome()])]
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        summary = run_jobs(jobs, Limits(2), lambda key, _: kept.append(key), on_interrupt=interrupted.set)
    finally:
        signal.signal(signal.SIGINT, earlier)
    released.set()
    time.sleep(0.05)
    assert (summary.ending, summary.left, kept) == (Ending.INTERRUPTED, 2, ["soon"])
