"""What each change would save, measured by encoding and counting again: each alone, and all in turn."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from axibench import cuts, formats
from axibench.analyses.matrix import Cell, Spread, measure
from axibench.analyses.profile.breakdown import present, without
from axibench.formats import AS_GIVEN
from axibench.formats.anatomy import marks
from axibench.formats.anatomy.dissection import Anatomy
from axibench.formats.base import Format
from axibench.model.columns import change
from axibench.model.errors import AxibenchError
from axibench.model.fidelity import Verdict
from axibench.model.payload import Payload, take_census
from axibench.model.result import Table, table
from axibench.tokenizers.base import Tokenizer

NOTHING = "nothing"
_CAN_BE_LOSSLESS = ("toon", "json", "yaml", "toml", "csv")
_LOSSES = {"--fields": "the other fields", "--truncate": "the ends of long text", "--limit": "the other rows"}
_TEXT_STEPS = (
    ("strip colour codes", marks.COLOUR, NOTHING),
    ("squeeze padding", marks.PADDING, "alignment"),
    ("drop box drawing", marks.BOX, "borders"),
    ("drop repeated lines", marks.REPEAT, "how often a line came"),
)


class Stage(NamedTuple):
    change: str
    format: str
    tokens: int
    loses: str = NOTHING


class _Step(NamedTuple):
    change: str
    apply: Callable[[Any], Any]
    loses: str
    asked: bool = False  # applied even where it saves nothing
    afresh: bool = False  # fields that are named stay as they were, neither hoisted nor dropped


def for_value(
    payload: Payload,
    form: Format | None,
    asked: cuts.Cuts,
    suggested: Sequence[str],
    tokenizer: Tokenizer,
    spread: Spread,
) -> dict[str, Table]:
    """With a `form`, every step is measured in it. Otherwise in the cheapest lossless format."""
    names = (*_CAN_BE_LOSSLESS, *["tsv"] * (payload.syntax == "tsv"))
    rivals = [formats.resolve(name) for name in names if form is None or name != form.name]
    rivals += [form] if form else []
    (cells,) = measure([payload], rivals, [tokenizer], spread)
    faithful = [each for each in rivals if _keeps_the_value(cells[each.name].verdict)]
    counted = faithful or [formats.resolve(formats.BASELINE)]
    for needed in (counted[0], form or counted[0]):
        if not cells[needed.name].tokens:
            cause = f"{needed.name} cannot be measured: {cells[needed.name].verdict.cause}"
            raise AxibenchError(cause, "Profile a part or a sample of it")
    best = min(counted, key=lambda each: cells[each.name].tokens[tokenizer.name])
    best_label = f"format {best.name}" if cells[best.name].verdict.losses else "best lossless format"
    working = form or best

    def stage(label: str, name: str, cell: Cell, loses: str = NOTHING) -> Stage:
        return Stage(
            label,
            name,
            cell.tokens[tokenizer.name],
            ", ".join(cell.verdict.losses) or NOTHING if loses == NOTHING else loses,
        )

    def recount(value: Any, step: _Step, chosen: Format = working) -> Stage | None:
        # Whether CSV reads back depends on the value. The other formats' verdicts do not change with a cut.
        checked = chosen if chosen.name in ("csv", "tsv") and form is None else chosen._replace(losses=None)
        cell = measure([Payload("", value)], [checked], [tokenizer])[0][chosen.name]
        return stage(step.change, chosen.name, cell, step.loses) if cell.tokens else None

    first = AS_GIVEN if AS_GIVEN in cells else form.name if form else formats.BASELINE
    start = stage("start", first, cells[first]) if cells[first].tokens else stage("start", best.name, cells[best.name])
    base = stage(f"format {working.name}", working.name, cells[working.name])
    base = base._replace(change=best_label) if form is None and base.tokens <= start.tokens else base
    stages = [start, base] if working.name != start.format else [start]
    alone = [stage(best_label, best.name, cells[best.name])]
    value = payload.value
    for step in _steps(asked, suggested):
        by_itself = step.apply(payload.value)
        single = recount(by_itself, step) if by_itself != payload.value else base._replace(change=step.change)
        alone += [single] if single else []
        fresh = step.afresh or value is payload.value
        changed = by_itself if fresh else step.apply(value)
        if fresh:
            after = single
        else:
            after = (
                recount(changed, step) if changed != value else stages[-1]._replace(change=step.change, loses=NOTHING)
            )
        if after and (step.asked or (after.tokens < stages[-1].tokens and after.loses == step.loses)):
            stages.append(after)
            value = changed
    if form is None and value is not payload.value and not take_census(value).has_tags:
        others = (formats.resolve(name) for name in ("toon", "json") if name != working.name)
        again = [recount(value, _Step(f"format {each.name}", str, NOTHING), each) for each in others]
        cheapest = min(filter(None, [stages[-1], *again]), key=lambda each: each.tokens)
        stages += [cheapest] * (cheapest is not stages[-1])
    return {"what_if": _table(stages, None), "alone": _table(alone, [start.tokens, *[base.tokens] * (len(alone) - 1)])}


def for_text(anatomy: Anatomy, total: int, tokenizer: Tokenizer) -> dict[str, Table]:
    steps = [step for step in _TEXT_STEPS if step[1] in present(anatomy)]
    letters = "".join(letter for _, letter, _ in steps)
    removals = [letters[: index + 1] for index in range(len(steps))] + list(letters)
    counts = tokenizer.count_all([without(anatomy, each) for each in removals])
    stages = [Stage(label, "text", tokens, loses) for (label, _, loses), tokens in zip(steps * 2, counts, strict=True)]
    return {
        "what_if": _table([Stage("start", AS_GIVEN, total), *stages[: len(steps)]], None),
        "alone": _table(stages[len(steps) :], [total] * len(steps)),
    }


def _keeps_the_value(verdict: Verdict) -> bool:
    """As it was read: comments are no part of it, and no format keeps them."""
    return verdict.keeps_value


def _steps(asked: cuts.Cuts, suggested: Sequence[str]) -> list[_Step]:
    steps = [
        _Step("hoist constant columns", cuts.hoist_constants, NOTHING),
        _Step("drop empty fields", cuts.drop_empty, "null and empty fields"),
        *[_Step("drop the wrapper key", cuts.drop_wrapper, "wrapper key")] * (asked.limit is None),
    ]
    for label, apply in (asked if asked.steps() else cuts.Cuts(suggested)).steps():
        option = label.partition(" ")[0]
        steps.append(_Step(label, apply, _LOSSES[option], bool(asked.steps()), afresh=option == "--fields"))
    return steps


def _table(stages: Sequence[Stage], before: Sequence[int] | None) -> Table:
    """Each stage against its own `before` or, in a waterfall, against the stage above."""
    before = [each.tokens for each in (stages[0], *stages[:-1])] if before is None else before
    return table(
        "change format tokens:int saves:int difference:change loses lossless:bool",
        (
            (
                each.change,
                each.format,
                each.tokens,
                old - each.tokens,
                change(each.tokens, old),
                each.loses,
                each.loses == NOTHING,
            )
            for each, old in zip(stages, before, strict=True)
        ),
    )
