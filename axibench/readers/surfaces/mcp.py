"""An MCP server's tools, from a `tools/list` reply."""

from collections.abc import Sequence
from typing import Any

from axibench.formats.compact import compact
from axibench.model.errors import AxibenchError
from axibench.model.surface import MCP, Command, Surface


def tools_in(reply: Any) -> list[Any] | None:
    """From raw JSON-RPC, a bare `{"tools": […]}`, a list of tools, or several pages of replies."""
    if type(reply) is dict:
        inner = reply.get("result", reply)
        return inner["tools"] if type(inner) is dict and type(inner.get("tools")) is list else None
    if type(reply) is not list or not reply:
        return None
    pages = [tools for page in reply if type(page) is dict and (tools := tools_in(page)) is not None]
    is_tool = type(reply[0]) is dict and not {"inputSchema", "input_schema"}.isdisjoint(reply[0])
    return [tool for page in pages for tool in page] if pages else reply if is_tool else None


def is_unfinished(reply: Any) -> bool:
    """Whether the last page that was saved points to another."""
    last = reply[-1] if type(reply) is list else reply
    inner = last.get("result", last) if type(last) is dict else None
    return type(inner) is dict and bool(inner.get("nextCursor"))


def from_tools(name: str, tools: Sequence[Any]) -> Surface:
    """A tool's page is what a model is given: its name, description and input schema."""
    commands = {}
    for number, tool in enumerate(tools, 1):
        if type(tool) is not dict or type(tool.get("name")) is not str or not tool["name"]:
            raise AxibenchError(f"tool {number} has no name", "Give the server's whole tools/list reply")
        page = {key: tool[key] for key in ("name", "description", "inputSchema", "input_schema") if key in tool}
        schema = tool.get("inputSchema") or tool.get("input_schema")
        properties, required = (schema.get(key) if type(schema) is dict else None for key in ("properties", "required"))
        names = list(properties) if type(properties) is dict else []
        needed = [each for each in names if type(required) is list and each in required]
        summary = str(tool.get("description") or "").strip().partition("\n")[0].partition(". ")[0]
        args, flags = tuple(f"<{each}>" for each in needed), tuple(f"--{each}" for each in names if each not in needed)
        commands[tool["name"]] = Command((tool["name"],), summary, args, flags, compact(page))
    if not commands:
        raise AxibenchError("the server lists no tools", "Check its configuration")
    return Surface(name, MCP, tuple(commands.values()))
