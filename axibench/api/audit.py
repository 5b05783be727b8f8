"""axibench.audit"""

import os
from collections.abc import Callable, Iterator, Sequence

from axibench.analyses import audit as analysis
from axibench.analyses.audit.evidence import Evidence, Runner
from axibench.api import masking, options, scenarios, sources
from axibench.api.inputs import given_to
from axibench.api.report import Report
from axibench.execution import programs, workers
from axibench.execution.probing import probing
from axibench.model.config import KINDS, Config, Scenario
from axibench.model.errors import UsageError, unknown
from axibench.readers.config import split
from axibench.readers.surfaces.crawl import Crawl, Limits


def audit(
    command: sources.Command = None,
    *,
    config: scenarios.ConfigPath = None,
    scenario: str | Sequence[str] | None = None,
    tokenizers: options.Tokenizers = None,
    model: str | None = None,
    prices: options.PriceList = None,
    round_trip: int | None = None,
    context: int | None = None,
    timeout: float | None = None,
    include_mutating: bool = False,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Which of AXI's principles a CLI keeps. This runs it: confined, except for the scenarios that you declare.

    `command` is the tool, by default the configuration's. `scenario` declares more, each as `KIND=ARGUMENTS`.
    Where nothing can confine, `include_mutating` runs the probes and reads every help page anyway.
    """
    found = scenarios.load(config) or Config()
    if command is None and not found.command:
        raise UsageError(
            "no tool was given", 'Run `axibench audit -- <tool>`, or put command = "mytool" in axibench.toml'
        )
    tool = list(found.command) if command is None else sources.argv_of(command)
    folder = found.folder if command is None else None
    tokenizer = options.one_tokenizer(tokenizers, model or found.tokenizer)
    trips, _ = options.resolve_trips(model, prices, round_trip, context)
    declared = [
        *_of_this_tool(found, tool, folder),
        *(_declared(tool, each) for each in ([scenario] if isinstance(scenario, str) else scenario or ())),
    ]
    seconds = options.seconds(found.timeout if timeout is None else timeout)
    with probing(seconds, workers.cores() + 1, include_mutating=include_mutating) as prober:
        crawl = Crawl(tool, prober, Limits(), folder)
        surface = crawl.surface(progress)

        def config_of(each: Scenario) -> Config:
            return found if each in found.scenarios else Config(folder=folder)

        def argv_of(each: Scenario, words: Sequence[str]) -> list[str]:
            return [*each.command[: len(tool)], *words]

        runner = Runner(
            # A home view shows the user's own data, so an empty HOME would misjudge it.
            probe=lambda words: prober.probe([*tool, *words], folder, empty_home=crawl.empty_home and bool(words)),
            altered=lambda each, words: prober.probe(argv_of(each, words), config_of(each).folder, crawl.empty_home),
            declared=lambda each, words: scenarios.run(each, config_of(each), prober, argv_of(each, words)),
        )
        about = {"tool": surface.name, "ran": prober.confinement.value, "scenarios": len(declared)}
        result = analysis.audit(Evidence(surface, declared, runner, tokenizer), tokenizer, trips, about)
    result = masking.without_secrets(result, [tool, *(each.command for each, _ in declared)])
    given = [word for each, _ in declared for word in each.command]
    inputs = [*given_to([*tool, *given], folder), *scenarios.inputs(found)]
    return Report(result, inputs, **options.stated(round_trip=trips.fixed, model=model))


def _of_this_tool(config: Config, tool: list[str], folder: str | None) -> Iterator[tuple[Scenario, Sequence[str]]]:
    """With the words that follow the tool. A configuration for another tool is never run."""

    def identity(words: Sequence[str], base: str | None) -> list[str]:
        places = [os.path.join(base or "", word) for word in words[1:]]
        located = [
            os.path.realpath(place) if os.path.exists(place) else word
            for place, word in zip(places, words[1:], strict=True)
        ]
        return [os.path.realpath(programs.locate(words[0], base)), *located]

    def is_ours(words: Sequence[str]) -> bool:
        return bool(words) and identity(words[: len(tool)], config.folder) == identity(tool, folder)

    for each in config.scenarios:
        if is_ours(each.command) or (each.file and (not config.command or is_ours(config.command))):
            yield each, each.command[len(tool) :]


def _declared(tool: list[str], given: str) -> tuple[Scenario, Sequence[str]]:
    kind, equals, arguments = given.partition("=")
    if kind not in KINDS or not (equals or kind == "home"):
        raise unknown("kind of scenario", kind, (f"{each}=ARGUMENTS" for each in KINDS))
    return Scenario(arguments, kind, (*tool, *split(arguments))), split(arguments)
