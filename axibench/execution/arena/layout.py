"""What a run is given."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from axibench.model.mcp import Server

ANYWHERE = "*"  # in `Layout.network`, every host and port


class Layout(NamedTuple):
    """Every path is absolute. Where a readable and a hidden path hold each other, the inner one decides."""

    workspace: str | None = None  # the folder that is copied; None for an empty one
    path: tuple[str, ...] = ()  # the folders of the condition's tools
    env: Mapping[str, str] = MappingProxyType({})
    servers: tuple[Server, ...] = ()
    network: tuple[str, ...] = ()  # each `host:port`, or ANYWHERE
    readable: tuple[str, ...] = ()  # what the tools need beside their own folders
    hidden: tuple[str, ...] = ()  # neither readable nor copied: the plan, the checks, the results, others' tools
    confined: bool = True
