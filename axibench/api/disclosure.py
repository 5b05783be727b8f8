"""axibench.disclosure"""

import os
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

from axibench import store
from axibench.analyses.disclosure.analysis import analyse
from axibench.analyses.disclosure.servers import server_sizes
from axibench.analyses.disclosure.sides import set_against
from axibench.api import masking, options, served, servers, sources
from axibench.api.datasets import Recipe, refuse_beside_sources
from axibench.api.report import Report
from axibench.execution import workers
from axibench.model.errors import UsageError
from axibench.model.findings.origin import Generated
from axibench.model.run import Confinement
from axibench.model.surface import Surface
from axibench.readers import payloads, surfaces
from axibench.reports.kinds.disclosure.result import Setting, present
from axibench.reports.kinds.disclosure.servers import present_without_tools
from axibench.reports.kinds.disclosure.sides import present_sides
from axibench.tokenizers.base import provenance

TIMEOUT = 15.0
TOUCHED = 3  # resources in a typical task


class _CrawlOptions(NamedTuple):
    timeout: float
    include_mutating: bool
    depth: int | None
    max_pages: int | None
    progress: Callable[[int, int], None] | None


class _Gathered(NamedTuple):
    surface: Surface
    generated: Generated | None = None
    confinement: Confinement | None = None


