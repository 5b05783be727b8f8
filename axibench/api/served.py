"""The surface of live MCP servers, and the hint for a server that was taken for a CLI."""

import os
import re

from axibench.api.servers import Named
from axibench.execution.mcp import list_server, list_servers
from axibench.model.errors import AxibenchError
from axibench.model.mcp import Server
from axibench.model.surface import Surface
from axibench.readers.surfaces import mcp


def surface_of(named: Named, timeout: float) -> Surface:
    """A server that fails is an error if it was given alone, and stays in the surface of a configuration."""
    if named.configuration is None:
        server = named.only()
        return mcp.from_listing(server.name, list_server(server, timeout))
    listed = iter(list_servers([each for each in named.servers if isinstance(each, Server)], timeout))
    answers = {each.name: next(listed) if isinstance(each, Server) else each for each in named.servers}
    return mcp.from_answers(os.path.basename(named.configuration), answers)


def refuse_a_banner(crawled: Surface) -> None:
    """A stdio server answers `--help` with the line that it prints on starting, or with its choice of transports."""
    root = crawled.commands[0]
    if len(crawled.commands) > 1 or root.flags:
        return
    page = root.page or ""
    has_usage = bool(root.args) or "usage" in page.lower()
    is_banner = len(page.strip().splitlines()) == 1 and not has_usage
    if is_banner or re.search(r"(?i)\b(?:mcp|stdio)\b", page):
        raise AxibenchError(
            f"{crawled.name} --help shows no command or flag, so it may be a stdio MCP server",
            "If it is, put --mcp before the --. To count any text, use `axibench count`",
        )
