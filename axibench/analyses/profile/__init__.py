"""Where do the tokens go, and what should I cut?"""

from collections.abc import Iterator, Mapping
from itertools import accumulate, pairwise
from operator import call
from typing import Any, NamedTuple

from axibench import cuts
from axibench.analyses.matrix import Spread
from axibench.analyses.profile import breakdown, schema, what_if
from axibench.analyses.profile.changes import aligned, field_changes
from axibench.analyses.profile.parts import Parts, Subject, record_of, take_apart
from axibench.analyses.profile.traits import traits
from axibench.formats.anatomy import marks
from axibench.formats.anatomy.dissection import Anatomy, dissect
from axibench.formats.base import Document, Format
from axibench.model.columns import change, share
from axibench.model.errors import UsageError
from axibench.model.fields import Field, field_tree
from axibench.model.payload import Payload
from axibench.model.result import Result, Table, View, table
from axibench.tokenizers.base import Tokenizer, provenance

_LARGE = 2**17  # characters, from which it pays to work in two processes
_SHOWN = 16  # fields in the default view


def profile(
    subject: Subject,
    form: Format | None,
    asked: cuts.Cuts,
    tokenizer: Tokenizer,
    about: dict[str, Any],
    spread: Spread = map,
) -> Result:
    tokenizer.expect(20 * len(subject.text))
    payload, root = subject.payload, field_tree(subject.payload.value)
    marked, is_text = traits(root), payload.syntax == "text"
    suggested = [] if asked.steps() else schema.suggest(record_of(root), marked)
    suggested = [name for name in suggested if cuts.has_field(payload.value, name)]

    def breakdowns() -> dict[str, Table]:
        parts = take_apart(subject, tokenizer, savings=True, root=root)
        found = {"fields": _fields(parts, marked), "syntax": _syntax(parts)}
        return found | (what_if.for_text(parts.anatomy, parts.occupied.total, tokenizer) if is_text else {})

    def changes() -> dict[str, Table]:
        return {} if is_text else what_if.for_value(payload, form, asked, suggested, tokenizer, spread)

    # Other tokenizers keep state, such as a memo or a connection, that another process would not share.
    each = spread if tokenizer.sizes and len(subject.text) > _LARGE else map
    halves = sorted(each(call, [breakdowns, changes]), key=lambda half: "fields" not in half)
    tables = halves[0] | halves[1]
    total = tables["fields"].rows[0]["inclusive"]
    views = [View("syntax", ("kind", "tokens", "share", "saves"), bar="tokens", title="By syntax")]
    if not is_text:
        columns = ("path", "tokens", "inclusive", "share", "saves", "marks")
        views.insert(0, View("fields", columns, _SHOWN, bar="inclusive", title="By field", tree=True))
    views.append(
        View("what_if", ("change", "format", "tokens", "loses"), bar="tokens", title="What if, one step after another")
    )
    findings = _findings(tables, suggested)
    return Result(
        "profile", {"tokenizers": provenance([tokenizer])}, tables, _about(about, tokenizer, total), views, findings
    )


def before_and_after(old: Subject, new: Subject, tokenizer: Tokenizer, about: dict[str, Any]) -> Result:
    first, second = (take_apart(subject, tokenizer, savings=subject is new) for subject in (old, new))
    was, now = first.own_by_path(), second.own_by_path()
    if (
        record_of(first.root).path != record_of(second.root).path
        and record_of(first.root).name == record_of(second.root).name == "[]"
    ):
        was = aligned(was, record_of(first.root).path, record_of(second.root).path)
    changes = field_changes(was, now)
    totals = first.occupied.total, second.occupied.total
    tables = {
        "changes": table("path status old:int new:int delta:delta", changes),
        "totals": table(
            "old:int new:int change:change ratio:float",
            [(*totals, change(*totals[::-1]), round(totals[0] / max(totals[1], 1), 2))],
        ),
        "fields": _fields(second, traits(second.root)),
        "syntax": _syntax(second),
    }
    ratio = f"{max(totals) / max(min(totals), 1):.1f}× {'smaller' if totals[1] < totals[0] else 'larger'}"
    findings = {"total": f"{totals[0]:,} → {totals[1]:,} tokens, {'no change' if totals[0] == totals[1] else ratio}"}
    views = [View("changes", ("path", "status", "old", "new", "delta"), 20, bar="delta", title="Fields that changed")]
    return Result(
        "profile", {"tokenizers": provenance([tokenizer])}, tables, _about(about, tokenizer, totals[1]), views, findings
    )


def token_table(text: str, tokenizer: Tokenizer) -> Table:
    """The text in pieces of one token, or of several where they share a character."""
    if tokenizer.sizes is None:
        raise UsageError(
            f"{tokenizer.name} does not know its token boundaries", "Use --show-tokens with o200k or cl100k"
        )
    data = text.encode() + b" "
    ends = enumerate(accumulate(tokenizer.sizes(text), initial=0))
    whole = pairwise((number, at) for number, at in ends if not 0x80 <= data[at] < 0xC0)
    return table("text tokens:int", ((data[start:end].decode(), last - first) for (first, start), (last, end) in whole))


def _about(about: dict[str, Any], tokenizer: Tokenizer, total: int) -> dict[str, Any]:
    method = (
        {} if tokenizer.sizes else {"method": "token boundaries are unknown, so each part is measured by removing it"}
    )
    return {**about, "tokenizer": tokenizer.label, "tokens": total, **method}


def _fields(parts: Parts, marked: Mapping[Field, list[str]]) -> Table:
    weights = breakdown.inclusive(parts.root, parts.occupied.own)

    def rows(field: Field) -> Iterator[tuple[Any, ...]]:
        own, whole, saves = parts.occupied.own.get(field, 0), weights[field], parts.field_savings.get(field, 0)
        portion = share(whole, parts.occupied.total)
        yield field.path, own, whole, portion, saves, ", ".join(marked[field]), field.depth, field.name
        for child in sorted(field.children, key=lambda each: -weights[each]):
            yield from rows(child)

    return table("path tokens:int inclusive:int share:share saves:int marks depth:int name", rows(parts.root))


def _syntax(parts: Parts) -> Table:
    kinds = sorted(parts.occupied.kinds.items(), key=lambda pair: (pair[0] == breakdown.SHARED, -pair[1]))
    return table(
        "kind tokens:int share:share saves:int",
        (
            (marks.NAMES.get(kind, kind), tokens, share(tokens, parts.occupied.total), parts.kind_savings.get(kind))
            for kind, tokens in kinds
        ),
    )


def _findings(tables: Mapping[str, Table], suggested: list[str]) -> dict[str, Any]:
    findings: dict[str, Any] = {}
    if fields := tables["fields"].rows[1:]:
        top = max(fields, key=lambda row: row["tokens"])
        findings["costliest_field"] = f"{top['path']}, {top['tokens']:,} tokens"
    start, *stages = tables["what_if"].rows
    free = next((index for index, row in enumerate(stages) if not row["lossless"]), len(stages))
    for key, rows in (("losing_nothing", stages[:free]), ("with_every_step", stages[free:])):
        if rows and rows[-1]["tokens"] < start["tokens"]:
            tokens, form = rows[-1]["tokens"], rows[-1]["format"]
            times = start["tokens"] / max(tokens, 1)
            saving = f"{times:.0f}× smaller" if times >= 3 else f"{change(tokens, start['tokens']):+.0f}%"
            findings[key] = f"{start['tokens']:,} → {tokens:,} tokens in {form}, {saving}"
    return findings | ({"suggested_fields": ",".join(suggested)} if suggested else {})
