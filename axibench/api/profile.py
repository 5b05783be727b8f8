"""axibench.profile"""

import os
from collections.abc import Mapping, Sequence
from typing import Any

from axibench import formats
from axibench.analyses.profile import boundaries, pair, single
from axibench.analyses.profile.advice import Steering
from axibench.analyses.profile.parts import Subject
from axibench.api import line_patterns, masking, options, sources
from axibench.api.datasets import Recipe
from axibench.api.encode import written
from axibench.api.report import Report
from axibench.execution import workers
from axibench.formats import AS_GIVEN, FormatSpec
from axibench.formats.base import Format
from axibench.model.errors import UsageError
from axibench.model.payload import Payload
from axibench.model.secrets import mask_known, mask_text
from axibench.reports.kinds import profile as words


@workers.collector_paused()
def profile(
    *data: Any,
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
    format: FormatSpec | None = None,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    select: str | None = None,
    fields: options.Names = None,
    truncate: int | None = None,
    limit: int | None = None,
    cap: int | None = None,
    keep: options.Names = None,
    drop: options.Names = None,
    show_tokens: bool = False,
    rows: int | None = None,
    seed: int | None = None,
    domain: str | None = None,
    language: str | None = None,
    text_length: int | None = None,
    timeout: float = options.TIMEOUT,
) -> Report:
    """Where a payload's tokens go, and what each change would save. With two sources, what changed between them.

    Args:
        data: One source, or an old and a new. A `str` or `Path` is a file; a dict, list or DataFrame is the value.
        text: The payload as text, in place of a file.
        command: A command to run, without a shell, whose output is the payload.
        read_as: The format to read the source in, such as `table` or `text`, in place of a guess.
        part: Of an MCP tool result, `content` or `structuredContent`. `read_as="json"` alone takes the envelope.
        mcp: True if the source or `command` is an MCP server, or else its URL or a client's configuration.
        call: The tool to call on that server. Its result is the source.
        arguments: The call's arguments, as a dict or as JSON.
        header: HTTP headers for a URL, such as `"Authorization: Bearer ${TOKEN}"`.
        server: The server to use, where a configuration has several.
        dataset: The name of a built-in dataset, in place of a source.
        format: Profile it in this format, not as given. `"text"` leaves it unparsed.
        tokenizers: The one tokenizer to count with.
        model: A model's name, to count with its tokenizer.
        select: A JMESPath expression that picks the part to profile.
        fields: Measure keeping only these fields of each row, in place of the suggested ones.
        truncate: Measure cutting text to this many characters.
        limit: Measure keeping only this many rows. With two sources, these three cuts are made to both first.
        cap: Measure keeping the head and tail of plain text within this many tokens. Failures always stay.
        keep: Fields to add to the suggested ones.
        drop: Fields to leave out of the suggested ones. The next best takes the place of each.
        show_tokens: Add the table `tokens`: the text, divided at its token boundaries.
        rows: How many rows of the dataset to draw.
        seed: The seed of the dataset.
        domain: What the dataset's records are about.
        language: The language of the dataset's text.
        text_length: The length of the dataset's long text, in characters.
        timeout: Seconds that the command may run.
    """
    tokenizer = options.one_tokenizer(tokenizers, model)
    form = None if format is None or format in (AS_GIVEN, "text") else formats.resolve(format)
    cuts = options.resolve_cuts(fields, truncate, limit)
    cap = options.resolve_cap(cap)
    steering = resolve_steering(keep, drop, fields)
    recipe = Recipe(seed, domain, language, text_length)
    request = sources.Request(mcp, call, arguments, header, server)
    source = sources.Source(data, text, command, dataset, timeout, read_as, part, request)
    found = source.gather(recipe, rows, prose="always" if format == "text" else "fallback")

    match found.payloads:
        case []:
            raise sources.missing_source("profile --dataset wide-list")
        case [payload]:
            subject = subject_of(sources.narrowed(payload, select), form)
            sources.narrowed(subject.payload, None, cuts._replace(truncate=None))  # a wrong field fails before the work
            if cap is not None:
                sources.cappable([subject.payload])
            findings = single.profile(subject, form, cuts, tokenizer, workers.spread, steering, cap)
            result = words.present(findings, found.origin, tokenizer)
            if subject.is_plain_text:
                result = line_patterns.added(result, subject.text, tokenizer, command)
        case [_, _] if steering.is_given:
            raise UsageError("--keep and --drop steer the suggestion for one source", "With two, use --fields")
        case [_, _] if cap is not None:
            raise UsageError("--cap is a what-if for one source", "Profile each by itself")
        case [old, new]:
            earlier = subject_of(sources.narrowed(old, select, cuts), form)
            subject = subject_of(sources.narrowed(new, select, cuts), form)
            result = words.present_pair(pair.before_and_after(earlier, subject, tokenizer), tokenizer)
            if earlier.is_plain_text and subject.is_plain_text:
                result = line_patterns.compared(result, earlier.text, subject.text, tokenizer, command)
        case too_many:
            raise UsageError(f"profile takes one source, or an old and a new, but got {len(too_many)}", "Name fewer")

    if found.results:
        from axibench.api.tool_results import with_parts
        from axibench.reports.kinds.tool_results import with_other_part

        result = with_parts(result, found.results, [tokenizer])
        if part is None and len(found.payloads) == 1:
            result = with_other_part(result, found.results[0])
    if command is not None:
        result = masking.without_known_secrets(result, [sources.argv_of(command)])
    if show_tokens:
        result = words.with_tokens(result, boundaries.pieces_of(mask_known(subject.text, found.secrets), tokenizer))
    if found.secrets:
        result = masking.without_known_secrets(result, [], found.secrets)
    chosen = options.stated(
        format=form and form.name,
        select=select and mask_text(select),
        read_as=read_as,
        part=part,
        call=call,
        dataset=dataset,
        rows=rows,
        cap=cap,
        **cuts._asdict(),
        **steering._asdict(),
        **recipe._asdict(),
    )
    return Report(result, found.paths, **chosen)


def resolve_steering(keep: options.Names, drop: options.Names, fields: options.Names) -> Steering:
    steering = Steering(tuple(options.listed("keep", keep)), tuple(options.listed("drop", drop)))
    if steering.is_given and fields is not None:
        raise UsageError("--keep and --drop steer the suggestion, which --fields replaces", "Give one or the other")
    return steering


def subject_of(payload: Payload, form: Format | None = None) -> Subject:
    """The text as given, unless a format is asked for. A value that was never printed is written as compact JSON."""
    if form is None and payload.text is not None:
        return Subject(payload, payload.text, payload.syntax or "text")
    if payload.syntax == "text":
        raise UsageError(f"{payload.name} is plain text, which no format can write", "Leave out --format")
    form = form or formats.resolve(formats.BASELINE)
    return Subject(payload, written(payload, form), form.name, written=True)
