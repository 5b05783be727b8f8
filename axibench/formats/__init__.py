"""Value -> text and back. Finds a format from its name or a callable."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from axibench.formats.base import Document, Format, Losses, differences
from axibench.model.errors import Unsupported, unknown
from axibench.model.payload import without_final_newline

FormatSpec = str | Format | Callable[[Any], str]

AS_GIVEN = "as-given"
BASELINE = "json"
# name -> the module whose FORMATS holds it, and the reference for its text
REGISTRY = {
    "toon": ("toon", "python-toon"),
    "json": ("json", "json"),
    "json-pretty": ("json", "json"),
    "yaml": ("yaml.writer", "pyyaml"),
    "toml": ("toml", "tomli-w"),
    "csv": ("delimited.writer", "axibench"),
    "markdown": ("markdown", "axibench"),
    "markdown-list": ("markdown", "axibench"),
    "markdown-kv": ("outline", "axibench"),
    "plain": ("outline", "axibench"),
    "toon-tab": ("toon", "python-toon"),
    "toon-pipe": ("toon", "python-toon"),
    "tsv": ("delimited.writer", "axibench"),
    "jsonl": ("json", "json"),
    "yaml-folded": ("yaml.writer", "pyyaml"),
    "markdown-tight": ("markdown", "axibench"),
    "hybrid": ("outline", "python-toon"),
}
DEFAULTS = (*list(REGISTRY)[:10], AS_GIVEN)


def resolve(spec: FormatSpec) -> Format:
    if isinstance(spec, Format):
        return spec
    if callable(spec):
        return custom_format(getattr(spec, "__name__", "custom").strip("<>"), spec)
    if spec not in REGISTRY:
        raise unknown("format", spec, [*REGISTRY, AS_GIVEN])
    return _load(spec)


@cache
def _load(name: str) -> Format:
    formats: list[Format] = import_module(f"{__name__}.{REGISTRY[name][0]}").FORMATS
    return next(each for each in formats if each.name == name)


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

    return Format(name, write, losses if decode else None, None, lambda document: None)
