"""The options `mcp`, `header` and `server` -> the MCP servers that they name. Nothing is started here."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from axibench.api import sources
from axibench.model.errors import UsageError, unknown
from axibench.model.mcp import Server, Unlisted
from axibench.readers import mcp_config
from axibench.readers.mcp_variables import Variables

Mcp = bool | str | os.PathLike[str]  # True beside a source or a command, or else the URL or the configuration itself
Headers = str | Sequence[str] | Mapping[str, str] | None

_HEADER = re.compile(r"(?P<name>[\w!#$%&'*+.^`|~-]+)(?:\s*:(?P<value>.*)|=(?P<variable>[A-Za-z_]\w*))", re.A | re.S)
_HEADER_FIX = "Write it like this: --header 'Authorization: Bearer ${TOKEN}', or --header X-Api-Key=VARIABLE"


class Named(NamedTuple):
    servers: list[Server | Unlisted]
    configuration: str | None = None  # the file that lists them

    def only(self) -> Server:
        """For work that needs exactly one server."""
        if len(self.servers) > 1:
            names = ", ".join(each.name for each in self.servers)
            raise UsageError(f"{self.configuration} has several servers", f"Choose one with --server: {names}")
        (server,) = self.servers
        if isinstance(server, Unlisted):
            raise UsageError(f"{server.name} cannot be reached: {server.why}", f"Check {self.configuration}")
        return server

    def private_values(self) -> frozenset[str]:
        return frozenset(value for each in self.servers if isinstance(each, Server) for value in each.private_values())

    def commands(self) -> list[Sequence[str]]:
        """Each server as a command line with its settings first, in which the masking step finds the credentials."""
        return [
            [*(f"{name}={value}" for name, value in {**each.env, **each.headers}.items()), *each.argv]
            for each in self.servers
            if isinstance(each, Server)
        ]


def named(
    mcp: Mcp, source: Any = None, command: sources.Command = None, header: Headers = None, server: str | None = None
) -> Named:
    """`source` is a URL or a client's configuration, `command` a stdio server, and `server` one name in the former."""
    given: list[Any] = [each for each in (None if mcp is True else mcp, source, command) if each is not None]
    if len(given) != 1 or (command is None and not sources.is_path(given[0])):
        raise UsageError(
            "--mcp needs one server or configuration", "Give `--mcp URL`, `--mcp FILE` or `--mcp -- SERVER`"
        )
    if header and not is_url(given[0]):
        raise UsageError("--header goes with --mcp URL", "In a configuration, each server has its own `headers`")
    if command is None and not is_url(given[0]):
        return _configured(os.path.expanduser(given[0]), server)
    if server is not None:
        raise UsageError("--server goes with --mcp FILE", "Leave it out")
    return Named([at_url(str(given[0]), header) if command is None else started_by(sources.argv_of(command))])


def is_url(source: Any) -> bool:
    return isinstance(source, str) and source.lower().startswith(("http://", "https://"))


def started_by(argv: Sequence[str], folder: str | None = None) -> Server:
    from axibench.readers.command_names import tool_name

    return Server(tool_name(argv), argv=tuple(argv), folder=folder)


def at_url(url: str, header: Headers = None) -> Server:
    """It is named by its host alone, since a path or a query may hold a key."""
    variables = Variables(os.environ)
    host = urlsplit(mcp_config.checked_url(url)).netloc.rpartition("@")[2]
    headers = mcp_config.checked_headers(_headers(header, variables))
    return Server(host, mcp_config.transport_of(url), url=url, headers=headers, filled_in=frozenset(variables.used))


def _configured(path: str, chosen: str | None) -> Named:
    servers = mcp_config.read(path, os.environ)
    if chosen is None:
        return Named(servers, path)
    for each in servers:
        if each.name == chosen:
            return Named([each], path)
    raise unknown("server", chosen, (each.name for each in servers))


def _headers(given: Headers, variables: Variables) -> dict[str, str]:
    if isinstance(given, Mapping):
        given = [f"{name}: {value}" for name, value in given.items()]
    elif isinstance(given, str):
        given = [given]
    headers = {}
    for line in given or ():
        found = _HEADER.fullmatch(line)
        if found is None:
            raise UsageError("a --header is neither `NAME: VALUE` nor `NAME=VARIABLE`", _HEADER_FIX)
        if found["variable"] is None:
            headers[found["name"]] = variables.fill(found["value"], bare=True)
        elif found["variable"] in os.environ:
            headers[found["name"]] = variables.value(found["variable"])
        else:  # what follows the sign is not quoted, as it may be the key itself
            raise UsageError(f"the header {found['name']} names an environment variable that is not set", _HEADER_FIX)
    return headers
