"""The command line that the four CLIs share. A `Style` decides what they print."""

import sys
from typing import Any

from . import pages
from .board import Refused
from .calls import Misused, call, counting_failure
from .commands import NOUNS, Command, Parameter, verbs_of
from .counters import Counter, count

VERSION = "1.0.0"
REFUSED = 1
MISUSED = 2


class Style:
    """The raw CLI: whole records as compact JSON, errors on standard error, and help for a bare command."""

    def flags(self, command: Command) -> tuple[Parameter, ...]:
        return command.optional

    def bare(self, noun: str | None) -> None:
        _show_page(pages.group(noun) if noun else pages.root())

    def run(self, command: Command, arguments: dict[str, Any]) -> None:
        print(call(command, arguments).as_text())

    def error(self, message: str, command: Command | None) -> None:
        print(f"error: {message}", file=sys.stderr)


def main(style: Style, words: list[str]) -> int:
    if words in (["--version"], ["-V"], ["-v"]):
        print(VERSION)
        return 0
    wants_help = "--help" in words or "-h" in words or words[:1] == ["help"]
    remaining = [word for word in words if word not in ("--help", "-h")]
    if remaining[:1] == ["help"]:
        remaining.pop(0)
    command = None
    try:
        noun = _take_name(remaining, list(NOUNS))
        if noun and (verb := _take_name(remaining, list(verbs_of(noun)))):
            command = verbs_of(noun)[verb]
        if wants_help:
            _show_page(_page_for(style, noun, command))
        elif command is None:
            style.bare(noun)
        else:
            with counting_failure(command):
                style.run(command, parse(command, style.flags(command), remaining))
    except (Misused, Refused) as error:
        style.error(str(error), command)
        return MISUSED if isinstance(error, Misused) else REFUSED
    return 0


def _take_name(words: list[str], names: list[str]) -> str | None:
    if not words:
        return None
    word = words.pop(0)
    if word.startswith("-"):
        raise Misused(f"unknown flag {word}; the only flag here is --help, and the commands are {', '.join(names)}")
    if word not in names:
        raise Misused(f"unknown command {word}; the commands are {', '.join(names)}")
    return word


def _page_for(style: Style, noun: str | None, command: Command | None) -> str:
    if command:
        return pages.leaf(command, style.flags(command))
    return pages.group(noun) if noun else pages.root()


def _show_page(page: str) -> None:
    count(Counter.HELP_LOOKUPS)
    print(page)


def parse(command: Command, flags: tuple[Parameter, ...], words: list[str]) -> dict[str, Any]:
    """The arguments by name. argparse would add to every start-up, and print errors in a style of its own."""
    by_flag = {f"--{each.name}": each for each in flags}
    arguments: dict[str, Any] = {}
    positional = []
    remaining = iter(words)
    for word in remaining:
        flag, equals, value = word.partition("=")
        if not word.startswith("--"):
            positional.append(word)
        elif flag not in by_flag:
            raise Misused(f"unknown flag {flag}; the flags are {', '.join([*by_flag, '--help'])}")
        elif by_flag[flag].name in arguments:
            raise Misused(f"{flag} can be given only once")
        elif by_flag[flag].kind is bool:
            arguments[by_flag[flag].name] = True
        else:
            arguments[by_flag[flag].name] = value if equals else next(remaining, "")
    if len(positional) != len(command.required):
        raise Misused(f"wrong number of arguments; the usage is {pages.signature(command)}")
    return arguments | {each.name: word for each, word in zip(command.required, positional, strict=True)}
