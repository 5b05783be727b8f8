"""Value -> smaller value, and text -> shorter text. The steps on text are modules that are imported when used."""

from axibench.cuts.values import (
    Cuts,
    Records,
    Step,
    drop_empty,
    drop_wrapper,
    field_names,
    has_field,
    hoist_constants,
    keep_fields,
    limit,
    records,
    select,
    truncate,
)

__all__ = [
    "Cuts",
    "Records",
    "Step",
    "drop_empty",
    "drop_wrapper",
    "field_names",
    "has_field",
    "hoist_constants",
    "keep_fields",
    "limit",
    "records",
    "select",
    "truncate",
]
