"""What each server of a client's configuration puts into a model's context."""

from typing import NamedTuple

from axibench.model.mcp import Status


class ServerSize(NamedTuple):
    """The counts are None for a server that was not listed."""

    server: str
    tools: int | None
    tokens: int | None  # its definitions as one list, and its instructions
    instructions: int | None  # the part of those tokens
    protocol: str
    status: Status
    why: str  # it was not listed
