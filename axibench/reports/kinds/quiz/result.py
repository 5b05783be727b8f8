"""The result of a quiz that asked a model."""

from typing import Any, NamedTuple

from axibench.model.columns import Usd
from axibench.model.findings.quiz import Accuracy, Choice, Gap, Grade, Plan, QuizFindings, Sheet
from axibench.model.result import Result, View, table_of
from axibench.model.runs import Ending, RunSummary
from axibench.model.secrets import mask_text
from axibench.model.text import plural
from axibench.reports.cells import money
from axibench.reports.kinds.quiz.sheet import Setting, lost_lines, lost_views, opening, question_rows, question_tables

_STOPS = {
    Ending.BUDGET: "at the budget",
    Ending.REQUESTS: "at the limit of requests",
    Ending.FATAL_ERROR: "by an error that every request would meet",
    Ending.MANY_ERRORS: "after many errors in a row",
    Ending.INTERRUPTED: "by an interrupt",
}


class AnswerRow(NamedTuple):
    format: str
    number: int
    kind: str
    question: str
    answer: str
    reply: str
    grade: Grade
    billed_tokens: int | None
    usd: Usd | None


def present(
    sheet: Sheet, findings: QuizFindings, plan: Plan, run: RunSummary, setting: Setting, provenance: dict[str, Any]
) -> Result:
    tables = {
        "accuracy": table_of(Accuracy, findings.accuracy, without=["kind"]),
        "differences": table_of(Gap, findings.differences, without=["kind"]),
        "accuracy_by_kind": table_of(Accuracy, findings.accuracy_by_kind),
        "differences_by_kind": table_of(Gap, findings.differences_by_kind),
        "answers": table_of(AnswerRow, _answer_rows(sheet, findings, setting)),
    }
    closing = _run_lines(plan, run, setting, findings) | lost_lines(sheet, setting)
    if cut_off := sum(each.cut_off for each in findings.accuracy):
        closing["cut_off"] = f"{cut_off:,} of the unparsed replies ran into --max-tokens, of {setting.reply_limit:,}"
    closing["cheapest_not_shown_worse"] = _choice(findings, sheet.baseline)
    choice = findings.choice
    return Result(
        "quiz",
        provenance,
        tables=tables | question_tables(sheet, setting),
        about=opening(sheet, setting, is_priced=plan.usd is not None),
        views=[*_views(findings, sheet.baseline), *lost_views(sheet)],
        findings=closing,
        decisions={
            "ending": run.ending.value,
            "format": choice and choice.format,
            "possible_loss": choice and choice.possible_loss,
        },
    )


def _answer_rows(sheet: Sheet, findings: QuizFindings, setting: Setting) -> list[AnswerRow]:
    questions = {row.number: row for row in question_rows(sheet.questions, setting)}
    rows = []
    for each in findings.attempts:
        asked = questions[each.number]
        masked = each._replace(reply=mask_text(each.reply, setting.secrets))
        rows.append(AnswerRow(question=asked.question, answer=asked.answer, **masked._asdict()))
    return rows


def _views(findings: QuizFindings, baseline: str) -> list[View]:
    rows = findings.accuracy
    columns = ["format", "tokens", "asked", "correct"]
    if any(each.unparsed for each in rows):
        columns.append("unparsed")
    if any(each.errors for each in rows):
        columns.append("errors")
    columns.append("accuracy")
    if any(each.usd_per_correct is not None for each in rows):
        columns.append("usd_per_correct")
    else:
        columns.append("tokens_per_correct")
    views = [View("accuracy", columns, bar="accuracy")]
    if findings.differences:
        title = f"Points of accuracy against {baseline}, paired by question, with 95% intervals"
        views.append(View("differences", ("condition", "pairs", "difference", "low", "high", "verdict"), title=title))
    if findings.accuracy_by_kind:
        views.append(View("accuracy_by_kind", ("format", "accuracy"), across="kind", title="Accuracy by kind"))
    return views


def _run_lines(plan: Plan, run: RunSummary, setting: Setting, findings: QuizFindings) -> dict[str, str]:
    sent = plural(run.requests, "request")
    lacks_usage = any(each.billed_tokens is None and each.grade is not Grade.ERROR for each in findings.attempts)
    if plan.usd is not None and run.requests and lacks_usage:
        sent += f" for at most {money(run.usd)}, since a reply without token counts is priced at its limit"
    elif plan.usd is not None:
        sent += f" for {money(run.usd)}"
    if plan.saved:
        sent += f"; {plan.saved:,} had been answered before"
    lines = {"sent": sent, "runs": str(setting.runs)}
    if run.failed:
        lines["failed"] = (
            f"{plural(run.failed, 'request')}, in no score, and a rerun asks again. "
            f"The last said: {mask_text(run.error or '', setting.secrets)}"
        )
    if run.ending is not Ending.FINISHED:
        lines["stopped"] = f"{_STOPS[run.ending]}, with {plural(run.left, 'request')} left for a rerun"
    return lines


def _choice(findings: QuizFindings, baseline: str) -> str:
    choice = findings.choice
    if choice is None and findings.differences:
        return "no format can be named, as no reply was right in any"
    if choice is None:
        return f"no format can be named, as no question was answered in both {baseline} and another"
    if choice.possible_loss is None:
        return f"{choice.format}, the baseline, {choice.tokens:,} tokens{_passed_over(choice) or '; none is cheaper'}"
    line = f"{choice.format}, {choice.tokens:,} tokens, {choice.change or 0:+.1f}% against {baseline}; "
    if choice.possible_loss:
        line += f"a loss of up to {choice.possible_loss:.1f} points of accuracy is still possible"
    else:
        line += "it is shown to be more accurate, so the interval allows no loss"
    return line + _passed_over(choice)


def _passed_over(choice: Choice) -> str:
    text = ""
    if choice.worse:
        text += f"; cheaper but shown to be worse: {', '.join(choice.worse)}"
    if choice.untested:
        text += f"; cheaper but not tested: {', '.join(choice.untested)}"
    return text
