"""A trial's closing lines: each condition's verdict, and what weakens it."""

from axibench.model.findings.trial import CostRatio, Gap, Measure, MissingFigures, MissingTasks, TrialFindings
from axibench.model.text import plural
from axibench.reports.cells import decimals_for, money

_TASKS_NAMED = 3  # the table of tasks has the rest
_NO_INTERVAL = "(too few tasks for an interval)"
_UNITS = {Measure.USD: "dollars", Measure.TURNS: "turns", Measure.SECONDS: "seconds"}


def verdicts(findings: TrialFindings) -> list[str]:
    successes = {gap.condition: gap for gap in findings.differences if gap.measure == Measure.SUCCESS}
    costs = {gap.condition: gap for gap in findings.differences if gap.measure == Measure.USD}
    ratios = {ratio.condition: ratio for ratio in findings.cost_ratios}
    lines = []
    for name in (row.condition for row in findings.conditions if row.condition != findings.baseline):
        if name not in successes:
            lines.append(f"{name} cannot be compared with {findings.baseline}, as no task was graded under both")
            continue
        clauses = [_success(successes[name])]
        if name in costs:
            clauses.append(_cost(costs[name]))
        if name in ratios:
            clauses.append(_ratio(ratios[name]))
        lines.append(f"{name} against {findings.baseline}: {'; '.join(clauses)}")
    return lines


def warnings(findings: TrialFindings) -> list[str]:
    lines = []
    if len(findings.conditions) == 1:
        lines.append("there is only one condition, so nothing is compared")
    if findings.few_tasks is not None:
        lines.append(
            f"few tasks: a comparison rests on only {plural(findings.few_tasks, 'task')}, so a real difference can be "
            "missed, and an interval can be too narrow. More tasks help, and more repeats do much less"
        )
    if findings.errors:
        lines.append(f"{plural(len(findings.errors), 'run')} ended in an error, which is neither success nor failure")
    lines += [_missing_tasks(missing, findings.tasks) for missing in findings.missing_tasks]
    lines += [_missing_figures(missing, findings.graded) for missing in findings.missing_figures]
    lines += [f"{' and '.join(names)} are counted apart, though spelled almost alike" for names in findings.look_alikes]
    return lines


def _success(gap: Gap) -> str:
    return f"success is {gap.verdict}, {gap.difference:+.1f} points [{gap.low:.1f}, {gap.high:.1f}]"


def _cost(gap: Gap) -> str:
    decimals = decimals_for([gap.difference, gap.low or 0, gap.high or 0])
    bounds = _NO_INTERVAL
    if gap.low is not None and gap.high is not None:
        bounds = f"[{gap.low:.{decimals}f}, {gap.high:.{decimals}f}]"
    sign = "+" if round(gap.difference, decimals) > 0 else ""
    return f"cost is {gap.verdict}, {sign}{money(gap.difference, decimals)} {bounds}"


def _ratio(ratio: CostRatio) -> str:
    bounds = _NO_INTERVAL if ratio.low is None else f"[{ratio.low:.2f}, {ratio.high:.2f}]"
    return f"cost ratio is {ratio.verdict}, {ratio.ratio:.2f} {bounds}"


def _missing_tasks(missing: MissingTasks, tasks: int) -> str:
    named = ", ".join(missing.tasks[:_TASKS_NAMED])
    if len(missing.tasks) > _TASKS_NAMED:
        named += ", ..."
    return (
        f"{missing.condition} lacks {len(missing.tasks):,} of {plural(tasks, 'task')} ({named}): "
        "its means and differences leave out what it lacks"
    )


def _missing_figures(missing: MissingFigures, graded: int) -> str:
    unit = _UNITS[missing.measure]
    if missing.runs == graded:
        return f"no run gives its {unit}, so they are not compared"
    return f"{unit} are unknown for {missing.runs:,} of {plural(graded, 'run')}, and are averaged over the rest"
