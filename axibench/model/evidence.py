"""All that an audit saw of a tool. It is gathered once, and rules only read it."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any, NamedTuple

from axibench.model.config import TEXT, Scenario, ScenarioKind
from axibench.model.run import Run
from axibench.model.surface import Command, Path

BOGUS_FLAG, BOGUS_COMMAND = "--no-such-flag-zq", "no-such-command-zq"
VERSION_FLAGS = ("--version", "-V", "-v")


class Probe(Enum):
    """A command line that the audit makes up. The bare command is one too, and has the kind of a home scenario."""

    FLAG = "flag"  # one that the tool does not have
    COMMAND = "command"  # likewise
    VERSION = "version"
    HELP = "help"  # made only if the crawl could not read the root page


SampleKind = ScenarioKind | Probe


class HintBlock(NamedTuple):
    declared: int  # the N of `help[N]:`
    held: int


class ToonFault(NamedTuple):
    cause: str  # for people
    miscounted: bool


class Syntax(NamedTuple):
    """What the format of a response says of itself."""

    name: str = TEXT
    is_toon: bool = False
    has_headings: bool = False  # whether it is columns under headings, which do not say how many rows follow
    is_written: bool = False  # whether a changed value can be written in it again
    qualifiers: tuple[str, ...] = ()  # fields that the tool prints as part of another


class Sample(NamedTuple):
    """One response of the tool."""

    kind: SampleKind
    command: str  # with its secrets masked, or the file that stands for it
    words: tuple[str, ...]  # those after the tool's name
    run: Run
    scenario: Scenario | None  # None if the audit made the command up
    text: str  # what it printed, without colour
    body: str  # the text without its hints
    value: Any  # None unless the text is structured
    syntax: Syntax
    toon_fault: ToonFault | None
    hints: tuple[str, ...]
    hint_blocks: tuple[HintBlock, ...]

    @property
    def worked(self) -> bool:
        """Whether it ran to its end, with an exit code that its kind allows."""
        if self.run.stopped:
            return False
        if self.kind in (ScenarioKind.ERROR, ScenarioKind.EMPTY):
            return True  # rules judge their exit codes
        expected = self.scenario.exit_code if self.scenario else None
        return self.run.exit_code == (expected or 0)

    @property
    def is_declared_command(self) -> bool:
        """Whether it comes from a scenario that runs the tool, and not from a file or a probe."""
        return self.scenario is not None and bool(self.scenario.command)


class Invocation(NamedTuple):
    command: Command
    operands: list[str]


class Tool(NamedTuple):
    """The tool's commands, as its help gives them."""

    name: str
    commands: tuple[Command, ...]  # the root comes first
    children: Mapping[Path, Sequence[Command]]

    @property
    def root(self) -> Command:
        return self.commands[0]

    @property
    def leaves(self) -> list[Command]:
        return [each for each in self.commands if not self.children[each.path]]

    def verbs(self, group: Command) -> list[str]:
        """The names of its subcommands."""
        return [child.path[-1] for child in self.children[group.path]]

    def help_line(self, command: Command) -> str:
        return " ".join([self.name, *command.path, "--help"])

    def invoked_by(self, words: Sequence[str]) -> Invocation:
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
        return Invocation(command, operands)


class FollowUp(NamedTuple):
    """A response, and a run that was made because of it."""

    origin: Sample
    response: Sample


class Evidence(NamedTuple):
    tool: Tool
    home: Sample | None  # None if it was hindered
    home_is_help: bool
    mistakes: tuple[Sample, ...]  # unknown flags and commands
    versions: tuple[Sample, ...]
    samples: tuple[Sample, ...]  # of the scenarios
    repeats: tuple[FollowUp, ...]  # each mutation, run again
    hindered: tuple[Sample, ...]  # probes that confinement kept from an answer, and that are in no other field
    failed_help: Sample | None = None  # the answer to --help, if it was no page and was not hindered
    in_full: tuple[FollowUp, ...] = ()  # each cut text, asked for with --full
    followed_hints: tuple[FollowUp, ...] = ()

    def of(self, *kinds: ScenarioKind) -> list[Sample]:
        """The responses of these kinds that worked. The home view is one only if it is not the help page."""
        found = [each for each in self.samples if each.kind in kinds and each.worked]
        if ScenarioKind.HOME in kinds and self.home and not self.home_is_help and self.home.run.exit_code == 0:
            return [self.home, *found]
        return found
