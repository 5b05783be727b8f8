"""axibench.audit"""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from axibench.analyses.audit import RULES
from axibench.analyses.audit.judge import judge
from axibench.api import masking, options, scenarios, sources
from axibench.api.evidence import Declared, Runner, gather
from axibench.api.inputs import given_to
from axibench.api.report import Report
from axibench.execution import programs, workers
from axibench.execution.probing import Prober, probing
from axibench.model.config import KINDS, Config, Scenario, ScenarioKind
from axibench.model.errors import AxibenchError, UsageError, unknown
from axibench.model.run import Run
from axibench.model.surface import CLI, Command, Surface
from axibench.readers.command_names import tool_name
from axibench.readers.config import split
from axibench.readers.surfaces.crawl import Crawl, Limits
from axibench.reports.kinds.audit.present import Setting, present


class _Target(NamedTuple):
    """The tool under audit."""

    argv: list[str]
    folder: str | None  # where it runs
    config: Config

    def is_run_by(self, words: Sequence[str]) -> bool:
        """Whether this command line of the configuration starts with the tool."""
        start = words[: len(self.argv)]
        return bool(start) and _identity(start, self.config.folder) == _identity(self.argv, self.folder)

    @property
    def owns_config(self) -> bool:
        """False if the configuration names another tool."""
        return not self.config.command or self.is_run_by(self.config.command)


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

    Args:
        command: The tool, as one line or as words. By default, the configuration's.
        config: The configuration file, or its folder. By default it is looked for from the current folder.
        scenario: More scenarios, each as `KIND=ARGUMENTS`.
        tokenizers: The one tokenizer to count with.
        model: The model whose tokenizer and prices apply.
        prices: Prices to use in place of the model's.
        round_trip: A fixed size for a round trip, in tokens.
        context: The tokens already in the agent's context, which each round trip reads again.
        timeout: The seconds that one run may take.
        include_mutating: Where nothing can confine, run the probes and read every help page anyway.
        progress: Called with the number of help pages read, and the number known.
    """
    found = scenarios.load(config) or Config()
    target = _target(command, found)
    waived = _waived(target)
    tokenizer = options.one_tokenizer(tokenizers, model or found.tokenizer)
    trips, _ = options.resolve_trips(model, prices, round_trip, context)
    given = [scenario] if isinstance(scenario, str) else scenario or ()
    declared = [*_configured(target), *(_parse_scenario(each, target) for each in given)]
    seconds = options.seconds(found.timeout if timeout is None else timeout)

    with probing(seconds, workers.cores() + 1, include_mutating=include_mutating) as prober:
        crawl = Crawl(target.argv, prober, Limits(), target.folder)
        help_error = None
        try:
            surface = crawl.surface(progress)
        except AxibenchError as error:
            if not declared or not _can_start(target):
                raise
            surface, help_error = Surface(tool_name(target.argv), CLI, (Command(()),)), error.cause
        evidence = gather(surface, declared, _runner(target, prober, crawl.empty_home))
        setting = Setting(surface.name, prober.confinement, len(declared), tokenizer, help_error)
    result = present(judge(evidence, tokenizer.count, trips, waived), setting)

    commands = [target.argv, *(each.scenario.command for each in declared)]
    words = [word for each in commands for word in each]
    inputs = [*given_to(words, target.folder), *scenarios.inputs(found)]
    stated = options.stated(round_trip=trips.fixed, model=model)
    return Report(masking.without_secrets(result, commands), inputs, **stated)


def _target(command: sources.Command, config: Config) -> _Target:
    if command is not None:
        return _Target(sources.argv_of(command), None, config)
    if not config.command:
        raise UsageError(
            "no tool was given", 'Run `axibench audit -- <tool>`, or put command = "mytool" in axibench.toml'
        )
    return _Target(list(config.command), config.folder, config)


def _waived(target: _Target) -> tuple[str, ...]:
    names = [rule.name for rule in RULES]
    for name in target.config.waive:
        if name not in names:
            raise UsageError(f"unknown rule '{name}' in waive", f"Choose from: {', '.join(names)}")
    return target.config.waive if target.owns_config else ()


def _can_start(target: _Target) -> bool:
    return shutil.which(programs.locate(target.argv[0], target.folder)) is not None


def _runner(target: _Target, prober: Prober, empty_home: bool) -> Runner:
    def config_of(scenario: Scenario) -> Config:
        return target.config if scenario in target.config.scenarios else Config(folder=target.folder)

    def argv_of(scenario: Scenario, words: Sequence[str]) -> list[str]:
        return [*scenario.command[: len(target.argv)], *words]

    def probe(words: Sequence[str]) -> Run:
        # A home view shows the user's own data, so an empty HOME would misjudge it.
        return prober.probe([*target.argv, *words], target.folder, empty_home=empty_home and bool(words))

    def altered(scenario: Scenario, words: Sequence[str]) -> Run:
        return prober.probe(argv_of(scenario, words), config_of(scenario).folder, empty_home)

    def declared(scenario: Scenario, words: Sequence[str]) -> Run:
        return scenarios.run(scenario, config_of(scenario), prober, argv_of(scenario, words))

    return Runner(probe, altered, declared)


def _configured(target: _Target) -> Iterator[Declared]:
    """The configuration's scenarios for this tool. Those for another tool are never run."""
    for each in target.config.scenarios:
        if target.is_run_by(each.command) or (each.file and target.owns_config):
            yield Declared(each, each.command[len(target.argv) :])


def _identity(argv: Sequence[str], folder: str | None) -> list[str]:
    """The command line with its program and files resolved, so that two spellings of it are equal."""
    program, *words = argv
    resolved = [os.path.realpath(programs.locate(program, folder))]
    for word in words:
        place = os.path.join(folder or "", word)
        resolved.append(os.path.realpath(place) if os.path.exists(place) else word)
    return resolved


def _parse_scenario(given: str, target: _Target) -> Declared:
    kind, equals, arguments = given.partition("=")
    if kind not in KINDS or not (equals or kind == ScenarioKind.HOME):
        raise unknown("kind of scenario", kind, (f"{each}=ARGUMENTS" for each in KINDS))
    words = tuple(split(arguments))
    return Declared(Scenario(arguments, ScenarioKind(kind), (*target.argv, *words)), words)
