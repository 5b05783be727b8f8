"""Claude Code's logs: on disk, and from `claude -p --output-format stream-json`."""

import os
from collections import defaultdict

from axibench.model.session import Request, Session, Voice
from axibench.model.usage import billed, count_of
from axibench.readers.transcripts.anthropic_blocks import read_results, read_writing
from axibench.readers.transcripts.base import Reader, Record, blocks_of, fingerprint, moment, text_of
from axibench.readers.transcripts.claude_injected import read_attachment, read_user_text
from axibench.readers.transcripts.context import Context
from axibench.readers.transcripts.polls import CLAUDE_CODE, with_polls

_ROWS = ("assistant", "user", "system", "result", "attachment")
_MAIN = ""  # the name of the context that is no subagent's


class ClaudeCode(Reader):
    name = "Claude Code"

    @staticmethod
    def folders() -> list[str]:
        homes = os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude,~/.config/claude"
        return [os.path.join(home, "projects") for home in homes.split(",")]

    @staticmethod
    def recognises(record: Record) -> bool:
        """Cursor's stream has the same envelope with less in it, and Qwen Code's messages have `parts`."""
        kind, message = record.get("type"), record.get("message")
        if kind == "system":
            return "claude_code_version" in record or record.get("subtype") == "compact_boundary"
        if kind in ("attachment", "progress"):
            return "sessionId" in record
        if kind not in ("user", "assistant") or type(message) is not dict or "parts" in message:
            return False
        if "sessionId" in record or "parent_tool_use_id" in record or "usage" in message:
            return True
        return _has_block(message, "tool_use") or _has_block(message, "tool_result")

    def __init__(self) -> None:
        self._contexts: dict[str, Context] = defaultdict(Context)
        self._requests: dict[tuple[str, str], int] = {}
        self._written: dict[int, list[object]] = defaultdict(list)  # by each request since the last `result` event
        self._nameless: dict[tuple[str, int], str] = {}  # a fingerprint of the row of each request that has no id
        self._compacted: dict[str, set[int]] = defaultdict(set)  # the requests that the provider compacted
        self._rows: set[str] = set()  # whose text has been read: a resumed log repeats rows
        self._last_stated: object = None  # the rows of a response often repeat its usage, which is then read once
        self._stamp: object = None  # the latest, as logged. Only a request needs it read.
        self._id = self._time = ""
        self._usd: float | None = None

    @property
    def has_id(self) -> bool:
        return bool(self._id)

    def feed(self, record: Record) -> None:
        kind = record.get("type")
        inline = kind == "progress" and record["data"].get("type") == "agent_progress"
        if kind not in _ROWS and not inline:
            return
        self._id = self._id or str(record.get("sessionId") or record.get("session_id") or "")
        self._stamp = record.get("timestamp") or self._stamp
        if inline:  # a subagent's row, logged inside its parent's
            self._row(record["data"]["message"], str(record["data"].get("agentId") or record["parentToolUseID"]))
        else:
            side = record.get("parent_tool_use_id") or (record.get("isSidechain") and record.get("agentId", "side"))
            self._row(record, str(side or _MAIN))

    def _row(self, row: Record, name: str) -> None:
        kind = row.get("type")
        if kind == "assistant":
            self._assistant(row, name)
        elif kind == "user":
            content = row["message"]["content"]
            results = read_results(self._contexts[name], content)
            if (not results or results < len(content)) and self._is_new(row):
                read_user_text(self._contexts[name], row)
        elif kind == "result":
            self._settle(row)
        elif row.get("subtype") == "compact_boundary":
            self._contexts[name].epoch += 1
        elif kind == "attachment" and self._is_new(row):
            read_attachment(self._contexts[name], row["attachment"])
        elif row.get("subtype") == "local_command" and self._is_new(row):
            self._contexts[name].passage(Voice.REMINDER, text_of(row.get("content")))

    def _is_new(self, row: Record) -> bool:
        id = str(row.get("uuid") or "")
        repeated = id in self._rows
        self._rows.add(id)
        return not (id and repeated)

    def _assistant(self, record: Record, name: str) -> None:
        """A response is a row for each block, each with usage."""
        message, context = record["message"], self._contexts[name]
        if message.get("model") == "<synthetic>":
            return
        id = str(message.get("id") or record.get("requestId") or record.get("uuid") or "")
        if not id:
            self._nameless[name, len(context.requests)] = fingerprint(record)
        index = self._request(id, message, name)
        content = message.get("content")
        if name == _MAIN and "session_id" in record:
            self._written[index].append(content)
        has_writing = type(content) is not list
        for block in blocks_of(content):
            if block.get("type") != "tool_use":
                has_writing = True
            elif not context.knows(call := str(block["id"])):
                context.call(call, str(block["name"]), block.get("input"), index)
        if has_writing and self._is_new(record):
            read_writing(context, content, index)

    def _request(self, id: str, message: Record, name: str) -> int:
        """The index of the request that a row belongs to. The row with the most output has its true usage."""
        context = self._contexts[name]
        stated = (name, id, message.get("model"), message.get("usage"))
        if id and stated == self._last_stated:
            return self._requests[name, id]
        self._time = moment(self._stamp) or self._time
        row = billed(
            Request(id, str(message.get("model") or ""), None, self._time, context.epoch), message.get("usage")
        )
        index = self._requests.setdefault((name, id), len(context.requests)) if id else len(context.requests)
        if index == len(context.requests):
            context.requests.append(row)
        elif row.usage and _output(row) >= _output(first := context.requests[index]):
            context.requests[index] = row._replace(time=first.time, epoch=first.epoch)
        if _was_compacted(message) and index not in self._compacted[name]:
            self._compacted[name].add(index)
            context.epoch += 1
            context.requests[index] = context.requests[index]._replace(epoch=context.epoch)
        self._last_stated = stated
        return index

    def _settle(self, record: Record) -> None:
        """Streamed output counts are placeholders. The `result` event's total is shared out by length of content."""
        if type(record.get("total_cost_usd")) in (int, float):
            self._usd = record["total_cost_usd"]
        requests = self._contexts[_MAIN].requests
        streamed = {index: usage for index in self._written if (usage := requests[index].usage)}
        missing = count_of(record.get("usage"), "output_tokens") - sum(usage.output for usage in streamed.values())
        if missing > 0:
            lengths = {index: sum(len(str(content)) for content in self._written[index]) for index in streamed}
            length = sum(lengths.values())
            for index, usage in streamed.items():
                portion = missing * lengths[index] // length
                requests[index] = requests[index]._replace(usage=usage._replace(output=usage.output + portion))
                missing -= portion
                length -= lengths[index]
        self._written.clear()

    def sessions(self, digest: str) -> list[Session]:
        for name, context in self._contexts.items():
            context.calls[:] = with_polls(context.calls, CLAUDE_CODE)
            context.requests[:] = [
                each if each.id else each._replace(id=f"{digest}/{name}/{index}/{self._nameless[name, index]}")
                for index, each in enumerate(context.requests)
            ]
        contexts = self._contexts or {_MAIN: Context()}
        return [
            context.session(self._id or digest, "Claude Code", self._usd if name == _MAIN else None)
            for name, context in contexts.items()
        ]


def _output(request: Request) -> int:
    own = request.usage.output if request.usage else 0
    return own + sum(charge.usage.output for charge in request.extras)


def _has_block(message: Record, kind: str) -> bool:
    return any(type(block) is dict and block.get("type") == kind for block in blocks_of(message.get("content")))


def _was_compacted(message: Record) -> bool:
    """By the provider, before it answered."""
    iterations = blocks_of((message.get("usage") or {}).get("iterations"))
    return "compaction" in [each.get("type") for each in iterations]
