"""Holds each budget to its limits and to the snapshot."""

from collections.abc import Sequence
from typing import TypeVar

from axibench.analyses.check.budget import Budget, Comparison
from axibench.model.config import Reading, Snapshot
from axibench.model.findings.check import (
    Cause,
    CheckFindings,
    Fact,
    FormatChange,
    OverLimit,
    PartGrowth,
    PatternGrowth,
    RowGrowth,
    RowsGone,
    Status,
    Verdict,
)

_PARTS_NAMED = 3  # as many as one line of a report has room for
_LEAST_SHARE = 0.2  # of the largest growth, below which a part is not worth naming beside it
_TOLD_BY_PATTERNS = ("(lines)", "(newlines)", "(repeated lines)")  # parts of a text that grow with any new line

_Growth = TypeVar("_Growth", PartGrowth, PatternGrowth)


def updated(budgets: Sequence[Budget], old: Snapshot | None, tokenizer: str) -> Snapshot:
    """What was not measured keeps its old reading, and what is no longer configured goes."""
    kept = old.readings if old and old.tokenizer == tokenizer else {}
    readings = {}
    for budget in budgets:
        if budget.measured:
            readings[budget.name] = budget.measured.reading()
        elif budget.name in kept:
            readings[budget.name] = kept[budget.name]
    return Snapshot(tokenizer, readings)


def judge(budgets: Sequence[Budget], snapshot: Snapshot | None) -> CheckFindings:
    return CheckFindings(tuple(_verdict(budget, snapshot) for budget in budgets))


def _verdict(budget: Budget, snapshot: Snapshot | None) -> Verdict:
    """With no snapshot, only the absolute limits hold."""
    old = snapshot.readings.get(budget.name) if snapshot else None
    old_tokens = old.tokens if old else None
    measured = budget.measured
    if measured is None:
        status = Status.SKIPPED if Fact.MUTATION_NOT_ALLOWED in budget.problems else Status.FAIL
        limit = _limit(budget, Comparison(old) if old else None)
        return Verdict(budget.name, status, budget.problems, None, limit, old_tokens)

    compared = measured.compare(old) if old else None
    limit = _limit(budget, compared)
    losses = compared.losses if compared else ()
    failures: list[Cause] = []
    if limit is not None and measured.tokens > limit:
        breach = _breach(budget, measured.reading(), compared)
        failures = [breach, *(each for each in losses if each != breach.format)]
    elif snapshot and not old:
        failures.append(Fact.NOT_IN_SNAPSHOT)
    elif limit is None:
        failures.append(Fact.NO_LIMIT)
    else:
        failures += losses
    failures += budget.problems
    if failures:
        update_helps = all(map(_update_accepts, failures)) and not budget.problems
        return Verdict(budget.name, Status.FAIL, tuple(failures), measured.tokens, limit, old_tokens, update_helps)

    notes = [*compared.notes] if compared else []
    if compared and measured.tokens - compared.unheld_tokens < compared.baseline.tokens * (1 - budget.tolerance / 100):
        notes.append(Fact.SHRANK)
    return Verdict(budget.name, Status.PASS, (*notes, *budget.notes), measured.tokens, limit, old_tokens)


def _limit(budget: Budget, compared: Comparison | None) -> int | None:
    if compared is None:
        return budget.max_tokens
    allowed = int(compared.baseline.tokens * (100 + budget.tolerance) / 100) + compared.unheld_tokens
    return allowed if budget.max_tokens is None else min(allowed, budget.max_tokens)


def _update_accepts(failure: Cause) -> bool:
    match failure:
        case OverLimit():
            return failure.max_tokens is None
        case RowsGone():
            return not failure.is_error  # a snapshot of an error would hold nothing worth holding
        case _:
            return failure is not Fact.NO_LIMIT


def _breach(budget: Budget, new: Reading, compared: Comparison | None) -> OverLimit:
    from axibench.analyses.profile.changes import field_changes
    from axibench.model.findings.profile import ChangeStatus

    over_max = budget.max_tokens is not None and new.tokens > budget.max_tokens
    breach = OverLimit(new.tokens, budget.max_tokens if over_max else None, unit=budget.unit)
    if compared is None or new.tokens <= compared.baseline.tokens + compared.unheld_tokens:
        largest = max(new.parts, key=new.parts.__getitem__)
        return breach._replace(parts=(PartGrowth(largest, new.parts[largest], is_new=False),))

    old = compared.baseline
    if compared.as_text:
        today = compared.as_text()
        new = today.reading
        breach = breach._replace(patterns=tuple(_worth_naming(today.grown)))
    breach = breach._replace(was=old.tokens + compared.unheld_tokens)
    if old.rows is not None and new.rows is not None and new.rows > old.rows:
        breach = breach._replace(rows=RowGrowth(old.rows, new.rows))
    for cause in (*compared.losses, *compared.notes):
        if isinstance(cause, FormatChange):  # every field costs something else in another format
            return breach._replace(format=cause)
    growth = [each for each in field_changes(old.parts, new.parts) if each.delta > 0]
    parts = _worth_naming([PartGrowth(each.path, each.delta, each.status is ChangeStatus.CAME) for each in growth])
    if breach.patterns:
        parts = [each for each in parts if each.path not in _TOLD_BY_PATTERNS]
    return breach._replace(parts=tuple(parts))


def _worth_naming(largest_first: Sequence[_Growth]) -> list[_Growth]:
    return [each for each in largest_first[:_PARTS_NAMED] if each.tokens >= _LEAST_SHARE * largest_first[0].tokens]
