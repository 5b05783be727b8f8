"""A trial's runs, fresh or saved -> its report. Nothing here writes."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType

from axibench.analyses.trial import assess
from axibench.model.errors import unknown
from axibench.model.result import Result
from axibench.model.trial import TrialRun
from axibench.readers.trial_runs import read_trial_runs
from axibench.reports.kinds.trial import present, saved

_NO_LINES: Mapping[str, str] = MappingProxyType({})


def check_baseline(baseline: str | None, conditions: Sequence[str]) -> str:
    """The one that was asked for, or else the first condition."""
    if baseline is None:
        return conditions[0]
    if baseline not in conditions:
        raise unknown("baseline", baseline, conditions)
    return baseline


def report_runs(
    runs: Sequence[TrialRun],
    baseline: str | None,
    *,
    conditions: Sequence[str] = (),
    tasks: Sequence[str] = (),
    about: Mapping[str, str] = _NO_LINES,
    closing: Mapping[str, str] = _NO_LINES,
    cautions: Sequence[str] = (),
) -> Result:
    """`conditions` and `tasks` are those of the plan, in its order. The rest are lines to show beside the figures."""
    conditions = list(dict.fromkeys([*conditions, *(run.condition for run in runs)]))
    tasks = list(dict.fromkeys([*tasks, *(run.task for run in runs)]))
    findings = assess(runs, conditions, tasks, check_baseline(baseline, conditions))
    return present(findings, about, closing, cautions)


def report_saved(path: str, baseline: str | None) -> Result:
    """Of axibench's own runs file, or of anyone's JSON Lines."""
    found = read_trial_runs(path)
    if baseline is None and any(run.condition == found.baseline for run in found.runs):
        baseline = found.baseline  # runs are saved in a shuffled order, so the file's first condition is any
    return report_runs(
        found.runs,
        baseline,
        about=saved.opening(path, found.models),
        cautions=saved.cautions(found.copies, found.replaced, found.models),
    )
