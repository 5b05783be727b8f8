"""Makes every run of an audit, and returns the record of them."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from axibench.analyses.audit import follow_ups
from axibench.analyses.audit.answers import is_help, was_hindered
from axibench.model.config import Scenario, ScenarioKind
from axibench.model.evidence import (
    BOGUS_COMMAND,
    BOGUS_FLAG,
    VERSION_FLAGS,
    Evidence,
    FollowUp,
    Probe,
    Sample,
    SampleKind,
    Tool,
)
from axibench.model.run import Run
from axibench.model.surface import Surface
from axibench.readers.responses import sample_of


class Runner(NamedTuple):
    """The ways to run the tool. Each takes the words that follow the tool's name."""

    probe: Callable[[Sequence[str]], Run]  # words that we made up: confined
    altered: Callable[[Scenario, Sequence[str]], Run]  # a scenario with a word of ours: confined, where it would run
    declared: Callable[[Scenario, Sequence[str]], Run]  # what the user wrote or opted in to: as it is


class Declared(NamedTuple):
    scenario: Scenario
    words: tuple[str, ...]  # those after the tool's name

    @property
    def is_home(self) -> bool:
        return self.scenario.kind is ScenarioKind.HOME

    @property
    def is_a_probes_line(self) -> bool:
        """The user wrote it, so it runs unconfined, and can show what the confined probe could not."""
        if self.is_home or len(self.words) != 1:
            return False
        return self.words[0] in (BOGUS_FLAG, BOGUS_COMMAND, *VERSION_FLAGS)

    @property
    def takes_a_bogus_flag(self) -> bool:
        only_reads = self.scenario.kind in (ScenarioKind.LIST, ScenarioKind.DETAIL)
        return only_reads and bool(self.words) and "--" not in self.words  # after `--` it would be an operand


def gather(surface: Surface, declared: Sequence[Declared], runner: Runner) -> Evidence:
    tool = Tool(surface.name, surface.commands, surface.children())
    gatherer = _Gatherer(tool, declared, runner)
    evidence = gatherer.first_runs()
    return evidence._replace(
        in_full=tuple(map(gatherer.follow, follow_ups.texts_in_full(evidence))),
        followed_hints=tuple(map(gatherer.follow, follow_ups.hints_to_run(evidence))),
    )


class _Gatherer:
    def __init__(self, tool: Tool, declared: Sequence[Declared], runner: Runner) -> None:
        self.tool, self.declared, self.runner = tool, declared, runner
        self.hindered: list[Sample] = []

    def first_runs(self) -> Evidence:
        """The probes and the scenarios."""
        declared_home = next((each for each in self.declared if each.is_home), None)
        home = self._probe(ScenarioKind.HOME, (), declared_home)
        mistakes = [self._probe_with(Probe.FLAG, BOGUS_FLAG)]
        if self.tool.verbs(self.tool.root):
            mistakes.append(self._probe_with(Probe.COMMAND, BOGUS_COMMAND))
        versions = [self._probe_with(Probe.VERSION, flag) for flag in VERSION_FLAGS]
        failed_help = self._probe(Probe.HELP, ("--help",), None) if self.tool.root.page is None else None
        samples, repeats = [], []
        for each in self.declared:
            if each is declared_home or each.is_a_probes_line:
                continue
            sample = self._as_declared(each.scenario.kind, each)
            samples.append(sample)
            if not sample.is_declared_command:
                continue
            if sample.kind is ScenarioKind.MUTATION:
                repeats.append(FollowUp(sample, self._as_declared(sample.kind, each)))
            elif each.takes_a_bogus_flag:
                words = (*each.words, BOGUS_FLAG)
                mistakes.append(self._answer(Probe.FLAG, words, self.runner.altered(each.scenario, words)))
        return Evidence(
            tool=self.tool,
            home=home,
            home_is_help=home is not None and is_help(home, self.tool),
            mistakes=tuple(filter(None, mistakes)),
            versions=tuple(filter(None, versions)),
            samples=tuple(samples),
            repeats=tuple(repeats),
            hindered=tuple(self.hindered),
            failed_help=failed_help,
        )

    def follow(self, plan: follow_ups.Plan) -> FollowUp:
        return FollowUp(plan.origin, self._as_declared(plan.scenario.kind, Declared(plan.scenario, plan.words)))

    def _probe_with(self, kind: Probe, word: str) -> Sample | None:
        stand_in = next((each for each in self.declared if each.is_a_probes_line and each.words == (word,)), None)
        return self._probe(kind, (word,), stand_in)

    def _probe(self, kind: SampleKind, words: Sequence[str], stand_in: Declared | None) -> Sample | None:
        """The scenario that the user declared in its place, or else a confined run."""
        if stand_in:
            return self._as_declared(kind, stand_in)
        return self._answer(kind, words, self.runner.probe(words))

    def _as_declared(self, kind: SampleKind, declared: Declared) -> Sample:
        run = self.runner.declared(declared.scenario, declared.words)
        return sample_of(kind, self.tool.name, declared.words, run, declared.scenario)

    def _answer(self, kind: SampleKind, words: Sequence[str], run: Run) -> Sample | None:
        """None, with the run set aside, if confinement kept the tool from answering."""
        sample = sample_of(kind, self.tool.name, words, run)
        if was_hindered(sample, self.tool):
            self.hindered.append(sample)
            return None
        return sample
