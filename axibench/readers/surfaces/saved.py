"""Surfaces from files: a saved MCP `tools/list` reply, or a surface that `--save` wrote."""

import json
import os
from typing import Any

from axibench.model.errors import AxibenchError, UsageError
from axibench.model.mcp import Member, Status
from axibench.model.surface import CLI, MCP, Command, Surface, Unread
from axibench.readers.files import check_schema, reading
from axibench.readers.payloads import from_file as read_payload

SCHEMA = 1
# Version 0.1.0 saved only a note on a page that it did not read. These are how its notes began.
_UNREAD_BY_NOTE = {
    "its name says": Unread.UNSAFE,
    "past --depth": Unread.PAST_DEPTH,
    "past --max-pages": Unread.PAST_MAX_PAGES,
    "timed out": Unread.TIMED_OUT,
    "printed more": Unread.TOO_MUCH_OUTPUT,
}


def to_json(surface: Surface) -> str:
    commands = [command._asdict() for command in surface.commands]
    document: dict[str, Any] = {
        "schema": SCHEMA,
        "kind": "surface",
        "name": surface.name,
        "source": surface.kind,
        "commands": commands,
    }
    if surface.kind == MCP:
        servers = [server._asdict() for server in surface.servers]
        document |= {"instructions": surface.instructions, "protocol": surface.protocol, "servers": servers}
    return json.dumps(document, indent=1, ensure_ascii=False) + "\n"


def from_file(path: str) -> Surface:
    try:
        payload = read_payload(path, prose="fallback")
        with reading(payload.name):
            return from_value(payload.name, payload.value)
    except AxibenchError:
        from axibench.readers.mcp_config import is_configuration

        if os.path.isfile(path) and is_configuration(path):
            raise UsageError(
                f"{path} is an MCP client's configuration, and without --mcp nothing in it is started",
                "Add --mcp to start its servers and count their tools",
            ) from None
        raise


def from_value(name: str, value: Any) -> Surface:
    from axibench.readers.surfaces import mcp

    if type(value) is dict and value.get("kind") == "surface":
        check_schema(value, SCHEMA)
        return _saved(value)
    tools = mcp.tools_in(value)
    instructions = mcp.instructions_in(value)
    if tools is None and instructions:
        raise AxibenchError(
            "this has a server's instructions, and none of its tools",
            "Save its tools/list reply in the same file, one reply to a line",
        )
    if tools is None:
        raise AxibenchError(
            "this is neither a tools/list reply nor a saved surface",
            "To crawl a CLI, run `axibench disclosure -- COMMAND`. For a client's configuration, add --mcp",
        )
    if mcp.is_unfinished(value):
        name += " (only a part: it ends with a nextCursor)"
    return mcp.from_tools(name, tools)._replace(instructions=instructions)


def _saved_command(saved: dict[str, Any]) -> Command:
    tuples: dict[str, Any] = {key: tuple(saved[key]) for key in ("path", "args", "flags") if key in saved}
    command = Command(**saved | tuples)
    if type(command.unread_lines) is not int:
        raise TypeError("unread_lines is not a whole number")
    if command.unread is not None:
        return command._replace(unread=Unread(command.unread))
    if command.page is not None:
        return command
    reasons = (reason for start, reason in _UNREAD_BY_NOTE.items() if command.note.startswith(start))
    return command._replace(unread=next(reasons, Unread.NO_PAGE))


def _saved_member(saved: dict[str, Any]) -> Member:
    member = Member(**saved)
    return member._replace(status=Status(member.status), tools=tuple(member.tools))


def _with_servers(surface: Surface, document: dict[str, Any]) -> Surface:
    """A CLI's surface, and any that version 0.1.0 saved, has none of these keys."""
    servers = tuple(map(_saved_member, document.get("servers", ())))
    instructions, protocol = document.get("instructions", ""), document.get("protocol", "")
    texts = [text for each in servers for text in (each.name, each.why, each.instructions, each.protocol)]
    if any(type(text) is not str for text in (instructions, protocol, *texts)):
        raise ValueError("what it says of its servers is not text")
    if servers and {tool for each in servers for tool in each.tools} != {each.name for each in surface.commands}:
        raise ValueError("its servers' tools are not its commands")
    return surface._replace(instructions=instructions, protocol=protocol, servers=servers)


def _saved(document: dict[str, Any]) -> Surface:
    try:
        listed = [_saved_command(each) for each in document["commands"]]
        surface = Surface(str(document["name"]), document["source"], tuple(listed))
        surface = _with_servers(surface, document)
        texts = [
            text
            for each in listed
            for text in (*each.path, *each.args, *each.flags, each.summary, each.note, each.exits, each.page or "")
        ]
        texts += [each.short_page for each in listed if each.short_page is not None]
        rooted = surface.kind == MCP or (surface.kind == CLI and listed[0].path == ())
        if not (rooted and surface.children() and set(map(type, texts)) <= {str} and (listed or surface.servers)):
            raise ValueError("its commands do not form a tree of text")
    except (AttributeError, LookupError, TypeError, ValueError) as error:
        raise AxibenchError(
            f"the saved surface is damaged ({type(error).__name__}: {error})", "Crawl it again with --save"
        ) from None
    return surface
