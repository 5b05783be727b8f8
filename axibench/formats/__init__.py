"""Value -> text and back. `registry` lists the formats, and each one's module holds all that is known about it."""

from axibench.formats.choice import FormatSpec, custom_format, resolve
from axibench.formats.registry import (
    AS_GIVEN,
    BASELINE,
    DEFAULTS,
    READ,
    REGISTRY,
    WRITTEN,
    format_for_suffix,
    lossless_candidates,
    reader_named,
)

__all__ = [
    "AS_GIVEN",
    "BASELINE",
    "DEFAULTS",
    "READ",
    "REGISTRY",
    "WRITTEN",
    "FormatSpec",
    "custom_format",
    "format_for_suffix",
    "lossless_candidates",
    "reader_named",
    "resolve",
]
