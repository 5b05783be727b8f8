"""The result of a quiz that sent nothing."""

from typing import Any, NamedTuple

from axibench.model.columns import Usd
from axibench.model.findings.quiz import FormatPlan, Plan, Sheet
from axibench.model.result import NextStep, Result, View, table_of
from axibench.model.text import plural
from axibench.reports.cells import money
from axibench.reports.kinds.quiz.sheet import Setting, lost_lines, lost_views, opening, question_tables

_KEPT = ("select", "tokenizers", "formats", "baseline", "fields", "truncate", "limit", "questions", "questions_file")


class Estimate(NamedTuple):
    questions: int
    unanswerable: int
    requests: int
    saved: int
    input_tokens: int
    output_tokens: int
    usd: Usd | None
    most_usd: Usd | None
    detectable: float | None


def present_plan(sheet: Sheet, plan: Plan, setting: Setting, provenance: dict[str, Any]) -> Result:
    estimate = Estimate(
        questions=len(sheet.questions),
        unanswerable=len(sheet.unanswerable),
        requests=plan.requests,
        saved=plan.saved,
        input_tokens=sum(each.input_tokens for each in plan.formats),
        output_tokens=sum(each.output_tokens for each in plan.formats),
        usd=plan.usd,
        most_usd=plan.most_usd,
        detectable=plan.detectable and round(plan.detectable, 2),
    )
    columns = ["format", "tokens", "requests", "input_tokens"]
    if plan.usd is not None:
        columns.append("usd")
    tables = {"plan": table_of(FormatPlan, plan.formats), "estimate": table_of(Estimate, [estimate])}
    next_steps = []
    if setting.model is None and sheet.questions:
        words = ("quiz", "--model", "<model>", "--dry-run")
        next_steps.append(NextStep("to price it for a model", words, same_source=True, keep=_KEPT))
    return Result(
        "quiz",
        provenance,
        tables=tables | question_tables(sheet, setting),
        about=opening(sheet, setting, is_priced=plan.usd is not None),
        views=[View("plan", columns, bar="tokens", title="What would be sent"), *lost_views(sheet)],
        findings=lost_lines(sheet, setting) | _closing(estimate, setting),
        next_steps=next_steps,
    )


def _closing(estimate: Estimate, setting: Setting) -> dict[str, str]:
    tokens = estimate.input_tokens + estimate.output_tokens
    lines = {"sent": "nothing", "would_send": f"{plural(estimate.requests, 'request')}, about {tokens:,} tokens"}
    if estimate.saved:
        lines["would_send"] += f"; {estimate.saved:,} more are answered in {setting.runs}"
    if estimate.usd is None or estimate.most_usd is None:
        lines["cost"] = "unknown, so a run is bounded by requests" if setting.model else "unknown without a model"
    else:
        standing = "over" if estimate.usd > setting.budget else "within"
        lines["cost"] = f"about {money(estimate.usd)}, {standing} the budget of {money(setting.budget)}"
        lines["at_most"] = f"{money(estimate.most_usd)}, if every reply took {setting.reply_limit:,} tokens"
    questions = plural(estimate.questions, "question")
    if estimate.detectable is None:
        lines["detectable_difference"] = f"none with {questions}"
    else:
        lines["detectable_difference"] = f"about {estimate.detectable:.1f} points of accuracy with {questions}"
    return lines
