"""MCP servers: how to reach one, and what it offers."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import Any, NamedTuple


class Transport(StrEnum):
    STDIO = "stdio"
    HTTP = "http"  # streamable HTTP
    SSE = "sse"  # the HTTP transport of protocol 2024-11-05


class Server(NamedTuple):
    """How to reach a server. Any field but the name and transport may hold a secret, and none may enter a result."""

    name: str
    transport: Transport = Transport.STDIO
    argv: tuple[str, ...] = ()
    env: Mapping[str, str] = MappingProxyType({})  # added to our own environment
    folder: str | None = None  # where it starts; None for the current folder
    url: str = ""
    headers: Mapping[str, str] = MappingProxyType({})
    filled_in: frozenset[str] = frozenset()  # the values that variables put into the other fields
    only_tools: tuple[str, ...] | None = None  # those that its client passes on; None for all
    hidden_tools: tuple[str, ...] = ()  # those that its client holds back

    def shows(self, tool: str) -> bool:
        return tool not in self.hidden_tools and (self.only_tools is None or tool in self.only_tools)

    def __repr__(self) -> str:
        return f"Server({self.name!r})"

    def private_values(self) -> frozenset[str]:
        """What the server is handed, and so may echo."""
        from urllib.parse import parse_qsl, urlsplit

        url = urlsplit(self.url)
        in_url = [url.username or "", url.password or "", *(value for _, value in parse_qsl(url.query))]
        without_scheme = [value.partition(" ")[2] for value in self.headers.values()]  # the token of `Bearer TOKEN`
        values = {*self.env.values(), *self.headers.values(), *without_scheme, *in_url, *self.filled_in}
        return frozenset(values - {"", self.name})


class Listing(NamedTuple):
    """What a server offers a model."""

    tools: list[Any]  # as in a `tools/list` reply, from every page
    instructions: str = ""
    protocol: str = ""  # the version that was agreed


class Status(StrEnum):
    OK = "ok"
    FAILED = "failed"
    DISABLED = "disabled"


class Unlisted(NamedTuple):
    """A server whose tools are not known."""

    name: str
    status: Status
    why: str  # fit to be quoted


class Member(NamedTuple):
    """One server's part in the surface of a client's configuration."""

    name: str
    status: Status = Status.OK
    why: str = ""  # it was not listed
    tools: tuple[str, ...] = ()  # the names of its commands in that surface
    instructions: str = ""
    protocol: str = ""
