"""The verdicts of `check`, in words."""

from collections.abc import Collection, Sequence
from typing import Any, assert_never

from axibench.model import budgets
from axibench.model.budgets import Cause, Fact, Status, Verdict
from axibench.model.config import HELP
from axibench.model.result import Result, View, table
from axibench.model.secrets import mask_text
from axibench.model.text import plural

UPDATE_ACCEPTS = "update_accepts"  # the table of the failures that `--update` would end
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
    Fact.SHRANK: "it shrank; --update would hold the gain",
}
_NOTHING_MEASURED = "no scenario was measured: add a [[scenario]] that runs"


def present(
    verdicts: Sequence[Verdict], provenance: dict[str, Any], about: dict[str, Any], secrets: Collection[str]
) -> Result:
    budget_table = table(
        "name tokens:int limit:int status cause snapshot:int", [_row(each, secrets) for each in verdicts]
    )
    rows = budget_table.rows
    if all(each.status is Status.SKIPPED for each in verdicts):
        blank = dict.fromkeys(budget_table.columns)
        rows.append(blank | {"name": "(nothing)", "status": Status.FAIL.value, "cause": _NOTHING_MEASURED})
    rows.sort(key=lambda row: row["status"] != Status.FAIL)

    tables = {"budgets": budget_table}
    if accepted := [[each.name] for each in verdicts if each.update_helps]:
        tables[UPDATE_ACCEPTS] = table("name", accepted)
    shown = ["name", "tokens", "limit", "status"]
    if any(row["cause"] for row in rows):
        shown.append("cause")
    statuses = [row["status"] for row in rows]
    summary = ", ".join(f"{statuses.count(status)} {word}" for status, word in _OUTCOMES.items() if status in statuses)
    views = [View("budgets", tuple(shown), _ROWS_SHOWN)]
    return Result("check", provenance, tables, about, views, {"result": summary}, Status.FAIL in statuses)


def _row(verdict: Verdict, secrets: Collection[str]) -> Sequence[Any]:
    cause = "; ".join(sentence(verdict.name, each, secrets) for each in verdict.causes)
    return verdict.name, verdict.tokens, verdict.limit, verdict.status.value, cause, verdict.snapshot_tokens


def sentence(name: str, cause: Cause, secrets: Collection[str] = ()) -> str:
    """One cause of the budget `name`. Names and paths are masked already; what else it quotes is masked here."""
    match cause:
        case Fact():
            return _FACTS[cause]
        case budgets.NotRun():
            return mask_text(cause.message, secrets)
        case budgets.Killed():
            return f"it was killed by signal {cause.signal}"
        case budgets.WrongExit():
            return f"it exited {cause.found}, not {cause.expected}"
        case budgets.TextMissing():
            return f"it lacks the must_contain text {_some([f'`{mask_text(each, secrets)}`' for each in cause.texts])}"
        case budgets.OverLimit():
            return _over_limit(name, cause)
        case budgets.FormatChange():
            return f"the format changed from {cause.old or 'structured data'} to {cause.new}"
        case budgets.RowsGone():
            return f"`{name}` {cause.rows:,} → no rows: it printed an empty list or an error"
        case budgets.FieldsLost():
            noun = "field" if len(cause.fields) == 1 else "fields"
            return f"it lost the {noun} {_some([_lost(each) for each in cause.fields])}"
        case budgets.PageBroken():
            return f"the page `{cause.page}` {cause.message}"
        case budgets.PageTooLarge():
            return f"the page `{cause.page}` is {cause.tokens:,} tokens, over max_page_tokens of {cause.max_tokens:,}"
        case budgets.PagesUnread():
            return f"not read, and so not counted: {_some(cause.pages)}"
        case budgets.PagesFirstRead():
            return f"not read for the snapshot, and so not held to it until it is updated: {_some(cause.pages)}"
        case _:
            assert_never(cause)


def _over_limit(name: str, breach: budgets.OverLimit) -> str:
    over = "" if breach.max_tokens is None else f", over max_tokens of {breach.max_tokens:,}"
    if breach.was is None:
        (largest,) = breach.parts
        part = f"{_part(name, largest.path)}, {plural(largest.tokens, 'token')}"
        return f"`{name}` {breach.tokens:,} tokens{over}: the largest part is {part}"
    reasons = []
    if breach.format:
        reasons.append(sentence(name, breach.format))
    if breach.rows:
        reasons.append(f"{breach.rows.old:,} → {breach.rows.new:,} rows")
    for each in breach.parts:
        part = _part(name, each.path)
        reasons.append(f"new {part}, {each.tokens:+,}" if each.is_new else f"{part} grew, {each.tokens:+,}")
    return f"`{name}` {breach.was:,} → {breach.tokens:,} tokens{over}: {'; '.join(reasons)}"


def _part(name: str, path: str) -> str:
    if name == HELP:
        return f"page `{path}`"
    return path.strip("()") if path.startswith("(") else f"field `{path}`"


def _lost(field: budgets.LostField) -> str:
    return f"`{field.path}` (`{field.emptied}` is now empty)" if field.emptied else f"`{field.path}`"


def _some(names: Sequence[str]) -> str:
    listed = ", ".join(names[:_NAMED])
    return f"{listed}, …" if len(names) > _NAMED else listed
