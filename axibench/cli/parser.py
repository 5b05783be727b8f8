"""A command's arguments -> Call, and its help page.

argparse is not used: loading it and its translations takes a fifteenth of a small run.
"""

import re
from collections.abc import Iterator
from typing import Any

from axibench.cli.command import COMMANDS, Call, Command, Option
from axibench.cli.options import DISPLAY
from axibench.model.errors import UsageError


def parse(name: str, command: Command, words: list[str], after_dashes: list[str] | None) -> Call:
    by_flag = {flag: option for option in command.options for flag in option.flags.split()}
    sources: list[str] = []
    given: dict[str, Any] = {}
    rest = iter(words)
    for word in rest:
        if not _is_flag(word):
            sources.append(word)
            continue
        flag, attached = _split(word)
        if flag not in by_flag:
            valid = ", ".join(option.flags.split()[-1] for option in command.options)
            raise UsageError(f"unknown flag {word.partition('=')[0]} for {name}", f"Valid flags: {valid}, --help")
        option = by_flag[flag]
        value = _value(command, option, attached, rest)
        given[option.name] = [*given.get(option.name, []), value] if option.many else value
    if command.most_sources is not None and len(sources) > command.most_sources:
        raise _misuse(command, f"unexpected argument {sources[command.most_sources]}")
    if after_dashes is not None and not command.takes_command:
        raise _misuse(command, f"{name} does not run a command")
    display = {option.name: given.pop(option.name) for option in DISPLAY if option.name in given}
    return Call(name, sources, after_dashes, given, display)


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _split(word: str) -> tuple[str, str | None]:
    """The flag, and the value that is attached to it, as in `--rows=3`, `-t=o200k` and `-to200k`."""
    if word.startswith("--"):
        flag, equals, value = word.partition("=")
        return flag, value if equals else None
    return word[:2], word[2:].removeprefix("=") if len(word) > 2 else None


def _value(command: Command, option: Option, attached: str | None, rest: Iterator[str]) -> str | bool:
    flag = option.flags.split()[-1]
    if not option.value:
        if attached is not None:
            raise _misuse(command, f"{flag} takes no value")
        return True
    if attached is not None:
        return attached
    following = next(rest, None)
    # A negative number, or text with a space in it, is a value although it starts with a dash.
    if following is None or (_is_flag(following) and not re.match(r"-[\d.]+$|.* ", following)):
        raise _misuse(command, f"{flag} needs a value")
    return following


def _misuse(command: Command, cause: str) -> UsageError:
    return UsageError(cause, f"Write it like this: {command.examples[0]}")


def help_page(name: str, command: Command) -> str:
    labels = [f"{option.flags.replace(' ', ', ')} {option.value}".strip() for option in command.options]
    width = max(map(len, labels))
    return "\n".join(
        [
            f"usage: axibench {name} {command.usage}",
            COMMANDS[name],
            "",
            "examples:",
            *(f"  {example}" for example in command.examples),
            "",
            "flags:",
            *(f"  {label:{width}}  {option.help}" for label, option in zip(labels, command.options, strict=True)),
            *(["", command.details] if command.details else []),
        ]
    )
