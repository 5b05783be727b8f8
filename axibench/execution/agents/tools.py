"""The built-in agent's tools: a shell, and those of the condition's MCP servers."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, NamedTuple

from axibench.execution import mcp
from axibench.execution.arena import Arena
from axibench.model.chat import Message, Role, Tool, ToolUse
from axibench.model.errors import AxibenchError
from axibench.model.run import Stop
from axibench.model.session import MCP_PREFIX

SHELL = Tool(
    "bash",
    "Run a command line in a new bash shell, in the working folder.",
    {"type": "object", "properties": {"command": {"type": "string"}}, "required": ["command"]},
)
LONGEST_RESULT = 30_000  # characters; Claude Code cuts at the same length
COMMAND_SECONDS = 120.0  # so that one command that hangs need not end the run
_MOST_BYTES = 2**23  # of a command's output; one that prints more, such as `yes`, is ended
_NOT_IN_AN_ARGUMENT = re.compile(r"[\x00\ud800-\udfff]")  # JSON can spell these
_LONGEST_NAME = 64  # OpenAI's limit for a tool


class _Result(NamedTuple):
    text: str
    failed: bool


class _Served(NamedTuple):
    connection: mcp.Connection
    name: str  # as its server knows it


class Tools:
    def __init__(self, arena: Arena) -> None:
        self.offered = [SHELL]
        self.instructions: list[str] = []  # those of the servers
        self._arena = arena
        self._served: dict[str, _Served] = {}

    def add_server(self, server: str, connection: mcp.Connection) -> None:
        listing = connection.listing()
        if listing.instructions:
            self.instructions.append(listing.instructions)
        for tool in listing.tools:
            name = re.sub(r"[^A-Za-z0-9_-]", "_", f"{MCP_PREFIX}{server}__{tool['name']}")[:_LONGEST_NAME]
            if name in self._served:
                raise AxibenchError(f"two MCP tools would both be named {name}", "Shorten the server's name")
            self._served[name] = _Served(connection, tool["name"])
            self.offered.append(Tool(name, tool.get("description") or "", tool["inputSchema"]))

    def answer(self, call: ToolUse) -> Message:
        """A call that is wrong is the model's mistake, and it is told so."""
        if call.arguments is None:
            result = _Result("The arguments are not a JSON object.", failed=True)
        elif call.name == SHELL.name:
            result = self._shell(call.arguments.get("command"))
        elif call.name in self._served:
            result = _call(self._served[call.name], call.arguments)
        else:
            result = _Result(f"There is no tool named {call.name}.", failed=True)
        return Message(Role.TOOL, _cut(result.text) or "(no output)", call_id=call.id, failed=result.failed)

    def _shell(self, command: object) -> _Result:
        if not isinstance(command, str) or _NOT_IN_AN_ARGUMENT.search(command):
            return _Result("`command` must be a command line.", failed=True)
        run = self._arena.run(["bash", "-c", command], COMMAND_SECONDS, _MOST_BYTES)
        if run.stopped and run.stopped.reason is Stop.MISSING:
            raise AxibenchError(f"bash {run.stopped.message}")
        if run.stopped:
            return _Result(f"The command {run.stopped.message}\n{run.output}", failed=True)
        if run.exit_code:
            return _Result(f"Exit code {run.exit_code}\n{run.output}", failed=True)
        return _Result(run.output, failed=False)


@contextmanager
def open_tools(arena: Arena, timeout: float) -> Iterator[Tools]:
    tools = Tools(arena)
    with ExitStack() as stack:
        for server in arena.servers:
            start = partial(arena.start, server.argv, env=server.env, takes_input=True)
            try:
                connection = stack.enter_context(mcp.connect(server, timeout, start))
            except AxibenchError as error:  # its own advice names options that a trial does not have
                fix = "Check that it is a stdio MCP server, and that `readable` names the folders that it needs"
                raise AxibenchError(error.cause, fix) from None
            tools.add_server(server.name, connection)
        yield tools


def _call(tool: _Served, arguments: Mapping[str, Any]) -> _Result:
    try:
        result = tool.connection.call(tool.name, arguments)
    except AxibenchError as error:  # a server may refuse bad arguments with an error of the protocol
        return _Result(error.cause, failed=True)
    blocks = [block.get("resource", block) for block in result.get("content", ())]
    text = "\n".join(block["text"] for block in blocks if "text" in block)
    if not text and result.get("structuredContent") is not None:
        text = json.dumps(result["structuredContent"], ensure_ascii=False, separators=(",", ":"))
    return _Result(text, failed=bool(result.get("isError")))


def _cut(text: str) -> str:
    """Keeps both ends: a count tends to come first, and an error or a hint last."""
    if len(text) <= LONGEST_RESULT:
        return text
    half = LONGEST_RESULT // 2
    return f"{text[:half]}\n[{len(text) - LONGEST_RESULT} characters cut]\n{text[-half:]}"
