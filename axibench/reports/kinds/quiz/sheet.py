"""What a dry run and a real one both say: the setting, the questions, and what the cuts left unanswerable."""

from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from axibench.model.findings.origin import Origin
from axibench.model.findings.quiz import Sheet
from axibench.model.questions import Question
from axibench.model.result import Table, View, table_of
from axibench.model.secrets import mask_text
from axibench.model.text import plural
from axibench.reports.kinds.origin import opening_lines

_LOST_SHOWN = 5


class Setting(NamedTuple):
    origin: Origin
    model: str | None
    address: str | None  # of a server that is not the provider's own
    has_own_prices: bool
    tokenizer: str
    cuts: Sequence[str]
    runs: str | None
    budget: float
    reply_limit: int
    secrets: Collection[str]  # what the source was handed, and so may echo


class QuestionRow(NamedTuple):
    number: int
    kind: str
    question: str
    answer: str


def question_rows(questions: Sequence[Question], setting: Setting) -> list[QuestionRow]:
    rows = []
    for number, each in enumerate(questions, start=1):
        values = each.answer if type(each.answer) is list else [each.answer]
        answer = ", ".join(map(_spelt, values))
        rows.append(
            QuestionRow(
                number, each.kind.value, mask_text(each.text, setting.secrets), mask_text(answer, setting.secrets)
            )
        )
    return rows


def _spelt(value: Any) -> str:
    if value is None:
        return "null"
    return str(value).lower() if isinstance(value, bool) else str(value)


def opening(sheet: Sheet, setting: Setting, is_priced: bool) -> dict[str, Any]:
    about = opening_lines(setting.origin)
    if setting.cuts:
        about["cuts"] = " ".join(setting.cuts)
    if setting.model:
        about["model"] = setting.model
    if setting.address:
        about["server"] = setting.address
    if setting.has_own_prices:
        about["prices"] = "as given"
    elif setting.model:
        about["prices"] = "the model's list prices" if is_priced else "unknown"
    about |= {"tokenizer": setting.tokenizer, "baseline": sheet.baseline, "questions": _by_kind(sheet.questions)}
    if sheet.shortfall:
        about["questions"] += f"; {sheet.shortfall:,} fewer than wanted, as the payload has no more"
    if sheet.unsupported:
        about["left_out"] = list(sheet.unsupported.values())
    return about


def question_tables(sheet: Sheet, setting: Setting) -> dict[str, Table]:
    return {
        "questions": table_of(QuestionRow, question_rows(sheet.questions, setting)),
        "unanswerable": table_of(QuestionRow, question_rows(sheet.unanswerable, setting), without=["number"]),
    }


def lost_views(sheet: Sheet) -> list[View]:
    if not sheet.unanswerable:
        return []
    return [View("unanswerable", ("kind", "question"), _LOST_SHOWN, title="Unanswerable after the cuts")]


def lost_lines(sheet: Sheet, setting: Setting) -> dict[str, str]:
    if not setting.cuts:
        return {}
    everything = plural(len(sheet.questions) + len(sheet.unanswerable), "question")
    if not sheet.unanswerable:
        return {"lost_to_cuts": f"none of {everything}"}
    return {"lost_to_cuts": f"{_by_kind(sheet.unanswerable)} of {everything}, which are not asked or scored"}


def _by_kind(questions: Sequence[Question]) -> str:
    if not questions:
        return "0"
    kinds = ", ".join(f"{count:,} {kind}" for kind, count in Counter(each.kind for each in questions).items())
    return f"{len(questions):,} ({kinds})"
