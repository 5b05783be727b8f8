"""axibench check"""

from axibench.api.check import check
from axibench.cli import options
from axibench.cli.command import Call, Command, Option, Outcome


def run(call: Call) -> Outcome:
    return Outcome(check(command=call.command, **call.options))


COMMAND = Command(
    "[flags]",
    "It runs the commands and MCP servers named in axibench.toml, or [tool.axibench] in pyproject.toml.\n"
    "It exits 3 if one is over its token limit, or has grown since the committed snapshot.",
    ("axibench check --init -- mytool issue list", "axibench check -o summary.md", "axibench check --update"),
    (
        Option("--init", "", "write a first configuration and snapshot for the command after --"),
        Option("--mcp", "", "with --init: that command is a stdio MCP server"),
        Option("--update", "", "rewrite the snapshot"),
        options.CONFIG,
        *options.TOKENIZERS,
        options.TIMEOUT,
        *options.DISPLAY,
    ),
    run,
    most_sources=0,
)
