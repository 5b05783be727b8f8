"""axibench.encode"""

import os
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

from axibench import formats as registry
from axibench.api import options, sources
from axibench.api.datasets import Recipe
from axibench.formats import AS_GIVEN, FormatSpec
from axibench.formats.base import Document, Format
from axibench.formats.budget import budget_for
from axibench.model.errors import AxibenchError, LossWarning, Unsupported, UsageError
from axibench.model.payload import Payload


def encode(
    data: Any = None,
    format: FormatSpec | None = None,
    *,
    step: str | int | None = None,
    text: str | None = None,
    command: sources.Command = None,
    read_as: str | None = None,
    part: str | None = None,
    mcp: bool | str | os.PathLike[str] = False,
    call: str | None = None,
    arguments: str | Mapping[str, Any] | None = None,
    header: str | Sequence[str] | Mapping[str, str] | None = None,
    server: str | None = None,
    dataset: str | None = None,
    select: str | None = None,
    fields: options.Names = None,
    truncate: int | None = None,
    limit: int | None = None,
    cap: int | None = None,
    keep: options.Names = None,
    drop: options.Names = None,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    rows: int | None = None,
    seed: int | None = None,
    domain: str | None = None,
    language: str | None = None,
    text_length: int | None = None,
    timeout: float = options.TIMEOUT,
) -> str:
    """Exactly the text that `compare` counts for this format, or that `profile` counts for this step.

    Args:
        data: A file (`str` or `Path`), or a value (dict, list, DataFrame).
        format: A format's name, or a function from a value to text. The default is toon, or the step's format.
        step: The name or number of a what-if step. The other options then mean what they mean to `profile`.
        text: Text to read, in place of a file.
        command: A program to run without a shell, as a list of words or one string. Its output is the source.
        read_as: The format to read the source in, such as `table` or `text`, in place of a guess.
        part: Of an MCP tool result, `content` or `structuredContent`. `read_as="json"` alone takes the envelope.
        mcp: True if the source or `command` is an MCP server, or else its URL or a client's configuration.
        call: The tool to call on that server. Its result is the source.
        arguments: The call's arguments, as a dict or as JSON.
        header: HTTP headers for a URL, such as `"Authorization: Bearer ${TOKEN}"`.
        server: The server to use, where a configuration has several.
        dataset: The name of a built-in dataset, in place of your own data. `generate()` lists them.
        select: A JMESPath expression that picks the part of the payload to use.
        fields: The only fields to keep in each row.
        truncate: The most characters to keep of each string.
        limit: The most rows to keep.
        cap: Keep the head and tail of plain text within this many tokens. Failures always stay.
        keep: With `step`, fields to add to the suggested ones.
        drop: With `step`, fields to leave out of the suggested ones.
        tokenizers: The one tokenizer that `step` and `cap` count with.
        model: A model's name, to count with its tokenizer.
        rows: The dataset's size.
        seed: The dataset's random seed. The default is 0.
        domain: What the dataset's rows are about, such as `pods`.
        language: The language of the dataset's prose, such as `ja`.
        text_length: The length of the dataset's long text, in characters.
        timeout: The seconds that `command` may take.
    """
    form = None if format is None or format in (AS_GIVEN, "text") else registry.resolve(format)
    cap = options.resolve_cap(cap)
    if step is None and (keep is not None or drop is not None):
        raise UsageError("--keep and --drop steer a step", "Add --step keep-fields, or use --fields")
    cuts = options.resolve_cuts(fields, truncate, limit)
    recipe = Recipe(seed, domain, language, text_length)
    request = sources.Request(mcp, call, arguments, header, server)
    source = sources.Source([data], text, command, dataset, timeout, read_as, part, request)
    gathered = source.gather(recipe, rows, prose="always" if format == "text" else "fallback")
    payloads = gathered.payloads
    if not payloads:
        raise sources.missing_source("encode --dataset list --format toon")
    if len(payloads) > 1:
        raise UsageError("encode takes one source", "Run it once for each")
    if any(each.result.is_error for each in gathered.results):
        warnings.warn("isError is set, so this is the tool's error and not its data", LossWarning, stacklevel=2)

    if step is not None:
        from axibench.api import steps

        payload, tokenizer = sources.narrowed(payloads[0], select), options.one_tokenizer(tokenizers, model)
        reached = steps.reach(str(step), payload, form, cuts, keep, drop, tokenizer, cap)
        return written(reached.payload, form if form and form.name == reached.format else reached.format)

    payload = sources.narrowed(payloads[0], select, cuts)
    if cap is not None:
        from axibench.api import steps

        return steps.capped(payload, form, options.one_tokenizer(tokenizers, model), cap)
    if format in (AS_GIVEN, "text"):
        return written(payload, AS_GIVEN)
    if payload.syntax == "text":
        fix = "Add --cap N, or --step and a step that `axibench compare` lists for it"
        raise AxibenchError(f"{payload.name} is plain text, which no format can write", fix)
    form = form or registry.resolve("toon")
    encoded = written(payload, form)
    _warn_of_losses(payload, form)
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
            raise sources.no_text_as_given()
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
