"""axibench.profile"""

from typing import Any

from axibench import formats
from axibench.analyses import profile as analysis
from axibench.api import masking, options, sources
from axibench.api.datasets import Recipe, refuse_beside_sources
from axibench.api.encode import written
from axibench.api.report import Report
from axibench.execution import workers
from axibench.formats import AS_GIVEN, FormatSpec
from axibench.formats.base import Format
from axibench.model.errors import UsageError
from axibench.model.payload import Payload
from axibench.model.secrets import mask_text


@workers.collector_paused()
def profile(
    *data: Any,
    text: str | None = None,
    command: sources.Command = None,
    dataset: str | None = None,
    format: FormatSpec | None = None,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    select: str | None = None,
    fields: options.Names = None,
    truncate: int | None = None,
    limit: int | None = None,
    show_tokens: bool = False,
    rows: int | None = None,
    seed: int | None = None,
    domain: str | None = None,
    language: str | None = None,
    text_length: int | None = None,
    timeout: float = options.TIMEOUT,
) -> Report:
    """Where a payload's tokens go, and what each change would save. With two sources, what changed between them."""
    tokenizer = options.one_tokenizer(tokenizers, model)
    form = None if format is None or format in (AS_GIVEN, "text") else formats.resolve(format)
    cuts = options.resolve_cuts(fields, truncate, limit)
    recipe = Recipe(seed, domain, language, text_length)
    refuse_beside_sources([data, text, command], dataset=dataset, rows=rows, **recipe._asdict())
    found = sources.read(data, text, command, timeout, prose="always" if format == "text" else "fallback")
    payloads = recipe.draw(dataset, rows) if dataset else found.payloads
    if not payloads:
        raise sources.missing_source("profile --dataset wide-list")
    if payloads[2:]:
        raise UsageError(f"profile takes one source, or an old and a new, but got {len(payloads)}", "Name fewer")
    if payloads[1:]:
        old, subject = (subject_of(sources.narrowed(payload, select, cuts), form) for payload in payloads)
        result = analysis.before_and_after(
            old, subject, tokenizer, {"old": old.payload.name, "new": subject.payload.name}
        )
    else:
        subject = subject_of(sources.narrowed(payloads[0], select), form)
        sources.narrowed(subject.payload, None, cuts._replace(truncate=None))  # an unknown field fails before the work
        about = recipe.describe(dataset) if dataset else sources.describe(found)
        about["profiled_as"] = subject.syntax if subject.written else AS_GIVEN
        result = analysis.profile(subject, form, cuts, tokenizer, about, workers.spread)
    if command is not None:
        result = masking.without_known_secrets(result, [sources.argv_of(command)])
    if show_tokens:
        result.tables["tokens"] = analysis.token_table(subject.text, tokenizer)
    chosen = options.stated(
        format=form and form.name,
        select=select and mask_text(select),
        dataset=dataset,
        rows=rows,
        **cuts._asdict(),
        **recipe._asdict(),
    )
    return Report(result, found.paths, **chosen)


def subject_of(payload: Payload, form: Format | None = None) -> analysis.Subject:
    """The text as given, unless a format is asked for. A value that was never printed is written as compact JSON."""
    if form is None and payload.text is not None:
        return analysis.Subject(payload, payload.text, payload.syntax or "text")
    if payload.syntax == "text":
        raise UsageError(f"{payload.name} is plain text, which no format can write", "Leave out --format")
    form = form or formats.resolve(formats.BASELINE)
    return analysis.Subject(payload, written(payload, form), form.name, written=True)
