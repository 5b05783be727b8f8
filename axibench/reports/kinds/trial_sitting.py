"""What a trial says of its own running: its setting, a plan that ran nothing, and the template that was copied."""

import shlex
from collections.abc import Sequence
from typing import NamedTuple

from axibench.model.columns import Usd
from axibench.model.result import NextStep, Result, View, table_of
from axibench.model.runs import Ending, RunSummary
from axibench.model.text import plural
from axibench.model.trial import Plan, TrialRun
from axibench.reports.cells import money

_STOPS = {
    Ending.BUDGET: "at the budget",
    Ending.FATAL_ERROR: "by an error that every run would meet",
    Ending.MANY_ERRORS: "after many errors in a row",
    Ending.INTERRUPTED: "by an interrupt",
}


class Setting(NamedTuple):
    plan: Plan
    dataset: str | None
    address: str | None  # of a server that is not the provider's own
    runs: str | None
    budget: float | None  # None where a run's dollars cannot be known
    confined: bool


class ConditionPlan(NamedTuple):
    condition: str
    runs: int
    saved: int
    missing: int
    most_usd: Usd | None


class Copied(NamedTuple):
    file: str


def opening(setting: Setting) -> dict[str, str]:
    plan = setting.plan
    lines = {"dataset": f"{setting.dataset}, built in"} if setting.dataset else {}
    lines["agent"] = plan.agent.kind.value
    if plan.agent.model:
        lines["model"] = f"{plan.agent.model} at {setting.address}" if setting.address else plan.agent.model
    lines["caps"] = f"{plural(plan.caps.turns, 'turn')}, {plan.caps.seconds:g} s and {money(plan.caps.usd)} a run"
    if not setting.confined:
        lines["ran"] = "unconfined, with --unconfined"
    return lines


def closing(setting: Setting, summary: RunSummary, missing: int) -> dict[str, str]:
    lines = {}
    if summary.ending is not Ending.FINISHED:
        lines["stopped"] = f"{_STOPS[summary.ending]}, with {plural(missing, 'run')} left for a rerun"
    if not summary.requests:
        lines["spent"] = "nothing, as no run was started"
    elif setting.budget is None:
        lines["spent"] = "unknown, so only turns and seconds were capped"
    else:
        lines["spent"] = f"{money(summary.usd)} of a budget of {money(setting.budget)}, with any runs that were redone"
    if setting.runs:
        lines["runs_file"] = setting.runs
    return lines


def cautions(setting: Setting, runs: Sequence[TrialRun]) -> list[str]:
    """A tool that confinement breaks fails every run, just as a bad interface would."""
    graded = {run.condition for run in runs if not run.error}
    hopeless = graded - {run.condition for run in runs if run.success}
    if not setting.confined or not hopeless:
        return []
    return [
        f"no run passed under {', '.join(sorted(hopeless))}, so read a transcript to see that the tools work there. "
        "They can write only to the workspace and HOME, and need `readable` for files outside their own folders"
    ]


def explaining(transcripts: Sequence[str]) -> list[NextStep]:
    if len(transcripts) < 2:
        return []
    return [NextStep("to see where a difference came from", ("session", *map(shlex.quote, transcripts), "--group"))]


def present_plan(setting: Setting, rows: Sequence[ConditionPlan]) -> Result:
    plan, missing = setting.plan, sum(each.missing for each in rows)
    design = [plural(len(plan.tasks), "task"), plural(len(rows), "condition"), plural(plan.repeats, "repeat")]
    lines = {"sent": "nothing", "would_run": f"{plural(missing, 'run')}, for {', '.join(design)}"}
    columns = ["condition", "runs", "saved", "missing"]
    if setting.budget is None:
        lines["cost"] = "unknown, so only turns and seconds would be capped"
    else:
        columns.append("most_usd")
        most = money(missing * plan.caps.usd)
        lines["cost"] = f"{most} if every run reached its cap; the trial stops at the budget of {money(setting.budget)}"
    views = [View("plan", columns, title="What would be run")]
    return Result("trial", {}, {"plan": table_of(ConditionPlan, rows)}, opening(setting), views, lines)


def present_copy(dataset: str, configuration: str, files: Sequence[str]) -> Result:
    words = ("trial", shlex.quote(configuration), "--model", "<model>", "--dry-run")
    return Result(
        "trial",
        {},
        tables={"files": table_of(Copied, map(Copied, files))},
        about={"dataset": f"{dataset}, built in"},
        views=[View("files", ["file"], title="What was written")],
        findings={"edit": f"{configuration}, to put your own tools and tasks in it"},
        next_steps=[NextStep("to see what it would run", words)],
    )
