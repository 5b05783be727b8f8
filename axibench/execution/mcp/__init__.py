"""Talks to MCP servers through the official SDK. The user wrote a server's command, so it runs as written."""

from axibench.execution.mcp.client import Connection, call_tool, connect, list_server, list_servers, load

__all__ = ["Connection", "call_tool", "connect", "list_server", "list_servers", "load"]
