"""What `disclosure` says of MCP servers: what a model is given, and each server's part in it."""

from collections.abc import Sequence
from typing import Any

from axibench.model.findings.disclosure import DisclosureFindings
from axibench.model.findings.servers import ServerSize
from axibench.model.mcp import Status
from axibench.model.result import Result, View, table_of
from axibench.model.text import plural

_COUNTED_AS = (
    "each tool's name, description and input schema as compact JSON, and instructions as text. "
    "Clients differ: they rename tools, and some defer or shorten definitions"
)


def with_servers(result: Result, findings: DisclosureFindings) -> Result:
    """Adds what only an MCP surface has."""
    if not findings.is_mcp:
        return result
    about = dict(result.about)
    if findings.protocol:
        about["protocol"] = findings.protocol
    closing = {"total": _total(findings), **result.findings, "counted_as": _COUNTED_AS}
    result = result._replace(about=about, findings=closing)
    if not findings.servers:
        return result
    tables = {"servers": table_of(ServerSize, findings.servers), **result.tables}
    return result._replace(tables=tables, views=[_view(findings.servers), *result.views])


def present_without_tools(name: str, servers: Sequence[ServerSize], provenance: dict[str, Any]) -> Result:
    """For a configuration in which no server gave a tool, so that there are no strategies to weigh."""
    tokens = sum(each.tokens or 0 for each in servers)
    return Result(
        "disclosure",
        provenance,
        tables={"servers": table_of(ServerSize, servers)},
        about={"surface": name},
        views=[_view(servers)],
        findings={"total": f"{tokens:,} tokens for no tools{_out_of(servers)}"},
        failed=any(each.status is Status.FAILED for each in servers),
    )


def _view(servers: Sequence[ServerSize]) -> View:
    columns = ["server", "tools", "tokens"]
    if any(each.why for each in servers):
        columns += ["status", "why"]
    return View("servers", columns, len(servers), bar="tokens", title="Servers")


def _total(findings: DisclosureFindings) -> str:
    totals = findings.totals
    line = f"{totals.manifest:,} tokens for {plural(totals.commands, 'tool')}{_out_of(findings.servers)}"
    if not totals.instructions:
        return line
    return (
        f"{line}: {totals.manifest - totals.instructions:,} of definitions and {totals.instructions:,} of instructions"
    )


def _out_of(servers: Sequence[ServerSize]) -> str:
    if not servers:
        return ""
    listed = sum(each.status is Status.OK for each in servers)
    everything = plural(len(servers), "server")
    return f" from {everything}" if listed == len(servers) else f" from {listed} of {everything}"
