"""One session with one server: its transport, the choice of protocol version, requests, and why they failed."""

import logging
import os
import tempfile
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from http import HTTPStatus
from typing import Any

import anyio
import httpx2
import psutil
from mcp import ClientSession, StdioServerParameters, stdio_client
from mcp.client.sse import sse_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import ConnectionClosedError, MCPError
from mcp.types import METHOD_NOT_FOUND, PaginatedRequestParams

from axibench.execution.mcp.pipes import piped
from axibench.execution.programs import Peer
from axibench.model.mcp import Listing, Server, Transport
from axibench.model.payload import MAX_BYTES
from axibench.model.secrets import excerpt, last_line, mask_known, maskable

_MOST_PAGES = 1000  # of one list of tools, so that a server which never ends its list is refused
_LOG_TAIL = 2**16  # bytes at the end of a server's standard error that are read for its last words
_LONGEST_REASON = 200
_FLOOD = 4 * MAX_BYTES  # of memory, which leaves room for the largest payload as bytes, as text and parsed
_FLOOD_CHECK = 0.02  # seconds

logging.getLogger("mcp").addHandler(logging.NullHandler())  # or a stray line from a server prints a traceback


class Link:
    _session: ClientSession

    def __init__(
        self, server: Server, timeout: float, marker: Mapping[str, str], start: Callable[[], Peer] | None = None
    ) -> None:
        self._start = start
        self.server, self._timeout, self._marker = server, timeout, marker
        self._log = tempfile.TemporaryFile("a+", encoding="utf-8", errors="replace")  # noqa: SIM115 (closed by `close`)
        self._refusal: httpx2.Response | None = None  # the last HTTP reply to a request, if it was no success

    def close(self) -> None:
        self._log.close()

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        async with AsyncExitStack() as stack:
            streams = await self._streams(stack)
            # What a tool returns is measured as it is, whether or not it fits the tool's output schema.
            self._session = await stack.enter_async_context(ClientSession(*streams, validate_tool_results=False))
            async with self._limited():
                await self._agree_on_a_version()
            yield

    async def listing(self) -> Listing:
        try:
            async with self._limited():
                tools = await self._every_page()
        except ExceptionGroup as errors:
            capabilities, cause = self._session.server_capabilities, _first_cause(errors)
            offers_tools = capabilities is None or capabilities.tools is not None
            if offers_tools or not (isinstance(cause, MCPError) and cause.code == METHOD_NOT_FOUND):
                raise
            tools = []  # it has only prompts or resources
        shown = [tool for tool in tools if self.server.shows(tool["name"])]
        return Listing(shown, self._session.instructions or "", self._session.protocol_version or "")

    async def call(self, tool: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
        async with self._limited():
            result = await self._session.call_tool(tool, dict(arguments))
        return result.model_dump(mode="json", by_alias=True, exclude_unset=True)

    def why(self, error: BaseException) -> str:
        """The cause of a failure and the server's last words, without anything private that they echo."""
        private, argv = maskable(self.server.private_values()), self.server.argv
        reason = excerpt(mask_known(self._reason(_first_cause(error)), private), _LONGEST_REASON, argv)
        self._log.seek(max(0, os.fstat(self._log.fileno()).st_size - _LOG_TAIL))
        said = last_line(mask_known(self._log.read(_LOG_TAIL), private), argv)
        reason = " ".join(reason.split())
        return f"{reason}; it said: {said}" if said else reason

    def fix(self) -> str:
        if self.server.transport is Transport.STDIO:
            return "Check that it is a stdio MCP server, and give a slow one a longer --timeout"
        if self._refusal is not None and self._refusal.status_code in (HTTPStatus.UNAUTHORIZED, HTTPStatus.FORBIDDEN):
            return "Give it a valid token, as in --header 'Authorization: Bearer ${TOKEN}'"
        return "Check that the server runs, and that the URL is its MCP endpoint"

    def _reason(self, cause: BaseException) -> str:
        if isinstance(cause, TimeoutError | httpx2.TimeoutException):
            return f"timed out after {self._timeout:g} s"
        if isinstance(cause, OSError) and self.server.transport is Transport.STDIO:
            return f"cannot start {cause.filename or self.server.argv[0]}: {cause.strerror}"
        if isinstance(cause, httpx2.LocalProtocolError):  # its message quotes the header
            return "a header is not valid HTTP"
        if self._refusal is None:
            return str(cause) or type(cause).__name__
        status = f"HTTP {self._refusal.status_code} {self._refusal.reason_phrase}"
        if self._refusal.is_redirect:
            return f"{status}, which is not followed, so that headers go to no other server"
        says_more = isinstance(cause, MCPError) and str(cause) not in status
        return f"{status}: {cause}" if says_more else status

    async def _streams(self, stack: AsyncExitStack) -> Any:
        server = self.server
        if self._start is not None:
            return await stack.enter_async_context(piped(self._start, self._log))
        if server.transport is Transport.STDIO:
            env = {**os.environ, **server.env, **self._marker}
            program = StdioServerParameters(
                command=server.argv[0], args=list(server.argv[1:]), env=env, cwd=server.folder
            )
            return await stack.enter_async_context(stdio_client(program, self._log))
        # Both of the SDK's HTTP transports follow a redirect only within the server's own origin.
        http = httpx2.AsyncClient(
            headers=dict(server.headers), timeout=self._timeout, event_hooks={"response": [self._note_refusal]}
        )
        if server.transport is Transport.SSE:
            http.timeout = httpx2.Timeout(self._timeout, read=None)  # the stream is silent between requests
            deadline = stack.enter_context(anyio.fail_after(self._timeout))
            transport = sse_client(server.url, httpx_client_factory=lambda *_, **__: http, max_sse_event_size=MAX_BYTES)
            streams = await stack.enter_async_context(transport)
            deadline.deadline = float("inf")
            return streams
        await stack.enter_async_context(http)
        return await stack.enter_async_context(
            streamable_http_client(
                server.url, http_client=http, max_sse_event_size=MAX_BYTES, keep_open_on_network_error=True
            )
        )

    async def _note_refusal(self, response: httpx2.Response) -> None:
        """The SDK's errors leave out the HTTP status. A server may refuse the optional GET and DELETE, and be well."""
        if response.request.method == "POST" or self.server.transport is Transport.SSE:
            self._refusal = None if response.is_success else response

    async def _agree_on_a_version(self) -> None:
        """The handshake of older versions comes first, and then the `server/discover` of 2026-07-28.

        In the other order, which is the SDK's default, an older server that ignores an unknown method costs ten
        seconds, and one that exits on it is never reached.
        """
        try:
            await self._session.initialize()
        except ConnectionClosedError:
            raise
        except MCPError as refused:
            try:
                await self._session.discover()
            except MCPError:
                if refused.code == METHOD_NOT_FOUND:
                    raise
                raise refused from None

    async def _every_page(self) -> list[Any]:
        tools: list[Any] = []
        cursors: list[str] = []
        while len(cursors) <= _MOST_PAGES:
            params = PaginatedRequestParams(cursor=cursors[-1]) if cursors else None
            page = await self._session.list_tools(params=params)
            tools += (tool.model_dump(mode="json", by_alias=True, exclude_unset=True) for tool in page.tools)
            if page.next_cursor is None or page.next_cursor in cursors:  # an empty cursor is a cursor too
                return tools
            cursors.append(page.next_cursor)
        raise ValueError(f"its list has over {_MOST_PAGES} pages")

    @asynccontextmanager
    async def _limited(self) -> AsyncIterator[None]:
        """Limits the time and the memory of a request."""
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(_refuse_a_flood)
            with anyio.fail_after(self._timeout):
                yield
            tasks.cancel_scope.cancel()


def _first_cause(error: BaseException) -> BaseException:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, ConnectionClosedError) and error.__cause__ is not None:
        return error.__cause__
    return error


async def _refuse_a_flood() -> None:
    """The SDK buffers a server's output without limit, so our own memory is the only measure of it."""
    memory = psutil.Process().memory_info
    limit = memory().rss + _FLOOD
    while memory().rss < limit:
        await anyio.sleep(_FLOOD_CHECK)
    raise ValueError("it printed far more than can be measured")
