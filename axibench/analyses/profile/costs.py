"""The counted parts of a text, as rows in the order that a reader wants them."""

from collections.abc import Iterator, Mapping

from axibench.analyses.profile import breakdown
from axibench.analyses.profile.parts import Parts
from axibench.formats.anatomy.marks import NAMES
from axibench.model.columns import share
from axibench.model.fields import Field
from axibench.model.findings.profile import Costs, FieldCost, Mark, SyntaxCost


def costs_of(parts: Parts, marks: Mapping[Field, tuple[Mark, ...]]) -> Costs:
    return Costs(parts.occupied.total, _by_field(parts, marks), _by_syntax(parts), parts.occupied.by_removal)


def _by_field(parts: Parts, marks: Mapping[Field, tuple[Mark, ...]]) -> list[FieldCost]:
    inclusive = breakdown.inclusive(parts.root, parts.occupied.own)

    def with_children(field: Field) -> Iterator[FieldCost]:
        yield FieldCost(
            path=field.path,
            name=field.name,
            depth=field.depth,
            tokens=parts.occupied.own.get(field, 0),
            inclusive=inclusive[field],
            share=share(inclusive[field], parts.occupied.total),
            saves=parts.field_savings.get(field, 0),
            marks=marks[field],
        )
        for child in sorted(field.children, key=lambda each: -inclusive[each]):
            yield from with_children(child)

    return list(with_children(parts.root))


def _by_syntax(parts: Parts) -> list[SyntaxCost]:
    tokens, total = parts.occupied.kinds, parts.occupied.total
    shared_last = sorted(tokens, key=lambda kind: (kind == breakdown.SHARED, -tokens[kind]))
    return [
        SyntaxCost(NAMES.get(kind, kind), tokens[kind], share(tokens[kind], total), parts.kind_savings.get(kind))
        for kind in shared_last
    ]
