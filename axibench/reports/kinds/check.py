"""The verdicts of `check`, in words."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple, assert_never

from axibench.model.findings import check as causes
from axibench.model.findings.check import Cause, CheckFindings, Fact, Status, Unit, Verdict
from axibench.model.result import NextStep, Result, View, table_of
from axibench.model.secrets import mask_text
from axibench.model.text import plural

_NAMED = 5  # fields or pages in one cause
_ROWS_SHOWN = 100
_OUTCOMES = {Status.PASS: "passed", Status.FAIL: "failed", Status.SKIPPED: "skipped"}
_FACTS = {
    Fact.CRASHED: "it crashed: it printed a stack trace",
    Fact.NO_ERROR: "it exited 0, and printed no error; set exit_code = 0 if that is right",
    Fact.NO_OUTPUT: "it printed nothing",
    Fact.NO_STANDARD_OUTPUT: "it printed nothing on standard output",
    Fact.MUTATION_NOT_ALLOWED: "a mutation runs only with allow_mutation = true",
    Fact.NOT_IN_SNAPSHOT: "it is missing from the snapshot; run `axibench check --update`",
    Fact.NO_LIMIT: "it has no limit: set max_tokens, or keep a snapshot",
    Fact.SHRANK: "it shrank; --update would lower its limit",
    Fact.NOT_TEXT: "blocks that are not text, such as images, are not counted",
}
_NOTHING_MEASURED = "no scenario was measured: add a [[scenario]] that runs"


class BudgetRow(NamedTuple):
    name: str
    tokens: int | None
    limit: int | None
    status: Status
    cause: str
    snapshot: int | None


class Setting(NamedTuple):
    """What the check ran with, and what it wrote."""

    config: str
    tokenizer: str
    updated_snapshot: str | None
    is_first: bool  # whether it wrote the configuration


def present(findings: CheckFindings, setting: Setting, provenance: dict[str, Any], secrets: Collection[str]) -> Result:
    rows = [_row(each, secrets) for each in findings.verdicts]
    if findings.nothing_measured:
        rows.append(BudgetRow("(nothing)", None, None, Status.FAIL, _NOTHING_MEASURED, None))
    rows.sort(key=lambda row: row.status is not Status.FAIL)

    shown = ["name", "tokens", "limit", "status"]
    if any(row.cause for row in rows):
        shown.append("cause")
    statuses = [row.status for row in rows]
    summary = ", ".join(f"{statuses.count(status)} {word}" for status, word in _OUTCOMES.items() if status in statuses)
    return Result(
        "check",
        provenance,
        tables={"budgets": table_of(BudgetRow, rows)},
        about=_about(setting),
        views=[View("budgets", tuple(shown), _ROWS_SHOWN)],
        findings={"result": summary},
        failed=findings.failed,
        next_steps=_next_steps(findings, setting),
    )


def _about(setting: Setting) -> dict[str, str]:
    about = {"config": setting.config}
    if setting.updated_snapshot:
        about["updated"] = setting.updated_snapshot
    about["tokenizer"] = setting.tokenizer
    return about


def _next_steps(findings: CheckFindings, setting: Setting) -> list[NextStep]:
    if any(each.update_helps for each in findings.verdicts):
        kept = ("config", "tokenizers", "model")
        return [NextStep("if the change is wanted", ("check", "--update"), same_source=True, keep=kept)]
    if setting.is_first and not findings.failed:
        return [NextStep("Commit the configuration and the snapshot")]
    return []


def _row(verdict: Verdict, secrets: Collection[str]) -> BudgetRow:
    cause = "; ".join(sentence(verdict.name, each, secrets) for each in verdict.causes)
    return BudgetRow(verdict.name, verdict.tokens, verdict.limit, verdict.status, cause, verdict.snapshot_tokens)


def sentence(name: str, cause: Cause, secrets: Collection[str] = ()) -> str:
    """One cause of the budget `name`. Names and paths are masked already; what else it quotes is masked here."""
    match cause:
        case Fact():
            return _FACTS[cause]
        case causes.NotRun():
            return mask_text(cause.message, secrets)
        case causes.Killed():
            return f"it was killed by signal {cause.signal}"
        case causes.WrongExit():
            return f"it exited {cause.found}, not {cause.expected}"
        case causes.TextMissing():
            return f"it lacks the must_contain text {_some([f'`{mask_text(each, secrets)}`' for each in cause.texts])}"
        case causes.OverLimit():
            return _over_limit(name, cause)
        case causes.FormatChange():
            return f"the format changed from {cause.old or 'structured data'} to {cause.new}"
        case causes.RowsGone():
            return f"`{name}` {cause.rows:,} → no rows: it printed an empty list or an error"
        case causes.FieldsLost():
            noun = "field" if len(cause.fields) == 1 else "fields"
            return f"it lost the {noun} {_some([_lost(each) for each in cause.fields])}"
        case causes.PageBroken():
            return f"the page `{cause.page}` {cause.message}"
        case causes.PageTooLarge():
            return f"the page `{cause.page}` is {cause.tokens:,} tokens, over max_page_tokens of {cause.max_tokens:,}"
        case causes.PagesUnread():
            return f"not read, and so not counted: {_some(cause.pages)}"
        case causes.PagesFirstRead():
            return f"not read for the snapshot, and so not compared with it until --update: {_some(cause.pages)}"
        case causes.ToolTooLarge():
            return f"the tool `{cause.tool}` is {cause.tokens:,} tokens, over max_tool_tokens of {cause.max_tokens:,}"
        case causes.ToolsLost():
            noun = "tool" if len(cause.tools) == 1 else "tools"
            return f"it lost the {noun} {_some([f'`{each}`' for each in cause.tools])}"
        case causes.ToolFailed():
            return f"the result has isError set: {mask_text(cause.said, secrets) or 'it says no more'}"
        case _:
            assert_never(cause)


def _over_limit(name: str, breach: causes.OverLimit) -> str:
    over = "" if breach.max_tokens is None else f", over max_tokens of {breach.max_tokens:,}"
    if breach.was is None:
        (largest,) = breach.parts
        part = f"{_part(breach.unit, largest.path)}, {plural(largest.tokens, 'token')}"
        return f"`{name}` {breach.tokens:,} tokens{over}: the largest part is {part}"
    reasons = []
    if breach.format:
        reasons.append(sentence(name, breach.format))
    if breach.rows:
        reasons.append(f"{breach.rows.old:,} → {breach.rows.new:,} rows")
    reasons += map(_pattern, breach.patterns)
    for each in breach.parts:
        part = _part(breach.unit, each.path)
        reasons.append(f"new {part}, {each.tokens:+,}" if each.is_new else f"{part} grew, {each.tokens:+,}")
    return f"`{name}` {breach.was:,} → {breach.tokens:,} tokens{over}: {'; '.join(reasons)}"


def _pattern(growth: causes.PatternGrowth) -> str:
    lines = plural(growth.lines, "line")
    if growth.is_new:
        return f"new pattern `{growth.pattern}`, {lines}, {growth.tokens:+,}"
    amount = f"{growth.tokens:+,}" if growth.is_exact else f"at least {growth.tokens:+,}"
    return f"pattern `{growth.pattern}` grew, {amount}, now {lines}"


def _part(unit: Unit, path: str) -> str:
    if unit is not Unit.PAGE and path.startswith("("):
        return path.strip("()")
    return f"{unit} `{path}`"


def _lost(field: causes.LostField) -> str:
    return f"`{field.path}` (`{field.emptied}` is now empty)" if field.emptied else f"`{field.path}`"


def _some(names: Sequence[str]) -> str:
    listed = ", ".join(names[:_NAMED])
    return f"{listed}, …" if len(names) > _NAMED else listed
