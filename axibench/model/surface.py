"""A surface: the commands that a tool offers, with the text that it shows for each."""

import re
from collections.abc import Sequence
from typing import NamedTuple

Path = tuple[str, ...]
CLI, MCP = "cli", "mcp"

_CHANGES = (
    "add adduser apply approve assign attach bind block cancel clean cleanup clear close copy create deploy deprecate "
    "disable done down drain drop edit enable erase exec execute fix flush fmt gc generate grant halt hold import init "
    "install kill login logout merge migrate move mv new nuke provision publish pull push put reboot rebase remove "
    "rename reopen replace reset restore revert revoke rm rmi rollback rotate save scale send set setup shutdown start "
    "stop submit sync terminate truncate undo unlink unlock up update upgrade upload write"
)
_ALSO_NOUNS = "archive build commit format link lock patch post release run seed"
_WORD = r"(?:^|[^a-z])(?:un|re|de|auto|self|force)?(?:{})(?:$|[^a-z])"
_RUN_TOGETHER = (
    r"|(?:^|[^a-z])(?:drop|reset|remove|clean|clear|kill|update|deploy|publish|migrate)(?:all|db|user)"
    r"|delete|destroy|purge|prune|wipe"
)
_CHANGES_THINGS = re.compile(_WORD.format(_CHANGES.replace(" ", "|")) + _RUN_TOGETHER)
_MAY_CHANGE_THINGS = re.compile(_WORD.format(_ALSO_NOUNS.replace(" ", "|")))


class Command(NamedTuple):
    path: Path  # empty for the root
    summary: str = ""
    args: tuple[str, ...] = ()  # <required> or [optional]
    flags: tuple[str, ...] = ()
    page: str | None = None  # None if it was not read
    note: str = ""  # why it was not
    exits: str = ""  # its exit codes, where they are known

    @property
    def name(self) -> str:
        return " ".join(self.path)


class Surface(NamedTuple):
    name: str
    kind: str
    commands: tuple[Command, ...]  # each after its parent; a CLI's root comes first, and an MCP server has none

    def children(self) -> dict[Path, list[Command]]:
        found: dict[Path, list[Command]] = {(): [], **{command.path: [] for command in self.commands}}
        for command in self.commands:
            if command.path:
                found[command.path[:-1]].append(command)
        return found


def changes_things(path: Path, siblings: Sequence[str] = ()) -> bool:
    """Whether a command's name has a word in it that says so: `delete`, `db:migrate`, `autoupdate`, `dropdb`.

    `run` and `release` do, unless they stand among many nouns, as they do beside `issue` and `repo`.
    """
    words = [re.sub(r"(?<=[a-z])(?=[A-Z])", "-", word).lower() for word in path]
    verbs = sum(bool(_CHANGES_THINGS.search(name)) for name in siblings)
    among_nouns = len(siblings) >= 8 * max(verbs, 1)
    return any(map(_CHANGES_THINGS.search, words)) or (not among_nouns and bool(_MAY_CHANGE_THINGS.search(words[-1])))


def words_to_run(path: Path) -> list[str]:
    """oclif's `plugins:install` stands under `plugins`, and is run without it."""
    return [word for word, below in zip(path, [*path[1:], ""], strict=False) if not below.startswith(f"{word}:")]
