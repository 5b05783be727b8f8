"""A command's arguments -> Call, and its help page."""

import argparse
from typing import NoReturn

from axibench.cli.command import COMMANDS, Call, Command, Option
from axibench.cli.options import DISPLAY
from axibench.model.errors import UsageError


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message, f"Write it like this: {self.usage}")


def parse(name: str, command: Command, words: list[str], after_dashes: list[str] | None) -> Call:
    parser = _Parser(
        name,
        command.examples[0].replace("%", "%%"),
        add_help=False,
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
        formatter_class=lambda prog: argparse.HelpFormatter(prog, width=80),  # or it imports shutil to ask
    )
    for option in command.options:
        parser.add_argument(*option.flags.split(), dest=option.name, action=_action(option))
    namespace, sources = parser.parse_known_args(words)
    for word in sources:
        if word.startswith("-") and word != "-":
            flags = ", ".join(option.flags.split()[-1] for option in command.options)
            raise UsageError(f"unknown flag {word.partition('=')[0]} for {name}", f"Valid flags: {flags}, --help")
    if command.most_sources is not None and len(sources) > command.most_sources:
        parser.error(f"unexpected argument {sources[command.most_sources]}")
    if after_dashes is not None and not command.takes_command:
        parser.error(f"{name} does not run a command")
    given = vars(namespace)
    display = {option.name: given.pop(option.name) for option in DISPLAY if option.name in given}
    return Call(name, sources, after_dashes, given, display)


def _action(option: Option) -> str:
    if option.many:
        return "append"
    return "store" if option.value else "store_true"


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
