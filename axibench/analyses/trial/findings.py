"""Conditions against the baseline, paired by task, and what weakens the comparison."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from unicodedata import normalize

from axibench.analyses import paired
from axibench.analyses.intervals import mean
from axibench.analyses.trial.sample import DIGITS, USD_DIGITS, Sample, figure, is_graded
from axibench.model.columns import rounded
from axibench.model.findings.paired import Difference
from axibench.model.findings.trial import (
    CostRatio,
    Count,
    Gap,
    Measure,
    MissingFigures,
    MissingTasks,
    TrialFindings,
)
from axibench.model.trial import TrialRun

# On resamples of AXI's 17 published tasks, 95% intervals held the true difference only 86% to 91% of the time.
_ENOUGH_TASKS = 20


def assess(runs: Sequence[TrialRun], conditions: Sequence[str], tasks: Sequence[str], baseline: str) -> TrialFindings:
    """`conditions` and `tasks` name all that were run or meant to be, in the order to show them."""
    by_condition: dict[str, list[TrialRun]] = {name: [] for name in conditions}
    for run in runs:
        by_condition[run.condition].append(run)
    samples = [Sample(name, own) for name, own in by_condition.items()]
    reference = samples[conditions.index(baseline)]
    others = [sample for sample in samples if sample is not reference]
    counters = list(dict.fromkeys(name for run in runs for name in run.counters))
    places = {task: place for place, task in enumerate(tasks)}
    by_task = [row for sample in samples for row in sample.task_scores()]
    differences = [gap for sample in others for gap in _differences(sample, reference)]
    return TrialFindings(
        baseline=baseline,
        tasks=len(tasks),
        conditions=[sample.score() for sample in samples],
        by_task=sorted(by_task, key=lambda row: places[row.task]),
        differences=differences,
        cost_ratios=[ratio for sample in others if (ratio := _cost_ratio(sample, reference))],
        counts=[count for sample in samples for count in _counts(sample, counters)],
        count_differences=[gap for sample in others for gap in _count_differences(sample, reference, counters)],
        errors=[run for run in runs if not is_graded(run)],
        few_tasks=min((gap.pairs for gap in differences if gap.pairs < _ENOUGH_TASKS), default=None),
        missing_tasks=list(_missing_tasks(samples, tasks)),
        missing_figures=list(_missing_figures(samples)),
        look_alikes=[*_look_alikes(conditions), *_look_alikes(tasks)],
    )


def _differences(sample: Sample, reference: Sample) -> Iterator[Gap]:
    for measure in Measure:
        compare = paired.success_difference if measure is Measure.SUCCESS else paired.difference
        if found := compare(sample.means[measure], reference.means[measure]):
            yield _gap(sample, measure.value, found, USD_DIGITS if measure is Measure.USD else DIGITS)


def _count_differences(sample: Sample, reference: Sample, counters: Sequence[str]) -> Iterator[Gap]:
    for counter in counters:
        if found := paired.difference(sample.counted(counter), reference.counted(counter)):
            yield _gap(sample, counter, found, DIGITS)


def _gap(sample: Sample, measure: str, found: Difference, digits: int) -> Gap:
    low, high = rounded(found.low, digits), rounded(found.high, digits)
    return Gap(sample.condition, measure, found.pairs, round(found.difference, digits), low, high, found.verdict)


def _cost_ratio(sample: Sample, reference: Sample) -> CostRatio | None:
    found = paired.ratio(sample.means[Measure.USD], reference.means[Measure.USD])
    if found is None:
        return None
    low, high = rounded(found.low, DIGITS), rounded(found.high, DIGITS)
    return CostRatio(sample.condition, found.pairs, round(found.ratio, DIGITS), low, high, found.verdict)


def _counts(sample: Sample, counters: Sequence[str]) -> Iterator[Count]:
    for counter in counters:
        if means := list(sample.counted(counter).values()):
            yield Count(sample.condition, counter, round(mean(means), DIGITS))


def _missing_tasks(samples: Sequence[Sample], tasks: Sequence[str]) -> Iterator[MissingTasks]:
    for sample in samples:
        if missing := [task for task in tasks if task not in sample.means[Measure.SUCCESS]]:
            yield MissingTasks(sample.condition, missing)


def _missing_figures(samples: Sequence[Sample]) -> Iterator[MissingFigures]:
    for measure in Measure:
        if lacking := sum(figure(run, measure) is None for sample in samples for run in sample.graded):
            yield MissingFigures(measure, lacking)


def _look_alikes(names: Sequence[str]) -> list[list[str]]:
    """They are kept apart, since `-v` and `-V` can well be two conditions."""
    groups: dict[str, list[str]] = defaultdict(list)
    for name in names:
        groups[normalize("NFKC", name).casefold().rstrip(".")].append(name)
    return [group for group in groups.values() if len(group) > 1]
