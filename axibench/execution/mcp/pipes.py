"""MCP over the pipes of a process that we start ourselves, as the SDK's own transport cannot confine one."""

import os
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import IO, Any

import anyio
from anyio.abc import ByteReceiveStream
from anyio.streams.buffered import BufferedByteReceiveStream
from mcp.shared.message import SessionMessage
from mcp.types import jsonrpc_message_adapter

from axibench.execution import programs
from axibench.model.payload import MAX_BYTES

_LAST_WORDS = 1.0  # seconds to wait for the standard error of a server that has gone, which says why
_ENDED = (OSError, anyio.IncompleteRead, anyio.DelimiterNotFound, anyio.BrokenResourceError, anyio.ClosedResourceError)


@asynccontextmanager
async def piped(start: Callable[[], programs.Peer], log: IO[str]) -> AsyncIterator[tuple[Any, Any]]:
    """The two streams of a `ClientSession`. The server's standard error goes to `log`."""
    process = start()
    assert process.stdin and process.stdout and process.stderr
    stdin, stdout = process.stdin, process.stdout
    copier = threading.Thread(target=_copy, args=(process.stderr, log), daemon=True)
    arrive, received = anyio.create_memory_object_stream[SessionMessage | Exception]()
    to_send, leaving = anyio.create_memory_object_stream[SessionMessage]()

    async def read() -> None:
        lines = BufferedByteReceiveStream(_Pipe(stdout))
        with arrive:
            with suppress(*_ENDED):
                while True:
                    line = await lines.receive_until(b"\n", MAX_BYTES)
                    with suppress(ValueError):  # a stray line, such as a banner
                        await arrive.send(SessionMessage(jsonrpc_message_adapter.validate_json(line, by_name=False)))
            await anyio.to_thread.run_sync(copier.join, _LAST_WORDS, abandon_on_cancel=True)

    async def write() -> None:
        with leaving, suppress(*_ENDED):
            async for each in leaving:
                line = each.message.model_dump_json(by_alias=True, exclude_unset=True) + "\n"
                await anyio.to_thread.run_sync(_write, stdin.fileno(), line.encode(), abandon_on_cancel=True)

    copier.start()
    try:
        async with anyio.create_task_group() as tasks:
            tasks.start_soon(read)
            tasks.start_soon(write)
            with received, to_send:
                yield received, to_send
            tasks.cancel_scope.cancel()
    finally:
        programs.finish(process)
        stdin.close()
        stdout.close()


class _Pipe(ByteReceiveStream):
    """Gives what has arrived, where a file would wait for a full buffer."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._descriptor = pipe.fileno()

    async def receive(self, max_bytes: int = 2**16) -> bytes:
        data = await anyio.to_thread.run_sync(os.read, self._descriptor, max_bytes, abandon_on_cancel=True)
        if not data:
            raise anyio.EndOfStream
        return data

    async def aclose(self) -> None:
        """`piped` closes the pipe, once the process has ended."""


def _write(descriptor: int, data: bytes) -> None:
    while data:
        data = data[os.write(descriptor, data) :]


def _copy(pipe: IO[bytes], log: IO[str]) -> None:
    with pipe, suppress(ValueError):  # the log is closed with the connection
        while data := os.read(pipe.fileno(), 2**16):
            log.write(data.decode(errors="replace"))
            log.flush()
