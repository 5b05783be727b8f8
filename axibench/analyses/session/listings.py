"""Finds the skills, agents and MCP servers that a harness listed for the model, and that the context never used."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from axibench.analyses.session.counting import Counting
from axibench.model.session import MCP_PREFIX, Session, Voice

_BULLET = re.compile(r"- ([\w.:/-]+?)(?:: |$)")  # opens the entry of a skill or an agent
_SERVER_HEADING = "## "  # opens a server's instructions, in Claude Code
_FILE_MARK = "(file: "  # in Codex, sets a skill's entry apart from the rules that are listed around it
_SKILL_FILE = "/SKILL.md"
_TYPED = re.compile(r"(?<![\w/])[/$]([\w.:-]*\w)")  # as a user calls a skill
_NAME = re.compile(r"[\w.:-]+")
_LONGEST_NAME = 200  # characters; a longer argument is no name


class UnusedListing(NamedTuple):
    reader: int  # the index of the request that first read it
    entries: int
    tokens: int


class _Entry(NamedTuple):
    name: str  # of a server, with the prefix of its tools
    lines: list[str]


def unused_listings(session: Session, counting: Counting) -> tuple[UnusedListing, ...]:
    listings = [passage for passage in session.passages if passage.voice is Voice.LISTING]
    if not listings:
        return ()
    used = set(_used_names(session))
    tools = (line for each in listings for line in each.text.split("\n") if line.startswith(MCP_PREFIX))
    servers = {*map(_server_of, tools), *(name for name in used if name.startswith(MCP_PREFIX))}
    found = []
    for listing in listings:
        unused = [entry for entry in _entries(listing.text, servers) if not _is_among(entry.name, used)]
        if unused:
            reader = listing.request + 1
            text = "".join(f"{line}\n" for entry in unused for line in entry.lines)
            tokens = counting.at(reader).counts[text]
            found.append(UnusedListing(reader, len({entry.name for entry in unused}), tokens))
    return tuple(found)


def _is_among(name: str, used: set[str]) -> bool:
    """A plugin's skill is listed as `plugin:skill`, and may be called without the plugin."""
    return name in used or name.rpartition(":")[2] in used


def _used_names(session: Session) -> Iterator[str]:
    """All that may name something used. A name too many only makes the saving smaller."""
    for call in session.calls:
        if call.invocation.name.startswith(MCP_PREFIX):
            yield _server_of(call.invocation.name)
        for argument in call.arguments:
            if len(argument) <= _LONGEST_NAME:
                yield argument.removeprefix("/")
            yield from _skill_folders(argument)
    for passage in session.passages:
        if passage.voice is Voice.PROMPT:
            yield from _TYPED.findall(passage.text)
        elif passage.voice is Voice.SKILL:
            yield from _NAME.findall(passage.text.partition("\n")[0])  # Claude Code opens with the skill's folder


def _skill_folders(argument: str) -> Iterator[str]:
    """Codex uses a skill by reading its file."""
    *before_each, _ = argument.split(_SKILL_FILE)
    for text in before_each:
        yield from _NAME.findall(text[-_LONGEST_NAME:])[-1:]


def _server_of(tool: str) -> str:
    return MCP_PREFIX + tool.removeprefix(MCP_PREFIX).partition("__")[0]


def _entries(text: str, servers: set[str]) -> list[_Entry]:
    lines = text.split("\n")
    if text.startswith(_SERVER_HEADING):
        return _instructions(lines, servers)
    if text.startswith("- "):
        return _bullets(lines)
    entries = []
    for line in lines:
        if line.startswith(MCP_PREFIX):
            entries.append(_Entry(_server_of(line), [line]))
        elif _FILE_MARK in line and (bullet := _BULLET.match(line)):
            entries.append(_Entry(bullet[1], [line]))
    return entries


def _bullets(lines: Sequence[str]) -> list[_Entry]:
    """A description may run over several lines."""
    entries: list[_Entry] = []
    for line in lines:
        if bullet := _BULLET.match(line):
            entries.append(_Entry(bullet[1], []))
        if entries:
            entries[-1].lines.append(line)
    return entries


def _instructions(lines: Sequence[str], servers: set[str]) -> list[_Entry]:
    """Instructions have headings of their own, so a later heading opens an entry only if it names a known server."""
    entries: list[_Entry] = []
    for line in lines:
        if line.startswith(_SERVER_HEADING):
            name = MCP_PREFIX + re.sub(r"[^\w-]", "_", line.removeprefix(_SERVER_HEADING))
            if name in servers or not entries:
                entries.append(_Entry(name, []))
        entries[-1].lines.append(line)
    return entries
