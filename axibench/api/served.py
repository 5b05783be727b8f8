"""The surface of live MCP servers, and the hint for a server that was taken for a CLI."""

import os
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from axibench.api import servers, sources
from axibench.api.servers import Named
from axibench.execution.mcp import list_server, list_servers
from axibench.model.errors import AxibenchError, UsageError
from axibench.model.mcp import Server
from axibench.model.surface import Surface
from axibench.readers.mcp_config import is_configuration
from axibench.readers.surfaces.mcp import from_answers, from_listing


class Plan(NamedTuple):
    """The servers behind the sources of a disclosure. None stands for a source that is saved, a CLI or absent."""

    first: Named | None = None  # of a pair
    last: Named | None = None

    def commands(self) -> list[Sequence[str]]:
        return [command for named in self if named is not None for command in named.commands()]

    def private_values(self) -> set[str]:
        return {value for named in self if named is not None for value in named.private_values()}


def plan(
    mcp: servers.Mcp, first: Any, last: Any, command: sources.Command, header: servers.Headers, server: str | None
) -> Plan:
    """In a pair, either source may be a saved surface. Nothing is started here."""
    if not mcp:
        if header or server is not None:
            raise UsageError("--header and --server go with --mcp", "Add --mcp, or leave them out")
        return Plan()
    if not _names_servers(first):
        return Plan(last=servers.named(mcp, last, command, header, server))
    if mcp is True and command is None and not _names_servers(last):
        return Plan(first=servers.named(True, first, None, header, server))
    return _both_live(mcp, first, last, command, header, server)


def _both_live(
    mcp: servers.Mcp, first: Any, last: Any, command: sources.Command, header: servers.Headers, server: str | None
) -> Plan:
    """Headers go to the one URL of the pair, and the name of a server to each configuration."""
    second = last if mcp is True else mcp
    if header and servers.is_url(first) and servers.is_url(second):
        raise UsageError(
            "--header goes to one server, and both of these are URLs", "Save one of the two with --save first"
        )
    if server is not None and not (_is_configuration(first) or _is_configuration(second)):
        raise UsageError("--server goes with --mcp FILE", "Leave it out")
    first_header, second_header = (header, None) if servers.is_url(first) else (None, header)
    return Plan(
        servers.named(True, first, None, first_header, server if _is_configuration(first) else None),
        servers.named(mcp, last, command, second_header, server if _is_configuration(second) else None),
    )


def _names_servers(source: Any) -> bool:
    return servers.is_url(source) or _is_configuration(source)


def _is_configuration(source: Any) -> bool:
    if not sources.is_path(source):
        return False
    path = os.path.expanduser(source)
    return os.path.isfile(path) and is_configuration(path)


def require_tools(*pair: Surface) -> None:
    for surface in pair:
        if not surface.commands:
            raise AxibenchError(f"no server of {surface.name} gave a tool", "Run disclosure on it alone to see why")


def surface_of(named: Named, timeout: float) -> Surface:
    """A server that fails is an error if it was given alone, and stays in the surface of a configuration."""
    if named.configuration is None:
        server = named.only()
        return from_listing(server.name, list_server(server, timeout))
    listed = iter(list_servers([each for each in named.servers if isinstance(each, Server)], timeout))
    answers = {each.name: next(listed) if isinstance(each, Server) else each for each in named.servers}
    return from_answers(os.path.basename(named.configuration), answers)


def looks_like_a_server(crawled: Surface) -> bool:
    """A program with no subcommand, whose help speaks of the protocol or its transport."""
    return len(crawled.commands) == 1 and bool(re.search(r"(?i)\b(?:mcp|stdio)\b", crawled.commands[0].page or ""))


def refuse_a_banner(crawled: Surface) -> None:
    """A stdio server answers `--help` with the line that it prints on starting, or with its choice of transports."""
    root = crawled.commands[0]
    if len(crawled.commands) > 1 or root.flags:
        return
    page = root.page or ""
    has_usage = bool(root.args) or "usage" in page.lower()
    is_banner = len(page.strip().splitlines()) == 1 and not has_usage
    if is_banner or looks_like_a_server(crawled):
        raise AxibenchError(
            f"{crawled.name} --help shows no command or flag, so it may be a stdio MCP server",
            "If it is, put --mcp before the --. To count any text, use `axibench count`",
        )
