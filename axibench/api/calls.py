"""Calls the tool that the user named, and no other."""

import json
import os
from collections.abc import Mapping
from typing import Any

from axibench.api import options, servers, sources, tool_results
from axibench.execution import mcp
from axibench.formats.compact import compact
from axibench.formats.recognise import AS_TEXT
from axibench.model.errors import UsageError, unknown
from axibench.model.mcp import Listing, Server
from axibench.model.secrets import known_secrets, mask_known, maskable
from axibench.readers import payloads
from axibench.readers.files import reading
from axibench.readers.tool_results import read

_ARGUMENTS_FIX = """Write it like this: --arguments '{"path": "."}'"""


def gather(source: sources.Source, prose: payloads.Prose) -> sources.Gathered:
    """Every option is checked before the server is started."""
    request = source.request
    if not request.mcp:
        raise UsageError("--call, --arguments, --header and --server go with --mcp", "A saved result needs none")
    if not request.call:
        raise UsageError("--mcp needs --call TOOL here", "`axibench disclosure --mcp` lists a server's tools")
    places = sources.flatten(source.data)
    if len(places) > 1 or source.text is not None:
        raise UsageError("--mcp takes one server, and no other source", "To set two results side by side, save them")
    named = servers.named(request.mcp, next(iter(places), None), source.command, request.header, request.server)
    server, part = named.only(), tool_results.resolve_part(source.part)
    secrets = secrets_of(server)
    name, arguments = f"{server.name} {request.call}", _arguments(request.arguments)
    with mcp.connect(server, options.seconds(source.timeout)) as connection:
        require_listed(request.call, connection.listing(), server)
        answer = connection.call(request.call, arguments)

    paths = sources.named_in(server.argv or None)
    if named.configuration:
        paths.append(named.configuration)
    if source.read_as == "json" and part is None:
        with reading(name):
            whole = [payloads.from_text(name, compact(answer), read_as="json")]
        return sources.Gathered(whole, paths, sources.given(whole, {}), secrets=secrets)
    read_as = AS_TEXT if prose == "always" else source.read_as
    opened = tool_results.opened(name, read(answer), part, read_as)
    inside = [opened.payloads[opened.chosen]]
    return sources.Gathered(inside, paths, sources.given(inside, {}), [opened], secrets)


def secrets_of(server: Server) -> frozenset[str]:
    """What it was handed, and so may echo."""
    return known_secrets([server.argv], os.environ) | maskable(server.private_values())


def require_listed(tool: str, listing: Listing, server: Server) -> None:
    names = [each["name"] for each in listing.tools]
    if tool not in names:
        secrets = secrets_of(server)
        raise unknown("tool", tool, [mask_known(name, secrets) for name in names] or ["(it lists none)"])


def _arguments(given: str | Mapping[str, Any] | None) -> Mapping[str, Any]:
    if given is None:
        return {}
    try:
        arguments = json.loads(given) if isinstance(given, str) else dict(given)
        json.dumps(arguments, allow_nan=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise UsageError(f"--arguments is not JSON: {error}", _ARGUMENTS_FIX) from None
    if type(arguments) is not dict:
        raise UsageError("--arguments must be a JSON object", _ARGUMENTS_FIX)
    return arguments
