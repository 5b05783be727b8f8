"""What the readers of agent logs share: pairing each result with its call, and the parts of a message."""

import json
import re
from datetime import UTC, datetime
from typing import Any, Protocol

from axibench.model.session import Call, Invocation, Request, Session, Usage
from axibench.readers.shell import invocation

Record = dict[str, Any]

_SHELL_TOOLS = re.compile(r"(?i)(?:^|[._])(?:bash|shell|terminal|exec|execute|cmd|command|powershell)(?:$|_)")
_CUT_BY_HARNESS = re.compile(
    r"<persisted-output>|\.\.\. \[\d+ (?:lines|characters) truncated\]|…\d+ (?:tokens|chars) truncated…"
)


class Reader(Protocol):
    """Reads one log, a record at a time. A record of the wrong shape may raise: it is counted as skipped."""

    @staticmethod
    def recognises(record: Record) -> bool: ...
    def feed(self, record: Record) -> None: ...
    def sessions(self, digest: str) -> list[Session]:
        """`digest` identifies the log's content, for logs that have no ids of their own."""


class Context:
    """One context window, as it is being read."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.calls: list[Call] = []
        self.epoch = 0
        self._latest: dict[str, int] = {}

    def call(self, id: str, tool: str, arguments: Any, request: int, command: Any = None) -> None:
        members = arguments if type(arguments) is dict else {"input": arguments}
        if command is None and _SHELL_TOOLS.search(tool) and not tool.startswith("mcp__"):
            command = members.get("command") or members.get("cmd")
        if type(command) is list:
            command = tuple(map(str, command))
        ran = invocation(command) if command and type(command) in (str, tuple) else Invocation(tool[:120])
        values = tuple(each if type(each) is str else json.dumps(each, ensure_ascii=False) for each in members.values())
        if id in self._latest and not self.knows(id):  # its result was logged first
            at = self._latest[id]
            self.calls[at] = self.calls[at]._replace(invocation=ran, arguments=values, request=request, orphan=False)
        else:
            self._latest[id] = len(self.calls)
            self.calls.append(Call(id, id, ran, values, request))

    def knows(self, id: str) -> bool:
        return id in self._latest and not self.calls[self._latest[id]].orphan

    def result(self, id: str, output: str, body: str | None = None, failed: bool = False) -> None:
        if id not in self._latest:
            self._latest[id] = len(self.calls)
            self.calls.append(
                Call(id, id, Invocation("(call not in the log)"), (), len(self.requests) - 1, orphan=True)
            )
        cut = ("truncated" in output or "<persisted" in output) and bool(_CUT_BY_HARNESS.search(output))
        at, body = self._latest[id], output if body is None else body
        self.calls[at] = self.calls[at]._replace(output=output, body=body, failed=failed, cut=cut)

    def session(self, id: str, harness: str, stated_usd: float | None = None) -> Session:
        return Session(id, harness, self.requests, self.calls, stated_usd)

    def anonymous(self, digest: str, harness: str) -> Session:
        """For a log whose ids, if any, are not unique beyond it."""
        requests = [request._replace(id=f"{digest}/{index}") for index, request in enumerate(self.requests)]
        calls = [call._replace(key=f"{digest}/{index}") for index, call in enumerate(self.calls)]
        return Session(digest, harness, requests, calls)


def text_of(content: Any) -> str:
    """The text of a message's content. An image is billed by its size, never as text."""
    if type(content) is list:
        parts = (part if type(part) is str else part.get("text") for part in content)
        return "\n".join(part.removesuffix("\n") if len(content) > 1 else part for part in parts if type(part) is str)
    return content if type(content) is str else "" if content is None else json.dumps(content, ensure_ascii=False)


def loaded(arguments: Any) -> Any:
    """Arguments that are JSON in a string."""
    try:
        return json.loads(arguments) if type(arguments) is str else arguments
    except (ValueError, RecursionError):
        return arguments


def count_of(usage: Any, *names: str) -> int:
    value = next((usage[name] for name in names if usage and usage.get(name)), 0)
    if type(value) not in (int, float) or not 0 <= value < 2**53 or value % 1:
        raise ValueError("a token count is not a whole number")
    return int(value)  # pandas writes 12 as 12.0


def anthropic_usage(usage: Record) -> Usage:
    names = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
    hour = count_of(usage.get("cache_creation"), "ephemeral_1h_input_tokens")
    return Usage(*(count_of(usage, name) for name in names))._replace(cache_write_1h=hour)


def openai_usage(usage: Record) -> Usage:
    """OpenAI's input count includes what was cached."""
    details = usage.get("prompt_tokens_details") or usage.get("input_tokens_details")
    read = count_of(usage, "cached_input_tokens") or count_of(details, "cached_tokens")
    written = count_of(usage, "cache_write_input_tokens")
    fresh = max(0, count_of(usage, "input_tokens", "prompt_tokens") - read - written)
    return Usage(fresh, written, read, count_of(usage, "output_tokens", "completion_tokens"))


def api_usage(usage: Any) -> Usage | None:
    """As either API reports it. In any other shape it is unknown, not zero."""
    if usage and not usage.keys().isdisjoint(("prompt_tokens", "cached_input_tokens", "input_tokens_details")):
        return openai_usage(usage)
    return anthropic_usage(usage) if usage and "input_tokens" in usage else None


def moment(stamp: Any) -> str:
    """A timestamp in UTC, so that two can be compared as text."""
    if type(stamp) is not str:
        return ""
    try:
        parsed = datetime.fromisoformat(stamp)
    except ValueError:
        return ""
    return (parsed.astimezone(UTC) if parsed.tzinfo else parsed).isoformat()[:19]
