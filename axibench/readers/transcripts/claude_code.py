"""Claude Code's logs: on disk, and from `claude -p --output-format stream-json`."""

import os
import re
from collections import defaultdict

from axibench.model.session import Request, Session
from axibench.readers.transcripts.base import Context, Reader, Record, blocks_of, moment, text_of
from axibench.readers.transcripts.usage import billed, count_of

_WRAPPER = re.compile(
    r"(?s)\AExit code \d+\n|\A\(Bash completed with no output\)"
    r"|(?:(?<!\n)\n+)?<system-reminder>.*</system-reminder>\s*\Z"
)
_MAIN = ""  # the name of the context that is no subagent's


class ClaudeCode(Reader):
    name = "Claude Code"

    @staticmethod
    def folders() -> list[str]:
        homes = os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude,~/.config/claude"
        return [os.path.join(home, "projects") for home in homes.split(",")]

    @staticmethod
    def recognises(record: Record) -> bool:
        spoken = record.get("type") in ("user", "assistant") and type(record.get("message")) is dict
        return spoken or (record.get("type") == "system" and record.get("subtype") == "init")

    def __init__(self) -> None:
        self._contexts: dict[str, Context] = defaultdict(Context)
        self._requests: dict[tuple[str, str], int] = {}
        self._written: dict[int, int] = defaultdict(int)  # characters of each request since the last `result` event
        self._id = self._time = ""
        self._usd: float | None = None

    def feed(self, record: Record) -> None:
        kind = record.get("type")
        if kind not in ("assistant", "user", "system", "result"):
            return
        self._id = self._id or str(record.get("sessionId") or record.get("session_id") or "")
        self._time = moment(record.get("timestamp")) or self._time
        side = record.get("parent_tool_use_id") or (record.get("isSidechain") and record.get("agentId", "side"))
        name = str(side or _MAIN)
        if kind == "assistant":
            self._assistant(record, name)
        elif kind == "user":
            read_results(self._contexts[name], record["message"]["content"])
        elif kind == "result":
            self._settle(record)
        elif record.get("subtype") == "compact_boundary":
            self._contexts[name].epoch += 1

    def _assistant(self, record: Record, name: str) -> None:
        """A response is a row for each block, each with usage. The row with the most output is the true one."""
        message, context = record["message"], self._contexts[name]
        if message.get("model") == "<synthetic>":
            return
        id = str(message.get("id") or record.get("requestId") or record.get("uuid") or "")
        row = billed(Request(id, str(message.get("model") or ""), None, self._time, context.epoch), message.get("usage"))
        index = self._requests.setdefault((name, id), len(context.requests)) if id else len(context.requests)
        if index == len(context.requests):
            context.requests.append(row)
        elif row.usage and _output(row) >= _output(first := context.requests[index]):
            context.requests[index] = row._replace(time=first.time, epoch=first.epoch)
        if name == _MAIN and "session_id" in record:
            self._written[index] += len(str(message.get("content")))
        for block in blocks_of(message.get("content")):
            if block.get("type") == "tool_use" and not context.knows(str(block["id"])):
                context.call(str(block["id"]), str(block["name"]), block.get("input"), index)

    def _settle(self, record: Record) -> None:
        """Streamed output counts are placeholders. The `result` event's total is shared out by length of content."""
        if type(record.get("total_cost_usd")) in (int, float):
            self._usd = record["total_cost_usd"]
        requests = self._contexts[_MAIN].requests
        streamed = {index: usage for index in self._written if (usage := requests[index].usage)}
        missing = count_of(record.get("usage"), "output_tokens") - sum(usage.output for usage in streamed.values())
        length = sum(self._written[index] for index in streamed)
        if missing > 0:
            for index, usage in streamed.items():
                portion = missing * self._written[index] // length
                requests[index] = requests[index]._replace(usage=usage._replace(output=usage.output + portion))
                missing -= portion
                length -= self._written[index]
        self._written.clear()

    def sessions(self, digest: str) -> list[Session]:
        for name, context in self._contexts.items():
            context.requests[:] = [
                request._replace(id=request.id or f"{digest}/{name}/{index}")
                for index, request in enumerate(context.requests)
            ]
        contexts = self._contexts or {_MAIN: Context()}
        return [
            context.session(self._id or digest, "Claude Code", self._usd if name == _MAIN else None)
            for name, context in contexts.items()
        ]


def _output(request: Request) -> int:
    own = request.usage.output if request.usage else 0
    return own + sum(charge.usage.output for charge in request.extras)


def read_results(context: Context, content: object) -> None:
    """The tool results in an Anthropic user message."""
    for block in blocks_of(content):
        if block.get("type") == "tool_result":
            output = text_of(block.get("content"))
            wrapped = output.startswith(("Exit code", "(Bash")) or output.rstrip().endswith("</system-reminder>")
            context.result(
                str(block["tool_use_id"]),
                output,
                _WRAPPER.sub("", output) if wrapped else None,
                bool(block.get("is_error")),
            )
