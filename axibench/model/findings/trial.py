"""What a trial found. Every mean is of the tasks' own means, so a task with more runs weighs no more."""

from enum import StrEnum
from typing import NamedTuple

from axibench.model.columns import Share, Usd
from axibench.model.findings.paired import Verdict
from axibench.model.trial import TrialRun


class Measure(StrEnum):
    SUCCESS = "success"
    USD = "usd"
    TURNS = "turns"
    SECONDS = "seconds"


class ConditionScore(NamedTuple):
    condition: str
    tasks: int  # that have a graded run
    runs: int  # that were graded
    errors: int  # runs that were not, and are in no other figure
    capped: int  # graded runs that reached a cap
    success: Share | None
    low: Share | None
    high: Share | None
    usd: Usd | None
    turns: float | None
    seconds: float | None
    usd_per_success: Usd | None


class TaskScore(NamedTuple):
    task: str
    condition: str
    runs: int
    errors: int
    success: Share | None
    usd: Usd | None
    turns: float | None
    seconds: float | None


class Gap(NamedTuple):
    """A condition minus the baseline, on the tasks that both have. Success is in points."""

    condition: str
    measure: str  # a `Measure`, or the name of a counter
    pairs: int
    difference: float
    low: float | None
    high: float | None
    verdict: Verdict


class CostRatio(NamedTuple):
    """A condition's dollars over the baseline's: the geometric mean over tasks."""

    condition: str
    pairs: int
    ratio: float
    low: float | None
    high: float | None
    verdict: Verdict


class Count(NamedTuple):
    """How often something that the tool itself counts happened in a run."""

    condition: str
    counter: str
    mean: float


class MissingTasks(NamedTuple):
    condition: str
    tasks: list[str]  # that have no graded run under it


class MissingFigures(NamedTuple):
    """Graded runs that do not say what they took."""

    measure: Measure
    runs: int


class TrialFindings(NamedTuple):
    baseline: str
    tasks: int
    conditions: list[ConditionScore]
    by_task: list[TaskScore]
    differences: list[Gap]
    cost_ratios: list[CostRatio]
    counts: list[Count]
    count_differences: list[Gap]
    errors: list[TrialRun]
    few_tasks: int | None  # the fewest that any comparison rests on, if they are too few to trust its interval
    missing_tasks: list[MissingTasks]
    missing_figures: list[MissingFigures]
    look_alikes: list[list[str]]  # groups of tasks, or of conditions, that may be one name spelled in several ways

    @property
    def graded(self) -> int:
        return sum(each.runs for each in self.conditions)
