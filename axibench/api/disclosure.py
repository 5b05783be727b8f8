"""axibench.disclosure"""

import os
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, Any

from axibench import store
from axibench.analyses import disclosure as analysis
from axibench.api import masking, options, sources
from axibench.api.datasets import Recipe, refuse_beside_sources
from axibench.api.report import Report
from axibench.execution import workers
from axibench.model.errors import UsageError
from axibench.model.surface import Surface
from axibench.readers import payloads, surfaces

if TYPE_CHECKING:
    from contextlib import AbstractContextManager

    from axibench.execution.probing import Prober

TIMEOUT = 15.0


@workers.collector_paused()
def disclosure(
    surface: Any = None,
    *,
    command: sources.Command = None,
    mcp: bool = False,
    dataset: str | None = None,
    save: str | os.PathLike[str] | None = None,
    touched: int = analysis.TOUCHED,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    prices: options.PriceList = None,
    round_trip: int | None = None,
    context: int | None = None,
    include_mutating: bool = False,
    depth: int | None = None,
    max_pages: int | None = None,
    timeout: float = TIMEOUT,
    resources: int | None = None,
    verbs: int | None = None,
    levels: int | None = None,
    seed: int | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """What an agent pays to learn a tool, under each way of showing its commands.

    `surface` is a saved surface or `tools/list` reply, as a file or a value. `command` is a CLI to crawl, which runs
    it confined, or with `mcp` a stdio server. With neither, the tmux dataset is used. Where nothing can confine,
    `include_mutating` also reads the pages that are not known to be safe to ask for.
    """
    tokenizer, touched = options.one_tokenizer(tokenizers, model), options.whole("touched", touched, 1)
    pricing = cache(partial(options.resolve_trips, model, prices, round_trip, context))
    size = {"resources": resources, "verbs": verbs, "levels": levels}
    refuse_beside_sources([surface, command], dataset=dataset, seed=seed, **size)
    if (mcp and command is None) or (surface is not None and command is not None):
        raise UsageError(
            "give one surface: a file, `-- COMMAND`, or `--mcp -- SERVER`", "See `axibench disclosure --help`"
        )
    inputs = [os.path.expanduser(surface)] if sources.is_path(surface) else sources.named_in(command)
    if save is not None:
        store.check_target(save := os.path.expanduser(save), inputs)
    about: dict[str, Any] = {}
    if command is not None and mcp:
        found = _serve(sources.argv_of(command), options.seconds(timeout))
    elif command is not None:
        with _probing(timeout, include_mutating) as prober:
            found = _crawl(sources.argv_of(command), prober, depth, max_pages, progress, pricing)
            about = {"surface": found.name, "ran": prober.confinement.value}
    elif surface is not None:
        found = (
            surfaces.from_file(inputs[0])
            if sources.is_path(surface)
            else surfaces.from_value("value", payloads.from_value(surface).value)
        )
    else:
        dataset = dataset or ("surface" if any(each is not None for each in size.values()) else "tmux")
        found, about = Recipe(seed).surface(dataset, **size), Recipe(seed).describe(dataset)
    trips, priced_as = pricing()
    argv = [] if command is None else sources.argv_of(command)
    if save is not None:
        store.write(save, surfaces.to_json(masking.fit_to_save(found, [argv]) if argv else found), inputs)
    result = analysis.disclosure(
        found, tokenizer, trips, touched, (about or {"surface": found.name}) | {"prices": priced_as}, argv
    )
    result = masking.without_known_secrets(result, [argv])
    stated = options.stated(
        dataset=dataset, seed=seed, touched=touched, round_trip=trips.fixed, context=trips.context, **size
    )
    return Report(result, [*inputs, *filter(None, [save])], prices=trips.prices and list(trips.prices), **stated)


def _serve(server: list[str], timeout: float) -> Surface:
    from axibench.execution.mcp import tools_of
    from axibench.execution.probing import probing
    from axibench.readers.command_names import tool_name
    from axibench.readers.surfaces.mcp import from_tools

    name = tool_name(server)
    with probing(timeout, 1) as prober:
        return from_tools(name, tools_of(server, name, timeout, prober.marker))


def _probing(timeout: float, include_mutating: bool) -> "AbstractContextManager[Prober]":
    from axibench.execution.probing import probing

    return probing(options.seconds(timeout), workers.cores() + 1, include_mutating=include_mutating)


def _crawl(
    tool: list[str],
    prober: "Prober",
    depth: int | None,
    pages: int | None,
    progress: Callable[[int, int], None] | None,
    meanwhile: Callable[[], object],
) -> Surface:
    from axibench.readers.surfaces.crawl import Crawl, Limits

    usual = Limits()
    limits = Limits(
        options.whole("depth", usual.depth if depth is None else depth, 1),
        options.whole("max-pages", usual.pages if pages is None else pages, 1),
    )
    crawl = Crawl(tool, prober, limits)
    meanwhile()  # prices take a quarter of a second to load, and only one core is busy with the root page
    return crawl.surface(progress)
