"""A profile as a Result: its opening lines, views, closing lines and next step."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from axibench.formats import AS_GIVEN
from axibench.model.columns import Change, change
from axibench.model.findings.origin import Origin
from axibench.model.findings.profile import (
    BeforeAndAfter,
    Costs,
    FieldAdvice,
    FieldChange,
    Piece,
    Profile,
    Stage,
    Step,
    SyntaxCost,
)
from axibench.model.result import NextStep, Result, Table, View, table_of
from axibench.reports.kinds.origin import opening_lines
from axibench.reports.kinds.profile.steps import to_print
from axibench.reports.kinds.profile.tables import effects_table, fields_table, waterfall_table
from axibench.tokenizers.base import Tokenizer, provenance

_FIELDS_SHOWN = 16  # so that all three views fit about one screen
_CHANGES_SHOWN = 20  # the only view, so it has more room
_DROPPED_SHOWN = 6  # names, which fit on a line
_AS_A_MULTIPLE = 3  # times smaller, from which percentages crowd towards 100 and a multiple says more

_FIELD_COLUMNS = ("path", "tokens", "inclusive", "share", "saves", "marks")
_BY_FIELD = View(
    "fields",
    _FIELD_COLUMNS,
    _FIELDS_SHOWN,
    bar="inclusive",
    title="Tokens by field (inclusive adds the fields inside it)",
    tree=True,
)
_BY_SYNTAX = View("syntax", ("kind", "tokens", "share", "saves"), bar="tokens", title="Tokens by kind of syntax")
_WHAT_IF = View(
    "what_if",
    ("change", "format", "tokens", "loses"),
    bar="tokens",
    title="Ways to shorten it, each applied on top of those above",
)
_TEXT_WHAT_IF = _WHAT_IF._replace(columns=("step", "tokens", "difference", "loses"))
_AS_TEXT = _TEXT_WHAT_IF._replace(table="as_text", title="Ways to shorten it that keep it as plain text")
_CHANGES = View(
    "changes", ("path", "status", "old", "new", "delta"), _CHANGES_SHOWN, bar="delta", title="Fields that changed"
)


class _TotalsRow(NamedTuple):
    old: int
    new: int
    change: Change | None
    ratio: float


def present(found: Profile, origin: Origin, tokenizer: Tokenizer) -> Result:
    return Result(
        kind="profile",
        provenance={"tokenizers": provenance([tokenizer])},
        tables={
            **_cost_tables(found.costs),
            "what_if": waterfall_table(found.what_if.in_turn),
            "alone": effects_table(found.what_if.alone),
            "suggestion": table_of(FieldAdvice, found.suggestion),
            **({"as_text": waterfall_table(found.what_if.as_text)} if found.what_if.as_text else {}),
        },
        about={
            **opening_lines(origin),
            "profiled_as": found.written_as or AS_GIVEN,
            **_how_counted(found.costs, tokenizer),
        },
        views=_views(found),
        findings=_closing_lines(found),
        next_steps=_next_steps(found),
    )


def present_pair(found: BeforeAndAfter, tokenizer: Tokenizer) -> Result:
    old, new = found.old_total, found.new.total
    totals = _TotalsRow(old, new, change(new, old), ratio=round(old / max(new, 1), 2))
    return Result(
        kind="profile",
        provenance={"tokenizers": provenance([tokenizer])},
        tables={
            "changes": table_of(FieldChange, found.changes),
            "totals": table_of(_TotalsRow, [totals]),
            **_cost_tables(found.new),
        },
        about={"old": found.old_name, "new": found.new_name, **_how_counted(found.new, tokenizer)},
        views=[_CHANGES],
        findings={"total": f"{old:,} → {new:,} tokens, {_in_proportion(old, new)}"},
    )


def with_tokens(result: Result, pieces: Iterable[Piece]) -> Result:
    return result._replace(tables={**result.tables, "tokens": table_of(Piece, pieces)})


def token_texts(result: Result) -> list[str]:
    """The profiled text in pieces, or nothing if its tokens were not asked for."""
    if "tokens" not in result.tables:
        return []
    return [row["text"] for row in result.tables["tokens"].rows]


def _views(found: Profile) -> list[View]:
    if found.is_plain_text:
        return [_BY_SYNTAX, _TEXT_WHAT_IF]
    views = [_BY_FIELD, _BY_SYNTAX, _WHAT_IF]
    if len(found.what_if.as_text) > 1:
        views.append(_AS_TEXT)
    return views


def _cost_tables(costs: Costs) -> dict[str, Table]:
    return {"fields": fields_table(costs.fields), "syntax": table_of(SyntaxCost, costs.syntax)}


def _how_counted(costs: Costs, tokenizer: Tokenizer) -> dict[str, Any]:
    lines = {"tokenizer": tokenizer.label, "tokens": costs.total}
    if costs.by_removal:
        lines["method"] = "this tokenizer gives only totals, so a part's count is what removing it saves"
    return lines


def _closing_lines(found: Profile) -> dict[str, str]:
    start = found.what_if.in_turn[0]
    lines = {}
    if field := found.costliest_field:
        lines["costliest_field"] = f"{field.path}, {field.inclusive:,} tokens"
        if found.is_outweighed:
            lines["costliest_field"] += ", of those that could go"
    if found.losing_nothing:
        lines["losing_nothing"] = _saving(start, found.losing_nothing)
    takes_suggestion = found.suggested_fields and any(each.step is Step.KEEP_FIELDS for each in found.what_if.in_turn)
    if found.suggested_fields:
        lines["suggested_fields"] = ",".join(found.suggested_fields)
        lines["suggestion_drops"] = _dropped(found.suggestion)
        if not takes_suggestion:
            lines["suggestion_saves"] = "no more than the steps that keep every field"
    if end := found.with_every_step:
        lines["with_every_step"] = _suggested_saving(start, end) if takes_suggestion else _saving(start, end)
    if found.staying_text:
        before, after = found.what_if.as_text[0].tokens, found.staying_text.tokens
        lines["kept_as_text"] = f"{before:,} → {after:,} tokens with no change of format, {change(after, before):+.0f}%"
    return lines


def _dropped(suggestion: list[FieldAdvice]) -> str:
    names = [each.field for each in suggestion if not each.kept]
    shown = ", ".join(names[:_DROPPED_SHOWN])
    if len(names) > _DROPPED_SHOWN:
        shown += f" and {len(names) - _DROPPED_SHOWN} more"
    return f"{shown}; change the choice with --keep and --drop"


def _suggested_saving(start: Stage, end: Stage) -> str:
    amount = f"{change(end.tokens, start.tokens):+.0f}%"
    return f"{start.tokens:,} → {end.tokens:,} tokens as {end.format}, {amount}, if you keep only the suggested fields"


def _saving(start: Stage, end: Stage) -> str:
    times = start.tokens / max(end.tokens, 1)
    amount = f"{times:.0f}× smaller" if times >= _AS_A_MULTIPLE else f"{change(end.tokens, start.tokens):+.0f}%"
    return f"{start.tokens:,} → {end.tokens:,} tokens as {end.format}, {amount}"


def _in_proportion(old: int, new: int) -> str:
    if new < old:
        return f"{old / max(new, 1):.1f}× smaller"
    if new > old:
        return f"{new / max(old, 1):.1f}× larger"
    return "no change"


def _next_steps(found: Profile) -> list[NextStep]:
    is_best_as_text = found.staying_text and found.staying_text.tokens < found.what_if.in_turn[-1].tokens
    steps = to_print(found.what_if.as_text if is_best_as_text else found.what_if.in_turn)
    steps = steps or to_print(found.what_if.as_text)
    if found.suggested_fields:
        command = ["compare", "--fields", ",".join(found.suggested_fields)]
        purpose = "to try the suggested fields in every format"
        steps.insert(0, NextStep(purpose, command, same_source=True, keep=("select", "truncate", "limit")))
    return steps
