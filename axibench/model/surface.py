"""A surface: the commands that a tool offers, with the text that it shows for each."""

import re
from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

from axibench.model.mcp import Member

Path = tuple[str, ...]
CLI, MCP = "cli", "mcp"

_CHANGES = (
    "abort activate add adduser apply approve assign attach ban bind block bootstrap cancel clean cleanup clear close "
    "copy create decommission dedupe del deploy deprecate disable discard done down downgrade drain drop edit enable "
    "erase evict exec execute expire fix flush fmt forget gc generate grant halt hold import init install invalidate "
    "kill login logout merge migrate move mv new nuke pause promote provision publish pull push put reboot rebase "
    "reject remove rename reopen repair replace reset restore resume retire revert revoke rm rmi rollback rotate save "
    "scale send set setup shred shutdown start stop submit suspend sync terminate touch trash truncate undo unlink "
    "unlock up update upgrade upload write yank"
)
_ALSO_NOUNS = "archive build commit format link lock patch post release run seed"
_WORD = r"(?:^|[^a-z])(?:un|re|de|auto|self|force)?(?:{})(?:$|[^a-z])"
_RUN_TOGETHER = (
    r"|(?:^|[^a-z])(?:add|clean|clear|copy|create|del|deploy|drop|kill|migrate|mk|move|publish|remove|reset|rm|update)"
    r"(?:all|cache|data|db|dir|file|group|key|table|to|url|user)s?(?![a-z])"
    r"|delete|destroy|overwrite|purge|prune|teardown|wipe"
)
_DESTROYS = re.compile(r"(?i)(?:permanently )?(?:delete|destroy|drop|erase|kill|overwrite|purge|remove|wipe)s?\b")
_CHANGES_THINGS = re.compile(_WORD.format(_CHANGES.replace(" ", "|")) + _RUN_TOGETHER)
_MAY_CHANGE_THINGS = re.compile(_WORD.format(_ALSO_NOUNS.replace(" ", "|")))
_NAMES_PER_VERB = 8  # in a list of commands with fewer verbs than one in this many, the names are nouns


class Unread(StrEnum):
    """Why a command's help page was not read. Saved surfaces hold these values."""

    UNSAFE = "unsafe"  # asking might have run the command, and nothing could confine it
    PAST_DEPTH = "past-depth"
    PAST_MAX_PAGES = "past-max-pages"
    TIMED_OUT = "timed-out"
    TOO_MUCH_OUTPUT = "too-much-output"
    NO_PAGE = "no-page"  # it was asked for, and the tool printed none


class Command(NamedTuple):
    path: Path  # empty for the root
    summary: str = ""
    args: tuple[str, ...] = ()  # <required> or [optional]
    flags: tuple[str, ...] = ()
    page: str | None = None  # None if it was not read
    note: str = ""  # why it was not, for people
    exits: str = ""  # its exit codes, where they are known
    unread: Unread | None = None  # why it was not, for code
    short_page: str | None = None  # what -h prints, or `page` again if that is nothing shorter; None if not sampled
    unread_lines: int = 0  # on its page, under a heading of commands, that could not be read as one

    @property
    def name(self) -> str:
        return " ".join(self.path)


class Surface(NamedTuple):
    name: str
    kind: str
    commands: tuple[Command, ...]  # each after its parent; a CLI's root comes first, and an MCP server has none
    instructions: str = ""  # what an MCP server tells the model about itself
    protocol: str = ""  # the MCP version that it was read over, if that is known
    servers: tuple[Member, ...] = ()  # of a client's configuration; each has its own instructions

    def all_instructions(self) -> list[str]:
        return [text for text in (self.instructions, *(each.instructions for each in self.servers)) if text]

    def children(self) -> dict[Path, list[Command]]:
        found: dict[Path, list[Command]] = {(): [], **{command.path: [] for command in self.commands}}
        for command in self.commands:
            if command.path:
                found[command.path[:-1]].append(command)
        return found


def changes_things(path: Path, siblings: Sequence[str] = (), summary: str = "") -> bool:
    """Whether a command's name has a word in it that says so: `delete`, `db:migrate`, `autoupdate`, `dropdb`.

    `run` and `release` do, unless they stand among many nouns, as they do beside `issue` and `repo`. So does any name
    whose summary opens with a verb such as "Delete".
    """
    if _DESTROYS.match(summary):
        return True
    words = [re.sub(r"(?<=[a-z])(?=[A-Z])", "-", word).lower() for word in path]
    verbs = sum(bool(_CHANGES_THINGS.search(name)) for name in siblings)
    among_nouns = len(siblings) >= _NAMES_PER_VERB * max(verbs, 1)
    return any(map(_CHANGES_THINGS.search, words)) or (not among_nouns and bool(_MAY_CHANGE_THINGS.search(words[-1])))


def words_to_run(path: Path) -> list[str]:
    """oclif's `plugins:install` stands under `plugins`, and is run without it."""
    return [word for word, below in zip(path, [*path[1:], ""], strict=False) if not below.startswith(f"{word}:")]
