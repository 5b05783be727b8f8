"""An MCP server's tools, from a `tools/list` reply."""

from collections.abc import Mapping, Sequence
from typing import Any

from axibench.formats.compact import compact
from axibench.model.errors import AxibenchError
from axibench.model.mcp import Listing, Member, Status, Unlisted
from axibench.model.surface import MCP, Command, Surface


def tools_in(reply: Any) -> list[Any] | None:
    """From raw JSON-RPC, a bare `{"tools": […]}`, a list of tools, or several pages of replies."""
    if type(reply) is dict:
        inner = reply.get("result", reply)
        return inner["tools"] if type(inner) is dict and type(inner.get("tools")) is list else None
    if type(reply) is not list or not reply:
        return None
    pages = [tools for page in reply if type(page) is dict and (tools := tools_in(page)) is not None]
    if pages:
        return [tool for page in pages for tool in page]
    is_tool = type(reply[0]) is dict and not {"inputSchema", "input_schema"}.isdisjoint(reply[0])
    return reply if is_tool else None


def is_unfinished(reply: Any) -> bool:
    """Whether the last page that was saved points to another."""
    last = reply[-1] if type(reply) is list else reply
    inner = last.get("result", last) if type(last) is dict else None
    return type(inner) is dict and bool(inner.get("nextCursor"))


def instructions_in(replies: Any) -> str:
    """From a saved `initialize` or `server/discover` reply among the others, or from beside the tools."""
    if type(replies) is not list:
        replies = [replies]
    for reply in replies:
        inner = reply.get("result", reply) if type(reply) is dict else None
        if type(inner) is dict and type(inner.get("instructions")) is str and "name" not in inner:  # not a tool
            return str(inner["instructions"])
    return ""


def from_answers(name: str, answers: Mapping[str, Listing | Unlisted]) -> Surface:
    """A configuration's servers as one surface. Among several, a tool is `server/tool`, as names may clash."""
    commands: list[Command] = []
    members = []
    for server, answer in answers.items():
        if isinstance(answer, Unlisted):
            members.append(Member(server, answer.status, answer.why))
            continue
        try:
            own = from_tools(server, answer.tools).commands if answer.tools else ()
        except AxibenchError as error:
            members.append(Member(server, Status.FAILED, error.cause))
            continue
        if len(answers) > 1:
            own = tuple(each._replace(path=(f"{server}/{each.name}",)) for each in own)
        commands += own
        tools = tuple(each.name for each in own)
        members.append(Member(server, tools=tools, instructions=answer.instructions, protocol=answer.protocol))
    return Surface(name, MCP, tuple(commands), servers=tuple(members))


def from_listing(name: str, listing: Listing) -> Surface:
    return from_tools(name, listing.tools)._replace(instructions=listing.instructions, protocol=listing.protocol)


def from_tools(name: str, tools: Sequence[Any]) -> Surface:
    """A tool's page is what a model is given: its name, description and input schema."""
    commands = {}
    for number, tool in enumerate(tools, 1):
        if type(tool) is not dict or type(tool.get("name")) is not str or not tool["name"]:
            raise AxibenchError(f"tool {number} has no name", "Give the server's whole tools/list reply")
        commands[tool["name"]] = _command(tool)
    if not commands:
        raise AxibenchError("the server lists no tools", "Check its configuration")
    return Surface(name, MCP, tuple(commands.values()))


def _command(tool: dict[str, Any]) -> Command:
    """Its required parameters stand as arguments, and the others as flags."""
    page = {key: tool[key] for key in ("name", "description", "inputSchema", "input_schema") if key in tool}
    schema = tool.get("inputSchema") or tool.get("input_schema")
    if type(schema) is not dict:
        schema = {}
    names = schema["properties"] if type(schema.get("properties")) is dict else {}
    required = schema["required"] if type(schema.get("required")) is list else []
    first_line = str(tool.get("description") or "").strip().partition("\n")[0]
    return Command(
        path=(tool["name"],),
        summary=first_line.partition(". ")[0],
        args=tuple(f"<{name}>" for name in names if name in required),
        flags=tuple(f"--{name}" for name in names if name not in required),
        page=compact(page),
    )
