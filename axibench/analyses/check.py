"""Did this change break a token budget, and what grew?"""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

from axibench.model.config import HELP, HelpBudget, Reading, Scenario, Snapshot
from axibench.model.fields import ROOT
from axibench.model.payload import Payload
from axibench.model.result import Result, View, plural, table
from axibench.model.shape import find_collection
from axibench.model.surface import Surface
from axibench.tokenizers.base import Tokenizer, provenance


class Budget(NamedTuple):
    name: str
    max_tokens: int | None = None
    tolerance: float = 0
    tokens: int | None = None
    read: Callable[[], Reading] | None = None  # the breakdown, which only a failure or an update needs
    problem: str = ""
    skipped: bool = False
    note: str = ""  # shown beside a pass


def scenario_budget(
    scenario: Scenario, printed: int, noise: int, payload: Callable[[], Payload], tokenizer: Tokenizer
) -> Budget:
    """`printed` and `noise` are the tokens of the payload, and of what went to standard error beside it."""

    @cache
    def read() -> Reading:
        from axibench.analyses.profile import Subject, take_apart
        from axibench.formats.anatomy.marks import NAMES

        found = payload()
        parts = take_apart(Subject(found, found.text or "", found.syntax or "text"), tokenizer)
        rows, beside = find_collection(found.value), {"(standard error)": noise} if noise else {}
        kinds = {f"({NAMES.get(kind, kind)})": count for kind, count in parts.occupied.kinds.items()}
        own = kinds if found.syntax == "text" else parts.own_by_path()
        return Reading(printed + noise, own | beside, len(rows.rows) if rows else None)

    return Budget(scenario.name, scenario.max_tokens, scenario.tolerance, printed + noise, read)


def help_budget(surface: Surface, limits: HelpBudget, tokenizer: Tokenizer) -> Budget:
    read = [each for each in surface.commands if each.page is not None]
    counts = tokenizer.count_all([each.page or "" for each in read])
    pages = {each.name or ROOT: tokens for each, tokens in zip(read, counts, strict=True)}
    largest, total = max(pages, key=pages.__getitem__), sum(pages.values())
    broken = next((each for each in surface.commands if each.note.startswith(("timed out", "printed more"))), None)
    problem = f"the page `{broken.name}` {broken.note}" if broken else ""
    if limits.max_page_tokens is not None and pages[largest] > limits.max_page_tokens:
        problem = (
            f"the page `{largest}` is {pages[largest]:,} tokens, over max_page_tokens of {limits.max_page_tokens:,}"
        )
    unread = [each.name for each in surface.commands if each.page is None]
    note = f"not read, and so not counted: {', '.join(unread[:5])}{', …' * (len(unread) > 5)}" if unread else ""
    return Budget(HELP, limits.max_tokens, limits.tolerance, total, lambda: Reading(total, pages), problem, note=note)


def updated(budgets: Sequence[Budget], old: Snapshot | None, tokenizer: Tokenizer) -> Snapshot:
    """What was not measured keeps its old reading, and what is no longer configured goes."""
    kept = old.readings if old and old.tokenizer == tokenizer.name else {}
    readings = {
        each.name: each.read() if each.read else kept[each.name] for each in budgets if each.read or each.name in kept
    }
    return Snapshot(tokenizer.name, readings)


def check(budgets: Sequence[Budget], snapshot: Snapshot | None, tokenizer: Tokenizer, about: dict[str, Any]) -> Result:
    """With no snapshot, only the absolute limits hold."""
    rows = [_judge(budget, snapshot) for budget in budgets]
    if all(budget.skipped for budget in budgets):
        rows.append(("(nothing)", None, None, "fail", "no scenario was measured: add a [[scenario]] that runs", None))
    rows.sort(key=lambda row: row[3] != "fail")
    statuses = [row[3] for row in rows]
    summary = ", ".join(
        f"{statuses.count(status)} {word}"
        for status, word in (("pass", "passed"), ("fail", "failed"), ("skipped", "skipped"))
        if status in statuses
    )
    return Result(
        "check",
        {"tokenizers": provenance([tokenizer])},
        {"budgets": table("name tokens:int limit:int status cause snapshot:int", rows)},
        {**about, "tokenizer": tokenizer.label},
        [View("budgets", ("name", "tokens", "limit", "status", *["cause"] * any(row[4] for row in rows)), 100)],
        {"result": summary},
    )


def _judge(budget: Budget, snapshot: Snapshot | None) -> tuple[Any, ...]:
    name, tokens = budget.name, budget.tokens
    old = snapshot.readings.get(name) if snapshot else None
    allowed = int(old.tokens * (100 + budget.tolerance) / 100) if old else None
    limit = min((each for each in (budget.max_tokens, allowed) if each is not None), default=None)
    status, cause = "fail", budget.problem
    if budget.skipped:
        status = "skipped"
    elif tokens is not None and budget.read and limit is not None and tokens > limit:
        over = f", over max_tokens of {limit:,}" * (limit == budget.max_tokens)
        grown = old if old and old.tokens < tokens else None
        was = f"{grown.tokens:,} → " if grown else ""
        cause = f"`{name}` {was}{tokens:,} tokens{over}: {_cause(name, grown, budget.read())}"
    elif not cause and snapshot and not old:
        cause = "it is missing from the snapshot; run `axibench check --update`"
    elif not cause and limit is None:
        cause = "it has no limit: set max_tokens, or keep a snapshot"
    elif not cause:
        shrank = old and tokens is not None and tokens < old.tokens * (100 - budget.tolerance) / 100
        status, cause = "pass", "it shrank; --update would hold the gain" if shrank else budget.note
        if shrank and old and old.rows and budget.read and not budget.read().rows:
            status, cause = "fail", f"`{name}` {old.rows:,} → no rows: it printed an empty list or an error"
    return name, tokens, limit, status, cause, old and old.tokens


def _cause(name: str, old: Reading | None, new: Reading) -> str:
    from axibench.analyses.profile.changes import field_changes

    def called(path: str) -> str:
        return f"page `{path}`" if name == HELP else path.strip("()") if path.startswith("(") else f"field `{path}`"

    if old is None:
        largest = max(new.parts, key=new.parts.__getitem__)
        return f"the largest part is {called(largest)}, {plural(new.parts[largest], 'token')}"
    growth = [each for each in field_changes(old.parts, new.parts) if each.delta > 0]
    causes = [
        f"new {called(each.path)}, {each.delta:+,}"
        if each.status == "came"
        else f"{called(each.path)} grew, {each.delta:+,}"
        for each in growth[:3]
        if 5 * each.delta >= growth[0].delta
    ]
    more_rows = [f"{old.rows:,} → {new.rows:,} rows"] if old.rows is not None and (new.rows or 0) > old.rows else []
    return "; ".join([*more_rows, *causes])
