"""The size of each server in a client's configuration, counted as it would be alone."""

from axibench.analyses.disclosure.sizes import definitions_by_server
from axibench.model.findings.servers import ServerSize
from axibench.model.mcp import Status
from axibench.model.surface import Surface
from axibench.tokenizers.base import Tokenizer


def server_sizes(surface: Surface, tokenizer: Tokenizer) -> list[ServerSize]:
    """The largest first, and last those that were not listed."""
    definitions = definitions_by_server(surface)
    listed, unlisted = [], []
    for server in surface.servers:
        size = ServerSize(server.name, None, None, None, server.protocol, server.status, server.why)
        if server.status is Status.OK:
            instructions = tokenizer.count(server.instructions)
            tokens = tokenizer.count(definitions[server.name]) + instructions
            listed.append(size._replace(tools=len(server.tools), tokens=tokens, instructions=instructions))
        else:
            unlisted.append(size)
    return [*sorted(listed, key=lambda size: -(size.tokens or 0)), *unlisted]
