"""Finds the JSON Schemas in a payload. A schema says how to call something, so no advice drops one."""

from collections.abc import Iterator
from typing import Any

from axibench.analyses.profile.columns import sampled
from axibench.model.fields import Field

_COMBINERS = ("anyOf", "oneOf", "allOf")


def schemas_in(field: Field) -> Iterator[Field]:
    """The topmost fields, from this one down, that hold a schema."""
    if _holds_schema(field):
        yield field
    else:
        for child in field.children:
            yield from schemas_in(child)


def _holds_schema(field: Field) -> bool:
    values = sampled(field.values)
    if field.key.lower().endswith("schema"):  # a database's `schema` is only a name
        return any(type(value) is dict or (type(value) is str and value.startswith("{")) for value in values)
    return any(type(value) is dict and _is_schema(value) for value in values)


def _is_schema(value: dict[str, Any]) -> bool:
    """`$schema` is no sign of one: SARIF reports and configuration files name the schema that they follow."""
    if value.get("type") == "object" and type(value.get("properties")) is dict:
        return True
    return any(type(value.get(key)) is list for key in _COMBINERS)