@workers.collector_paused()
def disclosure(
    surface: Any = None,
    other: Any = None,
    *,
    command: sources.Command = None,
    mcp: servers.Mcp = False,
    header: servers.Headers = None,
    server: str | None = None,
    dataset: str | None = None,
    save: str | os.PathLike[str] | None = None,
    touched: int = TOUCHED,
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

    Args:
        surface: A saved surface or `tools/list` reply, as a file or a value.
        other: A second one, to set side by side with it. A `command` or a server can be the second instead.
        command: A CLI to crawl, which runs it confined. With no surface and no command, a dataset is used.
        mcp: True if `command` is a stdio MCP server, or `surface` a server's URL or a client's configuration. It can
            also be that URL or configuration itself.
        header: The headers for a URL, each as `NAME: VALUE`, in which `${VARIABLE}` is filled in, or `NAME=VARIABLE`.
        server: The one server of a configuration to start.
        dataset: "tmux" (the default), or "surface" for a generated one.
        save: A file to save the surface in, so that it is crawled once.
        touched: The resources that a typical task touches, for the recommendation.
        tokenizers: The one tokenizer to count with.
        model: The model whose tokenizer and prices to use.
        prices: Dollars per million tokens, in place of the model's.
        round_trip: A fixed number of tokens for each round trip.
        context: The tokens already in the context, which each round trip reads again.
        include_mutating: Where nothing can confine, also read the pages that are not known to be safe to ask for.
        depth: The levels of commands to crawl.
        max_pages: The most pages to crawl.
        timeout: The seconds that each page, or each request to a server, may take.
        resources: The resources in a generated surface.
        verbs: The verbs of each of those resources.
        levels: The depth of a generated surface.
        seed: The seed of a generated surface.
        progress: Called during a crawl with the pages done and the pages known.
    """
    tokenizer, touched = options.one_tokenizer(tokenizers, model), options.whole("touched", touched, 1)
    pricing = cache(partial(options.resolve_trips, model, prices, round_trip, context))
    size = {"resources": resources, "verbs": verbs, "levels": levels}
    refuse_beside_sources([surface, command, mcp or None], dataset=dataset, seed=seed, **size)
    named_by_mcp = None if isinstance(mcp, bool) else mcp
    is_live = command is not None or bool(named_by_mcp)
    first, surface = _first_of_two(surface, other, is_live, saves=save is not None and not mcp)
    live = served.plan(mcp, first, surface, command, header, server)
    given: list[Any] = [first, surface, named_by_mcp]
    files = [os.path.expanduser(each) for each in given if sources.is_path(each)]
    inputs = [*filter(os.path.exists, files), *sources.named_in(command)]
    if save is not None:
        store.check_target(save := os.path.expanduser(save), inputs)
    against = None  # read before a crawl, which a bad file would waste
    if live.first is not None:
        against = served.surface_of(live.first, options.seconds(timeout))
    elif first is not None:
        against = _open(first).surface

    argv = [] if command is None else sources.argv_of(command)
    if live.last is not None:
        found = _Gathered(served.surface_of(live.last, options.seconds(timeout)))
    elif command is not None:
        found = _crawl(argv, _CrawlOptions(timeout, include_mutating, depth, max_pages, progress), pricing)
    elif surface is None:
        dataset = dataset or ("surface" if any(each is not None for each in size.values()) else "tmux")
        found = _Gathered(Recipe(seed).surface(dataset, **size), Recipe(seed).origin(dataset))
    else:
        found = _open(surface)
    trips, priced_as = pricing()
    commands, private = [argv, *live.commands()], live.private_values()
    if save is not None:
        to_save = masking.fit_to_save(found.surface, commands, private) if argv or mcp else found.surface
        store.write(save, surfaces.to_json(to_save), inputs)

    trip_context = trips.context if trips.fixed is None else None
    source = found.generated or found.surface.name
    may_be_a_server = found.confinement is not None and served.looks_like_a_server(found.surface)
    setting = Setting(
        source, found.confinement, priced_as, tokenizer.label, trips.overhead, trip_context, may_be_a_server
    )
    counted_with = {"tokenizers": provenance([tokenizer])}
    if against is None and not found.surface.commands:
        result = present_without_tools(found.surface.name, server_sizes(found.surface, tokenizer), counted_with)
    elif against is None:
        handed = masking.as_secret_flags(commands, private) if mcp else argv
        result = present(analyse(found.surface, tokenizer, trips, touched, handed), setting, counted_with)
    else:
        served.require_tools(against, found.surface)
        result = present_sides(set_against(against, found.surface, tokenizer, trips, touched), setting, counted_with)
    result = masking.without_known_secrets(result, commands, private)
    stated = options.stated(
        dataset=dataset, seed=seed, touched=touched, round_trip=trips.fixed, context=trips.context, **size
    )
    return Report(result, [*inputs, *filter(None, [save])], prices=trips.prices and list(trips.prices), **stated)


def _first_of_two(surface: Any, other: Any, is_live: bool, saves: bool) -> tuple[Any, Any]:
    """The saved surface that stands first in a pair, if there is a pair, and the source that is left to gather."""
    given = [each for each in (surface, other) if each is not None]
    if len(given) == 2 and is_live:
        raise UsageError("give one surface or two, not three", "Leave out a file, or the command")
    if len(given) == 2 and saves:
        raise UsageError("--save holds one surface, and both of these are saved already", "Leave out --save")
    last = given.pop() if given and not is_live else None
    return next(iter(given), None), last


def _open(given: Any) -> _Gathered:
    if servers.is_url(given):
        raise UsageError("without --mcp, a URL is not reached", "Add --mcp if it is an MCP server")
    if sources.is_path(given):
        surface = surfaces.from_file(os.path.expanduser(given))
    else:
        surface = surfaces.from_value("value", payloads.from_value(given).value)
    return _Gathered(surface)


def _crawl(tool: list[str], given: _CrawlOptions, meanwhile: Callable[[], object]) -> _Gathered:
    from axibench.execution.probing import probing
    from axibench.readers.surfaces.crawl import Crawl, Limits

    usual = Limits()
    limits = Limits(
        options.whole("depth", usual.depth if given.depth is None else given.depth, 1),
        options.whole("max-pages", usual.pages if given.max_pages is None else given.max_pages, 1),
    )
    timeout = options.seconds(given.timeout)
    with probing(timeout, workers.cores() + 1, include_mutating=given.include_mutating) as prober:
        crawl = Crawl(tool, prober, limits)
        meanwhile()  # prices take a quarter of a second to load, and only one core is busy with the root page
        surface = crawl.surface(given.progress, with_short_help=True)
        served.refuse_a_banner(surface)
        return _Gathered(surface, confinement=prober.confinement)
