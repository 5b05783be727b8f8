"""What an audit has seen of a tool, and the shape of a rule."""

import re
import shlex
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from axibench.formats import toon
from axibench.formats.recognise import parse
from axibench.model.config import Scenario
from axibench.model.errors import AxibenchError
from axibench.model.run import Run, Stop
from axibench.model.secrets import excerpt, mask_words
from axibench.model.surface import Command, Path, Surface
from axibench.model.text import without_colour
from axibench.tokenizers.base import Tokenizer

BOGUS_FLAG, BOGUS_COMMAND = "--no-such-flag-zq", "no-such-command-zq"
VERSION_FLAGS = ("--version", "-V", "-v")
_QUOTED = 100  # characters of output, enough to recognise a line


class Runner(NamedTuple):
    """The ways that a rule may run the tool. Each takes the words that follow the tool's name."""

    probe: Callable[[Sequence[str]], Run]  # words that we made up: confined
    altered: Callable[[Scenario, Sequence[str]], Run]  # a scenario with a word of ours: confined, where it would run
    declared: Callable[[Scenario, Sequence[str]], Run]  # what the user wrote or opted in to: as it is


class Sample:
    """One response of the tool."""

    def __init__(
        self, kind: str, program: str, words: Sequence[str], run: Run, scenario: Scenario | None = None
    ) -> None:
        self.kind, self.words, self.run, self.scenario = kind, tuple(words), run, scenario
        self.command = scenario.file if scenario and scenario.file else shlex.join(mask_words([program, *words]))
        self.text = without_colour(run.printed).replace("\r\n", "\n")
        self.body = re.sub(toon.HINT_BLOCK, "", self.text)
        self.value: Any = None
        self.syntax, self.broken = "text", ""
        try:
            if self.text.strip():
                parsed = parse(self.text)
                self.value, self.syntax = parsed.value, parsed.syntax
        except AxibenchError as error:
            self.broken = error.cause

    @cached_property
    def hints(self) -> list[str]:
        given = self.value.get("help") if type(self.value) is dict else None
        if given is None:
            return [hint for block in re.finditer(toon.HINT_BLOCK, self.text) for hint in toon.hints_of(block)]
        return [each for each in (given if type(given) is list else [given]) if type(each) is str]

    @property
    def ending(self) -> str:
        """How the run ended, in words."""
        return self.run.stopped.message if self.run.stopped else f"exits {self.run.exit_code}"

    @property
    def first_line(self) -> str:
        """The line that best says what happened, quoted."""
        lines = [line.strip() for line in self.text.splitlines() if line.strip()]
        telling = (
            [line for line in lines if re.search(r"(?i)error|unknown|no such|invalid", line)]
            if self.run.exit_code
            else []
        )
        return self.quote((telling or lines)[0]) if lines else "nothing"

    def quote(self, line: str) -> str:
        return f'"{excerpt(line, _QUOTED, self.run.argv)}"'


class Verdict(NamedTuple):
    kept: bool
    command: str
    evidence: str
    tokens: int | None = None  # the price of the fault, each time that it is met
    round_trips: int | None = None


