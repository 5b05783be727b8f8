"""The runs of one condition, averaged within each task and then over tasks."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from math import fsum

from axibench.analyses import paired
from axibench.analyses.intervals import Interval, mean
from axibench.model.columns import rounded
from axibench.model.findings.trial import ConditionScore, Measure, TaskScore
from axibench.model.trial import Halt, TrialRun

DIGITS = 3  # with two, 82.353 would be kept as 82.35 and then shown as 82.3
USD_DIGITS = 6  # a run takes several requests, and costs a thousandth of a dollar even with a cheap model


def is_graded(run: TrialRun) -> bool:
    return run.error is None and run.success is not None


def figure(run: TrialRun, measure: Measure) -> float | None:
    match measure:
        case Measure.SUCCESS:
            return run.success
        case Measure.USD:
            return run.usd
        case Measure.TURNS:
            return run.turns
        case Measure.SECONDS:
            return run.seconds


class Sample:
    def __init__(self, condition: str, runs: Sequence[TrialRun]) -> None:
        self.condition = condition
        self._runs = runs
        self.graded = [run for run in runs if is_graded(run)]
        self.means = {measure: self._task_means(measure) for measure in Measure}

    def counted(self, counter: str) -> dict[str, float]:
        """Each task's mean. A run without the counter did not measure it, which is not a count of zero."""
        return paired.unit_means((run.task, run.counters[counter]) for run in self.graded if counter in run.counters)

    def score(self) -> ConditionScore:
        successes = self.means[Measure.SUCCESS]
        bounds = paired.success_interval(fsum(successes.values()), len(successes)) if successes else Interval()
        return ConditionScore(
            condition=self.condition,
            tasks=len(successes),
            runs=len(self.graded),
            errors=len(self._runs) - len(self.graded),
            capped=sum(run.halt not in (None, Halt.ANSWERED) for run in self.graded),
            success=_percent(_overall(successes)),
            low=rounded(bounds.low, DIGITS),
            high=rounded(bounds.high, DIGITS),
            usd=rounded(_overall(self.means[Measure.USD]), USD_DIGITS),
            turns=rounded(_overall(self.means[Measure.TURNS]), DIGITS),
            seconds=rounded(_overall(self.means[Measure.SECONDS]), DIGITS),
            usd_per_success=rounded(self._usd_per_success(), USD_DIGITS),
        )

    def task_scores(self) -> list[TaskScore]:
        by_task: dict[str, list[TrialRun]] = defaultdict(list)
        for run in self._runs:
            by_task[run.task].append(run)
        return [self._task_score(task, runs) for task, runs in by_task.items()]

    def _task_score(self, task: str, runs: Sequence[TrialRun]) -> TaskScore:
        graded = sum(map(is_graded, runs))
        return TaskScore(
            task=task,
            condition=self.condition,
            runs=graded,
            errors=len(runs) - graded,
            success=_percent(self.means[Measure.SUCCESS].get(task)),
            usd=rounded(self.means[Measure.USD].get(task), USD_DIGITS),
            turns=rounded(self.means[Measure.TURNS].get(task), DIGITS),
            seconds=rounded(self.means[Measure.SECONDS].get(task), DIGITS),
        )

    def _task_means(self, measure: Measure) -> dict[str, float]:
        return paired.unit_means(
            (run.task, value) for run in self.graded if (value := figure(run, measure)) is not None
        )

    def _usd_per_success(self) -> float | None:
        costs = self.means[Measure.USD]
        successes = fsum(self.means[Measure.SUCCESS][task] for task in costs)
        return fsum(costs.values()) / successes if successes else None


def _overall(task_means: Mapping[str, float]) -> float | None:
    return mean(list(task_means.values())) if task_means else None


def _percent(fraction: float | None) -> float | None:
    return None if fraction is None else rounded(fraction * paired.POINTS, DIGITS)
