"""Codex rollouts, from the oldest form, with bare items and no usage, to commands wrapped in JavaScript."""

import os
import re
from datetime import datetime
from typing import Any, NamedTuple

from axibench.model.session import Request, Session
from axibench.readers.transcripts.base import Context, Reader, Record, loaded, moment, text_of
from axibench.readers.transcripts.usage import openai_usage

_CALLS = ("function_call", "custom_tool_call", "local_shell_call")
_RESULTS = tuple(f"{kind}_output" for kind in _CALLS)
_IN_JAVASCRIPT = re.compile(
    r"""exec_command\(\s*\{[^}]*?\bcmd["']?\s*:\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`)"""
)
_EXIT = re.compile(r"(?m)^(?:Process exited with code|Exit code:) (-?\d+)|^Script (failed)")


class _Printed(NamedTuple):
    """A result without Codex's wrapper."""

    body: str
    failed: bool


class Codex(Reader):
    name = "Codex"

    @staticmethod
    def folders() -> list[str]:
        home = os.environ.get("CODEX_HOME") or "~/.codex"
        return [os.path.join(home, name) for name in ("sessions", "archived_sessions")]

    @staticmethod
    def recognises(record: Record) -> bool:
        kind = record.get("type")
        wrapped = kind in ("session_meta", "response_item", "turn_context", "event_msg") and "payload" in record
        return wrapped or kind in _CALLS or "record_type" in record

    def __init__(self) -> None:
        self._context = Context()
        self._id = self._parent = self._model = ""
        self._began = 0.0
        self._replaying: bool | None = None  # None where the log gives no way to tell
        self._total: object = None
        self._turns: list[Request] = []  # stand-ins for the requests, for a log with no usage
        self._turn_of_call: list[int] = []
        self._answered = True

    def feed(self, record: Record) -> None:
        item = record.get("payload", record)
        kind, time = item.get("type") or record.get("type"), moment(record.get("timestamp"))
        if record.get("type") == "session_meta" and not self._id:  # a fork repeats its parent's
            self._id, self._parent = str(item.get("id", "")), str(item.get("forked_from_id") or "")
            self._began = datetime.fromisoformat(item["timestamp"]).timestamp() if item.get("timestamp") else 0.0
        elif kind in ("turn_context", "task_started"):
            self._model = str(item.get("model") or self._model)
            # A turn's id is a version 7 UUID, which starts with its time: earlier than the fork, if it is replayed.
            stamp = re.match(r"([0-9a-f]{8})-([0-9a-f]{4})-7", str(item.get("turn_id")))
            if self._parent and stamp and self._began:
                self._replaying = int(stamp[1] + stamp[2], 16) / 1000 < self._began
        elif kind == "compacted":
            self._context.epoch += 1
        elif kind == "token_count" and item.get("info"):
            self._count(item["info"], time)
        elif record.get("type") != "event_msg":
            self._item(item, kind, time)

    def _count(self, info: Record, time: str) -> None:
        """A count is often repeated. It is a request only when the running total moves."""
        total, usage = openai_usage(info["total_token_usage"]), openai_usage(info["last_token_usage"])
        if total != self._total and any(usage):
            mark = "/".join(map(str, total))
            original = f"{self._parent}/{mark}" if self._parent and self._replaying is None else ""
            request = Request(mark, self._model, usage, time, self._context.epoch, bool(self._replaying), original)
            self._context.requests.append(request)
        self._total = total

    def _item(self, item: Record, kind: object, time: str) -> None:
        context = self._context
        if self._answered and (kind in _CALLS or item.get("role") == "assistant"):
            self._turns.append(Request(str(len(self._turns)), self._model, None, time, context.epoch))
            self._answered = False
        if kind in _CALLS and not context.knows(str(item["call_id"])):
            arguments = loaded(item["arguments"]) if "arguments" in item else item.get("input", item.get("action"))
            command = _shell_lines(arguments) if item.get("name") == "exec" else None
            context.call(
                str(item["call_id"]), str(item.get("name", "shell")), arguments, len(context.requests), command
            )
        elif kind in _RESULTS:
            output = text_of(item.get("output"))
            printed = _unwrapped(output)
            context.result(str(item["call_id"]), output, printed.body, printed.failed)
        self._answered = self._answered or kind in _RESULTS or item.get("role") == "user"
        while len(self._turn_of_call) < len(context.calls):
            self._turn_of_call.append(len(self._turns) - 1)

    def sessions(self, digest: str) -> list[Session]:
        context, id = self._context, self._id or digest
        if not context.requests:
            context.requests = self._turns
            context.calls = [
                call._replace(request=turn) for call, turn in zip(context.calls, self._turn_of_call, strict=True)
            ]
        context.requests = [
            each._replace(id=f"{id}/{each.id}", model=each.model or self._model) for each in context.requests
        ]
        return [context.session(id, "Codex")]


def _shell_lines(script: Any) -> str | None:
    """The commands that a piece of JavaScript runs."""
    if type(script) is not str:
        return None
    return "\n".join(map(_string_value, _IN_JAVASCRIPT.findall(script))) or None


def _string_value(literal: str) -> str:
    return str(loaded(literal)) if literal.startswith('"') else literal[1:-1]


def _unwrapped(output: str) -> _Printed:
    if output.startswith('{"output":') and type(old := loaded(output)) is dict and type(old.get("metadata")) is dict:
        return _Printed(str(old["output"]), failed=bool(old["metadata"].get("exit_code")))
    head, found, body = output.partition("\nOutput:\n")
    if not found and output.endswith("\nOutput:"):
        head, found = output, "Output:"
    if not found or "Wall time" not in head:
        return _Printed(output, failed=False)
    status = _EXIT.search(head)
    return _Printed(body, failed=bool(status and status[1] != "0"))
