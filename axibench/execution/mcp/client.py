"""Blocking calls to servers. The SDK runs in a thread of its own, so they also work under a notebook's event loop."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, NamedTuple

from axibench.model.errors import AxibenchError, missing_extra
from axibench.model.mcp import Listing, Server, Status, Unlisted

if TYPE_CHECKING:
    from anyio.from_thread import BlockingPortal

    from axibench.execution.mcp.link import Link
    from axibench.execution.programs import Peer


class Connection:
    """An open server. Each request has the whole time limit, and a failure is an AxibenchError."""

    def __init__(self, portal: "BlockingPortal", link: "Link") -> None:
        self._portal, self._link = portal, link

    def listing(self) -> Listing:
        with _explained(self._link, "did not list its tools"):
            listing: Listing = self._portal.call(self._link.listing)
        return listing

    def call(self, tool: str, arguments: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The tool's result as JSON-RPC holds it: `content`, and perhaps `structuredContent` and `isError`."""
        with _explained(self._link, f"did not answer the call of {tool}"):
            return self._portal.call(self._link.call, tool, arguments or {})


@contextmanager
def connect(server: Server, timeout: float, start: "Callable[[], Peer] | None" = None) -> Iterator[Connection]:
    """Starts or reaches the server. Afterwards, no process that it started is left.

    With `start`, the caller starts the process, and ends any daemon that it leaves.
    """
    with _running(timeout, sweeps=start is None) as runtime:
        from axibench.execution.mcp.link import Link

        with closing(Link(server, timeout, runtime.marker, start)) as link:
            opened = runtime.portal.wrap_async_context_manager(link.opened())
            with _explained(link, "did not connect"):
                opened.__enter__()
            try:
                yield Connection(runtime.portal, link)
            finally:
                # The caller's own error must not pass through the SDK, which would wrap it in groups. An error in
                # closing either repeats one that a request has raised, or comes after every answer.
                with suppress(Exception):
                    opened.__exit__(None, None, None)


def list_server(server: Server, timeout: float) -> Listing:
    """No tool is called."""
    with connect(server, timeout) as connection:
        return connection.listing()


def call_tool(server: Server, tool: str, arguments: Mapping[str, Any] | None, timeout: float) -> dict[str, Any]:
    with connect(server, timeout) as connection:
        return connection.call(tool, arguments)


def list_servers(servers: Sequence[Server], timeout: float) -> list[Listing | Unlisted]:
    """Lists them all at once, and answers in their order. One that fails does not stop the others."""
    if not servers:
        return []
    with _running(timeout) as runtime:
        from axibench.execution.mcp.link import Link

        async def list_one(server: Server) -> Listing | Unlisted:
            with closing(Link(server, timeout, runtime.marker)) as link:
                try:
                    async with link.opened():
                        return await link.listing()
                except Exception as error:  # the SDK raises groups of whatever its transport met
                    return Unlisted(server.name, Status.FAILED, link.why(error))

        started = [runtime.portal.start_task_soon(list_one, server) for server in servers]
        return [each.result() for each in started]


class _Runtime(NamedTuple):
    portal: "BlockingPortal"
    marker: Mapping[str, str]  # in a process's environment, it has that process ended afterwards


def load() -> None:
    """Imports the SDK, which takes a second or more. A caller that times a connection does this first."""
    if find_spec("mcp") is None:
        raise missing_extra("--mcp", "mcp")
    import_module("axibench.execution.mcp.link")


@contextmanager
def _running(timeout: float, sweeps: bool = True) -> Iterator[_Runtime]:
    load()
    from anyio.from_thread import start_blocking_portal

    from axibench.execution.probing import probing

    with ExitStack() as stack:
        marker = stack.enter_context(probing(timeout, 1)).marker if sweeps else {}
        yield _Runtime(stack.enter_context(start_blocking_portal()), marker)


@contextmanager
def _explained(link: "Link", failed_to: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the SDK raises groups of whatever its transport met
        raise AxibenchError(f"{link.server.name} {failed_to}: {link.why(error)}", link.fix()) from None
