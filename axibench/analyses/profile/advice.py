"""Advice on fields: which to keep, as the user steers it, what that drops, and the costliest field that could go."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from axibench import cuts
from axibench.analyses.profile import schema
from axibench.analyses.profile.candidates import Marks, lineage, name_of
from axibench.analyses.profile.definitions import schemas_in
from axibench.analyses.profile.parts import record_of
from axibench.model.errors import UsageError
from axibench.model.fields import ANY_KEY, ITEM, Field
from axibench.model.findings.profile import Costs, FieldAdvice, FieldCost

_HINTS = "help"  # where an AXI tool says what to run next, which saves more than it costs
_ENVELOPE_SHARE = 50  # percent of the text; with nothing else to go by, an object this large is the payload itself


class Steering(NamedTuple):
    """What the user knows better than the suggestion."""

    keep: Sequence[str] = ()
    drop: Sequence[str] = ()

    @property
    def is_given(self) -> bool:
        return bool(self.keep or self.drop)


UNSTEERED = Steering()


class Advice(NamedTuple):
    root: Field
    record: Field
    needed: list[Field]  # what the user named with --fields, or else what the rows cannot do without
    suggested: list[str]  # as --fields takes them; none if there is nothing to drop, or other cuts were asked for


def advise(root: Field, marks: Marks, asked: cuts.Cuts, steering: Steering) -> Advice:
    record = record_of(root)
    if asked.fields:
        named = [_lookup(record, name) for name in asked.fields]
        return Advice(root, record, [field for field in named if field], suggested=[])

    needed = _steered(root, record, marks, steering)
    is_wanted = steering.is_given or asked == cuts.Cuts()
    if not (is_wanted and needed and any(_dropped(record, needed))):
        return Advice(root, record, needed, suggested=[])
    names = [name_of(field, record) for field in needed]
    return Advice(root, record, needed, [name for name in names if cuts.has_field(root.values[0], name)])


def kept_and_dropped(advice: Advice, costs: Costs) -> list[FieldAdvice]:
    """The suggested fields, and then what they leave out, the costliest first."""
    if not advice.suggested:
        return []
    tokens = Counter({cost.path: cost.inclusive for cost in costs.fields})
    dropped = sorted(_dropped(advice.record, advice.needed), key=lambda field: -tokens[field.path])
    return [
        FieldAdvice(name_of(field, advice.record), field in advice.needed, tokens[field.path])
        for field in (*advice.needed, *dropped)
    ]


def costliest_field(advice: Advice, costs: Costs) -> FieldCost | None:
    """The largest subtree that could go: not the rows or what holds them, and no needed field, schema or hint."""
    hints = [field for field in advice.root.children if field.key == _HINTS]
    staying = [*advice.needed, *schemas_in(advice.root), *hints]
    fixed = {above.path for field in (advice.record, *staying) for above in lineage(field)}
    inside = tuple(f"{field.path}{step}" for field in staying for step in (".", ITEM))
    if not advice.needed:
        objects = {field.path for field in advice.root.walk() if field.element().children}
        fixed |= {cost.path for cost in costs.fields if cost.path in objects and (cost.share or 0) >= _ENVELOPE_SHARE}
    free = [cost for cost in costs.fields if cost.path not in fixed and cost.name not in (ITEM, ANY_KEY)]
    free = [cost for cost in free if not cost.path.startswith(inside)]
    return max(free, key=lambda cost: cost.inclusive, default=None)


def most_needed_tokens(advice: Advice, costs: Costs) -> int:
    """What the costliest of the needed fields takes."""
    needed = {field.path for field in advice.needed}
    return max((cost.inclusive for cost in costs.fields if cost.path in needed), default=0)


def _steered(root: Field, record: Field, marks: Marks, steering: Steering) -> list[Field]:
    keep = [_named(root, record, name, "--keep") for name in steering.keep]
    drop = {_named(root, record, name, "--drop") for name in steering.drop}
    for field in keep:
        if not drop.isdisjoint(lineage(field)):
            raise UsageError(f"'{name_of(field, record)}' is both kept and dropped", "Take it out of --keep or --drop")

    chosen = schema.suggest(record, marks, barred=drop)
    if not chosen and not drop:
        return []
    wanted = dict.fromkeys([*(chosen or record.children), *keep])
    topmost = [field for field in wanted if field.parent and wanted.keys().isdisjoint(lineage(field.parent))]
    needed = [part for field in topmost for part in _without(field, drop)]
    if not needed:
        raise UsageError("--drop leaves no field", "Drop fewer")
    return needed


def _without(field: Field, drop: set[Field]) -> Iterator[Field]:
    """The field whole, or else those of its parts that are not dropped."""
    if drop.isdisjoint(field.walk()):
        yield field
    elif field not in drop:
        for child in field.children:
            yield from _without(child, drop)


def _dropped(record: Field, needed: list[Field]) -> list[Field]:
    """What keeping only these fields leaves out, each named once, at its top."""
    opened = {above for field in needed for above in lineage(field)}.difference(needed)
    return [
        child
        for field in record.walk()
        if field in opened
        for child in field.children
        if child not in opened and child not in needed
    ]


def _named(root: Field, record: Field, name: str, option: str) -> Field:
    if field := _lookup(record, name):
        return field
    cuts.keep_fields(root.values[0], [name])  # raises, with the nearest names, if no row has it
    raise UsageError(
        f"{option} cannot take '{name}', which is in one entry of a map", f"Write {ANY_KEY} in place of the entry's key"
    )


def _lookup(record: Field, name: str) -> Field | None:
    """A field may be named from the row, or by its whole path as `profile` prints it."""
    below = [field for field in record.walk() if field is not record]
    from_row = (field for field in below if name_of(field, record) == _bare(name))
    by_path = (field for field in below if _bare(field.path) == _bare(name))
    return next(from_row, None) or next(by_path, None)


def _bare(path: str) -> str:
    return path.replace(ITEM, "").replace('"', "").lstrip(".")
