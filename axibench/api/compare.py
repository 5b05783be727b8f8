"""axibench.compare"""

from collections.abc import Sequence
from typing import Any

from axibench import formats as registry
from axibench.analyses import compare as analysis
from axibench.api import options, sources
from axibench.api.datasets import Recipe, refuse_beside_sources
from axibench.api.report import Report
from axibench.execution import workers
from axibench.formats import AS_GIVEN, FormatSpec
from axibench.formats.base import Format
from axibench.model.errors import UsageError
from axibench.model.payload import Payload
from axibench.model.secrets import mask_text

SUITE = (
    *(("list", rows) for rows in (3, 15, 100)),
    *((name, None) for name in ("wide-list", "nested", "ragged", "detail", "error", "empty")),
)


@workers.collector_paused()
def compare(
    *data: Any,
    text: str | None = None,
    command: sources.Command = None,
    dataset: str | None = None,
    formats: FormatSpec | Sequence[FormatSpec] | None = None,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    baseline: FormatSpec = registry.BASELINE,
    select: str | None = None,
    fields: options.Names = None,
    truncate: int | None = None,
    limit: int | None = None,
    rows: int | str | Sequence[int] | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    domain: str | None = None,
    language: str | None = None,
    text_length: int | None = None,
    timeout: float = options.TIMEOUT,
) -> Report:
    """What a payload costs in each format, and what each format loses.

    `data` are files or folders (`str` or `Path`), or values (dict, list, DataFrame). With no source, the standard
    suite of generated payloads is compared.
    """
    counters = options.resolve_tokenizers(tokenizers, model)
    encoders, shown, reference = _formats(formats, baseline)
    cuts = options.resolve_cuts(fields, truncate, limit)
    recipe = Recipe(seed, domain, language, text_length)
    refuse_beside_sources([data, text, command], dataset=dataset, rows=rows, repeats=repeats, **recipe._asdict())
    draws = options.whole("repeats", 1 if repeats is None else repeats, 1, 1000)
    found = sources.read(data, text, command, timeout)
    sizes = sorted({options.whole("rows", size, 1) for size in options.listed("rows", rows)})
    if found.payloads:
        whole, about = [[payload] for payload in found.payloads], sources.describe(found)
    else:
        whole = _generated(recipe, dataset, sizes, draws)
        about = recipe.describe(dataset or "the standard suite", draws)

    def narrowed(group: list[Payload]) -> list[Payload]:
        return [sources.narrowed(payload, select, cuts) for payload in group]

    groups = list(map(narrowed, whole))
    if all(group[0].text is None for group in groups) and (reference == AS_GIVEN or shown == [AS_GIVEN]):
        raise UsageError("a value, a dataset or a cut payload has no text as given", "Name another format")
    selection = select and mask_text(select)  # as it is recorded
    about |= options.stated(select=selection, cuts=" ".join(name for name, _ in cuts.steps()))
    draw = (lambda size: narrowed(recipe.draw(dataset, size, draws))) if dataset and sizes[1:] else None
    result = analysis.compare(groups, encoders, shown, counters, reference, about, workers.spread, draw)
    if select is not None or cuts.steps():
        result = analysis.with_cuts(result, [group[0] for group in whole], [group[0] for group in groups], counters)
    chosen = options.stated(
        select=selection, dataset=dataset, rows=sizes, repeats=repeats, **cuts._asdict(), **recipe._asdict()
    )
    return Report(result, found.paths, formats=shown, baseline=reference, **chosen)


def _formats(given: Any, baseline: FormatSpec) -> tuple[list[Format], list[str], str]:
    """The formats to encode, the names to show, and the baseline's name. The baseline is counted even if not shown."""
    specs = options.listed("formats", given) or list(registry.DEFAULTS)
    encoders = options.distinct(registry.resolve(spec) for spec in specs if spec != AS_GIVEN)
    shown = [form.name for form in encoders] + [AS_GIVEN] * (AS_GIVEN in specs)
    if isinstance(baseline, str) and baseline in (*shown, AS_GIVEN):
        return encoders, shown, baseline
    reference = registry.resolve(baseline)
    return encoders + [reference] * (reference.name not in shown), shown, reference.name


def _generated(recipe: Recipe, dataset: str | None, sizes: list[int], draws: int) -> list[list[Payload]]:
    if dataset is None and sizes:
        raise UsageError("--rows needs a dataset", "Add --dataset list")
    if dataset is None:
        return [recipe.draw(name, size, draws) for name, size in SUITE]
    return [recipe.draw(dataset, size, draws) for size in sizes] or [recipe.draw(dataset, None, draws)]
