"""axibench.compare"""

import os
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from axibench import formats as registry
from axibench.analyses import compare as analysis
from axibench.analyses.compare import Lineup
from axibench.api import options, sources
from axibench.api.datasets import Recipe
from axibench.api.report import Report
from axibench.execution import workers
from axibench.formats import AS_GIVEN, FormatSpec
from axibench.model.errors import UsageError
from axibench.model.findings.origin import Origin
from axibench.model.payload import Payload
from axibench.model.secrets import mask_text
from axibench.reports.kinds.compare import present

if TYPE_CHECKING:
    from axibench.model.tool_results import Opened

# The standard suite: a short, a usual and a long list, then each other shape at its usual size.
_SUITE_LIST_SIZES = (3, 15, 100)
_SUITE_SHAPES = ("wide-list", "nested", "ragged", "detail", "error", "empty")
_MOST_REPEATS = 1000  # far more than an interval needs


class _Groups(NamedTuple):
    groups: list[list[Payload]]  # each is one payload, or a dataset at one size with a draw for each seed
    paths: list[str]
    origin: Origin
    results: Sequence["Opened"] = ()  # the MCP tool results among the sources


@workers.collector_paused()
def compare(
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
    formats: FormatSpec | Sequence[FormatSpec] | None = None,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    baseline: FormatSpec = registry.BASELINE,
    select: str | None = None,
    fields: options.Names = None,
    truncate: int | None = None,
    limit: int | None = None,
    cap: int | None = None,
    rows: int | str | Sequence[int] | None = None,
    repeats: int | None = None,
    seed: int | None = None,
    domain: str | None = None,
    language: str | None = None,
    text_length: int | None = None,
    timeout: float = options.TIMEOUT,
) -> Report:
    """What a payload costs in each format, and what each format loses.

    Plain text has no formats, so it gets the steps that shorten it, in the table `what_if`.
    With no source, the standard suite of generated payloads is compared.

    Args:
        *data: Files or folders (`str` or `Path`), or values (dict, list, DataFrame).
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
        formats: Names, or functions from a value to text. `as-given` is the input's own text.
        tokenizers: Names, paths of tokenizer files, or functions from text to a count. The default is o200k.
        model: A model whose tokenizer is used, if `tokenizers` is not given.
        baseline: The format that differences are against.
        select: A JMESPath expression that picks the part of the payload to use.
        fields: The only fields to keep in each row.
        truncate: The most characters to keep of each string.
        limit: The most rows to keep.
        cap: Measure keeping the head and tail of plain text within this many tokens. Failures always stay.
        rows: The dataset's size, or several sizes to sweep.
        repeats: How many seeds to draw. With two or more, each difference has a 95% interval.
        seed: The dataset's random seed. The default is 0.
        domain: What the dataset's rows are about, such as `pods`.
        language: The language of the dataset's prose, such as `ja`.
        text_length: The length of the dataset's long text, in characters.
        timeout: The seconds that `command` may take.
    """
    counters = options.resolve_tokenizers(tokenizers, model)
    lineup = _lineup(formats, baseline)
    cuts = options.resolve_cuts(fields, truncate, limit)
    cap = options.resolve_cap(cap)
    recipe = Recipe(seed, domain, language, text_length)
    request = sources.Request(mcp, call, arguments, header, server)
    source = sources.Source(data, text, command, dataset, timeout, read_as, part, request)
    source.refuse_dataset_options(rows=rows, repeats=repeats)
    draws = options.whole("repeats", 1 if repeats is None else repeats, 1, _MOST_REPEATS)
    sizes = sorted({options.whole("rows", size, 1) for size in options.listed("rows", rows)})
    gathered = _gather(source, recipe, sizes, draws)
    # The two parts of a tool result seldom have one shape, so a selection or a cut is for one of them.
    is_whole = part is None and select is None and cap is None and not cuts.steps()
    in_two_parts = _lone_result_in_two_parts(gathered) if is_whole else None
    if in_two_parts:
        both = list(in_two_parts.payloads.values())
        gathered = gathered._replace(groups=[[each] for each in both], origin=sources.given(both, {}))

    def narrowed(group: list[Payload]) -> list[Payload]:
        return [sources.narrowed(payload, select, cuts) for payload in group]

    def draw(size: int) -> list[Payload]:
        return narrowed(recipe.draw(str(dataset), size, draws))

    groups = [narrowed(group) for group in gathered.groups]
    texts = [group[0] for group in groups if group[0].syntax == "text"]
    if texts:
        lineup = _with_text(lineup, is_all_text=len(texts) == len(groups))
    if cap is not None:
        texts = sources.cappable([group[0] for group in groups])
    needs_text = lineup.baseline == AS_GIVEN or lineup.shown == [AS_GIVEN]
    if needs_text and all(group[0].text is None for group in groups):
        raise sources.no_text_as_given()

    found = analysis.compare(groups, lineup, counters, workers.spread, draw if len(sizes) > 1 else None)
    if select is not None or cuts.steps():
        from axibench.analyses.compare.cut_savings import cut_savings

        before, after = [group[0] for group in gathered.groups], [group[0] for group in groups]
        found = found._replace(cuts=cut_savings(before, after, counters))
    if texts:
        from axibench.analyses.compare.text import text_savings

        found = found._replace(texts=text_savings(texts, counters, cap))

    selection = select and mask_text(select)
    narrowing = options.stated(select=selection, cuts=" ".join(name for name, _ in cuts.steps()))
    encoders = {form.name: form.reference for form in lineup.encoded}
    result = present(found, gathered.origin, counters, encoders, narrowing)
    if in_two_parts:
        from axibench.reports.kinds.compare.parts import apart

        result = apart(result, found, in_two_parts)
    if gathered.results:
        from axibench.api.tool_results import with_parts

        result = with_parts(result, gathered.results, counters)
    chosen = options.stated(
        read_as=read_as,
        part=part,
        call=call,
        select=selection,
        dataset=dataset,
        rows=sizes,
        repeats=repeats,
        cap=cap,
        **cuts._asdict(),
        **recipe._asdict(),
    )
    return Report(result, gathered.paths, formats=lineup.shown, baseline=lineup.baseline, **chosen)


