"""All that leaves this process: programs and their confinement, MCP servers, and workers."""
