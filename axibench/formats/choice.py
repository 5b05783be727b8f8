"""Formats that a user chooses: by name, or as functions of their own."""

from collections.abc import Callable
from typing import Any

from axibench.formats.base import Document, Format, Losses
from axibench.formats.registry import format_named
from axibench.formats.round_trip import differences
from axibench.model.errors import Unsupported
from axibench.model.payload import without_final_newline

FormatSpec = str | Format | Callable[[Any], str]


def resolve(spec: FormatSpec) -> Format:
    if isinstance(spec, Format):
        return spec
    if callable(spec):
        return custom_format(getattr(spec, "__name__", "custom").strip("<>"), spec)
    return format_named(spec)


def custom_format(name: str, encode: Callable[[Any], str], decode: Callable[[str], Any] | None = None) -> Format:
    """A format of your own. With a decoder its fidelity is checked. An encoder that raises makes it unsupported."""

    def write(document: Document) -> str:
        from copy import deepcopy

        try:
            return without_final_newline(encode(deepcopy(document.value)))  # it may change what it is given
        except Exception as error:
            raise Unsupported(f"its encoder failed: {type(error).__name__}: {error}") from error

    def losses(document: Document, text: str) -> Losses:
        try:
            return differences(document.value, decode and decode(text))
        except Exception as error:
            return (f"everything, as its decoder failed: {type(error).__name__}: {error}",)

    return Format(
        name,
        write,
        losses if decode else None,
        names_fields=None,
        states_count=lambda document: None,
        reference="user-supplied",
    )
