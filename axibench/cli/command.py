"""What a command declares, and what it is handed when it runs."""

import os
import stat
import sys
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from axibench.api.report import Report

# name -> the question it answers. Each is a module of this package with a COMMAND.
COMMANDS = {
    "compare": "What does this output cost in each format and what does each lose?",
    "profile": "Where do this output's tokens go and what should I cut?",
    "session": "Where did an agent's bill go and what would cut it?",
    "disclosure": "What does an agent pay to learn how to use this tool?",
    "audit": "Does this CLI follow AXI's ten principles for tools that agents use?",
    "check": "Did this change break a token budget and what grew?",
    "quiz": "Does a model still answer correctly from the cheaper format?",
    "trial": "Does an agent finish the same tasks more often or for less with this interface?",
    "count": "How many tokens is this text?",
    "encode": "What exactly does this output look like in another format?",
    "generate": "What does this built-in dataset hold?",
    "report": "What does this saved result look like as a page or plot?",
    "study": "Do published claims about output formats and agent tools hold?",
}


class Option(NamedTuple):
    flags: str  # such as "-t --tokenizers"
    value: str  # its placeholder; empty for a switch
    help: str
    many: bool = False  # whether it may be repeated

    @property
    def name(self) -> str:
        return self.flags.rpartition("--")[2].replace("-", "_")


class Call(NamedTuple):
    name: str
    sources: list[str]
    command: list[str] | None  # what followed --
    options: dict[str, Any]  # those given, as the API names them
    display: dict[str, Any]  # --json, --full, --output, --table and --plot

    def piped_sources(self) -> list[str]:
        """The sources or, with none named, standard input if something is piped in."""
        if self.sources or self.command is not None or "dataset" in self.options or sys.stdin is None:
            return self.sources
        if "mcp" in self.options:  # a server is never piped in
            return []
        try:
            mode = os.fstat(sys.stdin.fileno()).st_mode
        except (OSError, ValueError):
            return []
        return [] if stat.S_ISCHR(mode) else ["-"]

    def output_format(self) -> dict[str, str]:
        """As an option: the format that the output file's name asks for."""
        from axibench.formats import format_for_suffix

        suffix = os.path.splitext(self.display.get("output", [""])[0])[1][1:].lower()
        form = format_for_suffix(suffix)
        return {"format": form.name} if form else {}


class Outcome(NamedTuple):
    report: Report | None = None
    text: str | None = None  # printed exactly, in place of a report
    preface: str = ""  # printed above the report, already safe for a terminal


class Command(NamedTuple):
    usage: str
    details: str
    examples: Sequence[str]
    options: Sequence[Option]
    run: Callable[[Call], Outcome]
    most_sources: int | None = None
    takes_command: bool = True
