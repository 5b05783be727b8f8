"""How a help page may be asked for where nothing can confine the tool: only in ways known not to run the command."""

import re
from collections.abc import Sequence

from axibench.model.surface import Path, changes_things
from axibench.readers.surfaces.listed import Listed

# Parsers that answer --help before they dispatch, each with the phrases that it prints on a page that lists commands.
_PARSERS = {
    "click, typer": ("COMMAND [ARGS]...", "Show this message and exit."),
    "cobra": ('[command] --help" for more information about a command.',),
    "clap": ("Usage:", "COMMAND", "-h, --help Print help"),
    "commander": ("-h, --help display help for command",),
    "yargs": ("--help Show help [boolean]",),
}
_ARGPARSE = "-h, --help show this help message and exit"
_LAST_OF_A_SECTION = re.compile(r"(?m)^  (\S+).*\n(?:   .*\n)*+(?:\n|\Z)")  # an entry, with what is set in under it


def is_by_a_known_parser(page: str) -> bool:
    text = " ".join(page.split())
    if _ARGPARSE in text:
        return _has_subparsers(page, text)
    return any(all(phrase in text for phrase in phrases) for phrases in _PARSERS.values())


def _has_subparsers(page: str, in_one_line: str) -> bool:
    """argparse writes `COMMAND ...` also where it leaves the rest unread, but then lists that rest after COMMAND."""
    return any(f"{last[1]} ..." in in_one_line for last in _LAST_OF_A_SECTION.finditer(page.rstrip() + "\n"))


def answers_help_flag(parent_page: str, path: Path, entry: Listed, siblings: Sequence[str]) -> bool:
    """Whether `--help` is safe on the command at `path`, which that page lists as `entry`.

    A program can tell even these parsers to pass a command's words on unread, as `hatch self update --help` does. So a
    command that says it changes things is taken off the list. That only narrows it: no name puts a command on it.
    """
    if not is_by_a_known_parser(parent_page):
        return False
    names = (entry.name, *entry.aliases)
    return not any(changes_things((*path[:-1], name), siblings, entry.summary) for name in names)


def has_help_command(listed: Sequence[Listed]) -> bool:
    """To a tool that lists none, `help` may be an argument such as a branch or a file."""
    return any(each.name == "help" for each in listed)