def _lone_result_in_two_parts(gathered: _Groups) -> "Opened | None":
    if len(gathered.groups) == 1 and gathered.results and len(gathered.results[0].payloads) > 1:
        return gathered.results[0]
    return None


def _lineup(given: Any, baseline: FormatSpec) -> Lineup:
    specs = options.listed("formats", given) or list(registry.DEFAULTS)
    encoded = options.distinct(registry.resolve(spec) for spec in specs if spec != AS_GIVEN)
    shown = [form.name for form in encoded]
    if AS_GIVEN in specs:
        shown.append(AS_GIVEN)
    if isinstance(baseline, str) and baseline in (*shown, AS_GIVEN):
        return Lineup(encoded, shown, baseline)
    reference = registry.resolve(baseline)
    if reference.name not in shown:
        encoded.append(reference)
    return Lineup(encoded, shown, reference.name)


def _with_text(lineup: Lineup, is_all_text: bool) -> Lineup:
    """Plain text can be counted only as given."""
    if is_all_text:
        return Lineup([], [AS_GIVEN], AS_GIVEN)
    return lineup._replace(shown=list(dict.fromkeys([*lineup.shown, AS_GIVEN])))


def _gather(source: sources.Source, recipe: Recipe, sizes: list[int], draws: int) -> _Groups:
    if source.is_users_own:
        own = source.gather(recipe, prose="fallback")
        return _Groups([[payload] for payload in own.payloads], own.paths, own.origin, own.results)
    if source.dataset is None:
        if sizes:
            raise UsageError("--rows needs a dataset", "Add --dataset list")
        groups = [recipe.draw("list", size, draws) for size in _SUITE_LIST_SIZES]
        groups += [recipe.draw(name, None, draws) for name in _SUITE_SHAPES]
    elif sizes:
        groups = [recipe.draw(source.dataset, size, draws) for size in sizes]
    else:
        groups = [recipe.draw(source.dataset, None, draws)]
    return _Groups(groups, [], recipe.origin(source.dataset, draws))