class Evidence:
    def __init__(
        self, surface: Surface, scenarios: Sequence[tuple[Scenario, Sequence[str]]], run: Runner, tokenizer: Tokenizer
    ) -> None:
        self.surface, self.run, self.count = surface, run, tokenizer.count
        self.name, self.children = surface.name, surface.children()
        self.root = surface.commands[0]
        # Hints call it what its usage line does, which need not be its file's name.
        called = re.findall(r"(?i)usage:?\s+(?:\$ )?([\w-]+)", self.root.page or "")[:1]
        self.names = {self.name.partition(".")[0], *called}
        self._stand_ins = [each for each in scenarios if _stands_in_for_a_probe(*each)]
        self.hindered: list[Sample] = []  # the probes that confinement kept from being judged
        self.home = self._probe("home")
        mistakes = [self._probe("flag", BOGUS_FLAG)]
        if self.children[()]:
            mistakes.append(self._probe("command", BOGUS_COMMAND))
        self.versions = [self._probe("version", flag) for flag in VERSION_FLAGS]
        self.samples: list[Sample] = []
        self.repeats: list[Sample] = []
        for scenario, words in scenarios:
            if self.home.scenario is scenario or (scenario.kind != "home" and _stands_in_for_a_probe(scenario, words)):
                continue
            self.samples.append(self.again(scenario, words))
            if scenario.kind == "mutation" and scenario.command:
                self.repeats.append(self.again(scenario, words))
            elif scenario.kind in ("list", "detail") and scenario.command and "--" not in words and words:
                wrong = [*words, BOGUS_FLAG]
                mistakes.append(self._made_up("flag", wrong, run.altered(scenario, wrong)))
        self.mistakes = [each for each in mistakes if each not in self.hindered]

    def _probe(self, kind: str, *words: str) -> Sample:
        """The scenario that the user declared in its place, or else a confined run."""
        for scenario, declared in self._stand_ins:
            is_home = scenario.kind == "home"
            if (is_home and kind == "home") or (not is_home and tuple(declared) == words):
                return Sample(kind, self.name, declared, self.run.declared(scenario, declared), scenario)
        return self._made_up(kind, words, self.run.probe(words))

    def _made_up(self, kind: str, words: Sequence[str], run: Run) -> Sample:
        sample = Sample(kind, self.name, words, run)
        never_ran = run.stopped is not None and run.stopped.reason is Stop.UNCONFINABLE
        if never_ran or (run.denied and not self._answered(sample)):
            self.hindered.append(sample)
        return sample

    def _answered(self, probe: Sample) -> bool:
        """Whether the tool got as far as an answer, whatever it was denied on the way, such as an update check."""
        if probe.run.stopped:
            return False
        if probe.kind == "version" and probe.run.exit_code == 0 and probe.run.stdout.strip():
            return True
        if probe.run.quotes_a_denial:
            return bool(re.search(r"(?im)^\s*usage:", probe.run.output))
        return self._is_help(probe) or (bool(probe.words) and probe.words[-1] in probe.run.output)

    def again(self, scenario: Scenario, words: Sequence[str]) -> Sample:
        return Sample(scenario.kind, self.name, words, self.run.declared(scenario, words), scenario)

    def of(self, *kinds: str) -> list[Sample]:
        """The responses of these kinds that worked. The home view is one only if it is not the help page."""
        shows_content = self.home_was_seen and not self.home_is_help and self.home.run.exit_code == 0
        home = [self.home] if "home" in kinds and shows_content else []
        return home + [each for each in self.samples if each.kind in kinds and worked(each)]

    @property
    def home_was_seen(self) -> bool:
        return self.home not in self.hindered

    @cached_property
    def home_is_help(self) -> bool:
        return self._is_help(self.home)

    def _is_help(self, sample: Sample) -> bool:
        shown = set(filter(str.strip, sample.text.splitlines()))
        on_page = shown & set(without_colour(self.root.page or "").splitlines())
        return 2 * len(on_page) > len(shown) or bool(re.match(r"(?i)\s*usage:", sample.text))

    def command_at(self, words: Sequence[str]) -> tuple[Command, list[str]]:
        """The command that these words name, and the operands that follow it. A flag's value is passed over."""
        command = self.root
        operands: list[str] = []
        for before, word in zip(["", *words], words, strict=False):
            child = next((each for each in self.children[command.path] if each.path[-1] == word), None)
            if child and not operands:
                command = child
            elif word == "--":
                break
            elif not word.startswith("-") and (not before.startswith("-") or "=" in before):
                operands.append(word)
        return command, operands

    def leaves(self, under: Path = ()) -> list[Command]:
        return [
            each for each in self.surface.commands if each.path[: len(under)] == under and not self.children[each.path]
        ]


def _stands_in_for_a_probe(scenario: Scenario, words: Sequence[str]) -> bool:
    """The user wrote it, so it runs unconfined, and can show what a confined probe could not."""
    return scenario.kind == "home" or (len(words) == 1 and words[0] in (BOGUS_FLAG, BOGUS_COMMAND, *VERSION_FLAGS))


def worked(sample: Sample) -> bool:
    expected = sample.scenario.exit_code if sample.scenario else None
    return not sample.run.stopped and (sample.kind in ("error", "empty") or sample.run.exit_code == (expected or 0))


class Rule(NamedTuple):
    principle: int
    name: str
    judge: Callable[[Evidence], Iterable[Verdict]]
    fix: str
    needs: str = ""  # what would give it something to judge
    probes: tuple[str, ...] = ()  # the kinds of probe that it judges
