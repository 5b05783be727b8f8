"""Lists the tools of a stdio MCP server. The user wrote its command, so it runs as written."""

import os
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any

from axibench.model.errors import AxibenchError
from axibench.model.payload import MAX_BYTES
from axibench.model.secrets import excerpt, last_line

_MOST_PAGES = 1000


def tools_of(argv: Sequence[str], name: str, timeout: float, marker: Mapping[str, str]) -> list[Any]:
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
                f"{name} did not list its tools: {reason}{said}", "Check that it is a stdio MCP server"
            ) from None
    return tools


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
