"""An MCP server's tools, from a saved `tools/list` reply or from a live stdio server."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

from axibench.formats.json import compact
from axibench.model.errors import AxibenchError
from axibench.model.payload import MAX_BYTES
from axibench.model.secrets import excerpt, last_line
from axibench.model.surface import MCP, Command, Surface
from axibench.readers.command_names import tool_name

_MOST_PAGES = 1000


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


def from_server(argv: Sequence[str], timeout: float, marker: Mapping[str, str]) -> Surface:
    """Starts the server, lists its tools and stops it. No tool is called."""
    try:
        import anyio
        from mcp import ClientSession, StdioServerParameters, stdio_client
    except ImportError:
        raise AxibenchError(
            "--mcp needs the mcp extra", "Run `pip install '.[mcp]'` in the axibench checkout"
        ) from None
    import logging

    tools: list[Any] = []
    server = StdioServerParameters(command=argv[0], args=list(argv[1:]), env={**os.environ, **marker})

    async def list_tools(log: Any) -> None:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_refuse_a_flood)
            async with stdio_client(server, log) as streams, ClientSession(*streams) as client:
                with anyio.fail_after(timeout):
                    await client.initialize()
                    tools.extend(await _every_page(client))
            tasks.cancel_scope.cancel()

    logging.getLogger("mcp").addHandler(logging.NullHandler())  # or a stray line from the server prints a traceback
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        try:
            anyio.run(list_tools, log)
        except Exception as error:  # the SDK raises groups of whatever its transport met
            cause: BaseException = error
            while isinstance(cause, BaseExceptionGroup):
                cause = cause.exceptions[0]
            log.seek(0)
            line = last_line(log.read(2**20), argv)
            said = f"; it said: {line}" if line else ""
            reason = (
                f"timed out after {timeout:g} s" if isinstance(cause, TimeoutError) else excerpt(str(cause), 200, argv)
            )
            raise AxibenchError(
                f"{tool_name(argv)} did not list its tools: {reason}{said}", "Check that it is a stdio MCP server"
            ) from None
    return from_tools(tool_name(argv), tools)


async def _every_page(client: Any) -> list[Any]:
    from mcp.types import PaginatedRequestParams

    tools: list[Any] = []
    cursors: list[str] = []
    while len(cursors) <= _MOST_PAGES:
        page = await client.list_tools(params=PaginatedRequestParams(cursor=cursors[-1]) if cursors else None)
        tools += (tool.model_dump(mode="json", by_alias=True, exclude_unset=True) for tool in page.tools)
        if not page.next_cursor or page.next_cursor in cursors:
            return tools
        cursors.append(page.next_cursor)
    raise ValueError(f"its list has over {_MOST_PAGES} pages")


async def _refuse_a_flood() -> None:
    """The SDK buffers a server's output without limit, so our own memory is the only measure of it."""
    import anyio
    import psutil

    memory = psutil.Process().memory_info
    limit = memory().rss + 4 * MAX_BYTES
    while memory().rss < limit:
        await anyio.sleep(0.02)
    raise ValueError("it printed far more than a list of tools")
