"""A trial's tables, and the parts of them that are shown by default."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axibench.model.findings.trial import ConditionScore, CostRatio, Count, Gap, TaskScore, TrialFindings
from axibench.model.result import Result, View, table_of
from axibench.model.secrets import mask_text
from axibench.reports.kinds.trial.sentences import verdicts, warnings

_GAP_COLUMNS = ("condition", "measure", "difference", "low", "high", "verdict")
_ERRORS_SHOWN = 5  # they mostly have one cause


class ErrorRow(NamedTuple):
    task: str
    condition: str
    repeat: int
    error: str


def present(
    findings: TrialFindings, about: Mapping[str, str], closing: Mapping[str, str], cautions: Sequence[str] = ()
) -> Result:
    """`about`, `closing` and `cautions` are lines on where the runs came from, which the findings do not hold."""
    errors = [
        ErrorRow(run.task, run.condition, run.repeat, mask_text(run.error or "it was not graded"))
        for run in findings.errors
    ]
    tables = {
        "conditions": table_of(ConditionScore, findings.conditions),
        "differences": table_of(Gap, findings.differences),
        "cost_ratios": table_of(CostRatio, findings.cost_ratios),
        "tasks": table_of(TaskScore, findings.by_task),
        "counters": table_of(Count, findings.counts),
        "counter_differences": table_of(Gap, findings.count_differences),
        "errors": table_of(ErrorRow, errors),
    }
    lines = {"verdicts": verdicts(findings), "warnings": [*warnings(findings), *cautions]}
    return Result(
        "trial",
        {},
        tables=tables,
        about={**about, "baseline": findings.baseline},
        views=_views(findings),
        findings={**closing, **{name: sentences for name, sentences in lines.items() if sentences}},
    )


def _views(findings: TrialFindings) -> list[View]:
    against = f"against {findings.baseline}, paired by task, with 95% intervals"
    return [
        View("conditions", _condition_columns(findings.conditions), bar="success", title="Means of a run"),
        View("tasks", ("task", "success"), across="condition", title="Success by task"),
        View("differences", _GAP_COLUMNS, title=f"Differences {against} (success in points)"),
        View("counters", ("condition", "mean"), across="counter", title="Counted in a run, on average"),
        View("counter_differences", _GAP_COLUMNS, title=f"Counts {against}"),
        View("errors", ErrorRow._fields, limit=_ERRORS_SHOWN, title="Errors, which are in no figure"),
    ]


def _condition_columns(rows: Sequence[ConditionScore]) -> list[str]:
    columns = ["condition", "tasks", "runs"]
    if any(row.errors for row in rows):
        columns.append("errors")
    if any(row.capped for row in rows):
        columns.append("capped")
    return [*columns, "success", "usd", "turns", "seconds"]
