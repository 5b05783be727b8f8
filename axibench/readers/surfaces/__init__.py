"""Surfaces: from a crawl of a CLI's help, from an MCP server's tools, or from a saved file."""

from axibench.readers.surfaces.saved import from_file, from_value, to_json

__all__ = ["from_file", "from_value", "to_json"]
