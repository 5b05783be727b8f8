"""The kinds of thing that a format can lose of a value."""

from enum import StrEnum


class Loss(StrEnum):
    TYPES = "types"  # 42 and "42" look alike
    NULLS = "nulls"
    VALUES = "values"  # a text or a number reads back as another
    DIGITS = "digits"  # a long number is rounded
    ITEMS = "items"  # a list reads back with another length
    FIELDS = "fields"
    FIELD_NAMES = "field names"
    ABSENT_FIELDS = "absent fields"  # a field that a row lacks looks like an empty one
    NESTING = "nesting"
    WRAPPER_KEY = "wrapper key"  # the `tasks` of {"tasks": [...]}
    COMMENTS = "comments"
    TAGS = "tags"
