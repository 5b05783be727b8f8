"""axibench.encode"""

import warnings
from typing import Any

from axibench import formats as registry
from axibench.api import options, sources
from axibench.api.datasets import Recipe, refuse_beside_sources
from axibench.formats import AS_GIVEN, FormatSpec
from axibench.formats.base import Document, Format
from axibench.formats.budget import budget_for
from axibench.model.errors import AxibenchError, LossWarning, Unsupported, UsageError
from axibench.model.payload import Payload


def encode(
    data: Any = None,
    format: FormatSpec = "toon",
    *,
    text: str | None = None,
    command: sources.Command = None,
    dataset: str | None = None,
    select: str | None = None,
    fields: options.Names = None,
    truncate: int | None = None,
    limit: int | None = None,
    rows: int | None = None,
    seed: int | None = None,
    domain: str | None = None,
    language: str | None = None,
    text_length: int | None = None,
    timeout: float = options.TIMEOUT,
) -> str:
    """Exactly the text that `compare` counts for this format."""
    if format != AS_GIVEN:
        format = registry.resolve(format)
    cuts = options.resolve_cuts(fields, truncate, limit)
    recipe = Recipe(seed, domain, language, text_length)
    refuse_beside_sources([data, text, command], dataset=dataset, rows=rows, **recipe._asdict())
    payloads = recipe.draw(dataset, rows) if dataset else sources.read([data], text, command, timeout).payloads
    if not payloads:
        raise sources.missing_source("encode --dataset list --format toon")
    if payloads[1:]:
        raise UsageError("encode takes one source", "Run it once for each")
    payload = sources.narrowed(payloads[0], select, cuts)
    encoded = written(payload, format)
    if format != AS_GIVEN:
        _warn_of_losses(payload, registry.resolve(format))
    return encoded


def _warn_of_losses(payload: Payload, form: Format) -> None:
    if payload.has_comments:
        message = f"the comments of {payload.name}, read as {payload.syntax}, are left out: only as-given keeps them"
        warnings.warn(message, LossWarning, stacklevel=3)
    if payload.census and payload.census.has_tags and not form.keeps_tags:
        message = f"{form.name} has no tags, so each tag of {payload.name} is written as a key: yaml keeps them"
        warnings.warn(message, LossWarning, stacklevel=3)


def written(payload: Payload, format: FormatSpec) -> str:
    if format == AS_GIVEN:
        if payload.text is None:
            raise UsageError("a value, a dataset or a cut payload has no text as given", "Name another format")
        return payload.text
    form = registry.resolve(format)
    document = Document(payload.value, payload.census)
    try:
        if budget := budget_for(document, payload.text, modest=False):
            budget.require(form)
            document.room = budget.room(shared=False)
        return form.encode(document)
    except Unsupported as error:
        raise AxibenchError(f"{form.name} cannot hold {payload.name}: {error.cause}", "Name another format") from None
