"""What to trim from an MCP server's tool definitions."""
