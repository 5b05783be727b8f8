"""The messages of one OpenCode session -> its requests, calls and passages.

OpenCode 1 keeps a message as `{info, parts}`. OpenCode 2 keeps it flat, with its parts under `content`.
"""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from axibench.model.session import Request, Usage, Voice
from axibench.model.usage import count_of, has_counts
from axibench.readers.transcripts.base import Record, fingerprint, moment, text_of
from axibench.readers.transcripts.context import Context

_SHELL_WRAPPER = re.compile(
    r"\A\(no output\)|\A\.\.\.output truncated\.\.\.\n\nFull output saved to: [^\n]*\n\n"
    r"|\n\n<(?:bash|shell)_metadata>\n[^<]*</(?:bash|shell)_metadata>\Z"
)
_SHELL_TOOLS = ("bash", "shell")
_FLAT_VOICES = {"user": Voice.PROMPT, "synthetic": Voice.REMINDER, "system": Voice.REMINDER, "skill": Voice.SKILL}


class _Author(NamedTuple):
    """What the requests of one message share."""

    model: str
    provider: str
    created: float  # milliseconds since 1970
    is_summary: bool


class _Step(NamedTuple):
    """One request, and what it wrote."""

    parts: list[Record]
    bill: Record  # the record that has its `tokens` and `cost`; empty if it never finished


class Thread:
    """One of OpenCode's sessions. A subagent has its own."""

    def __init__(self, info: Record) -> None:
        self.context = Context()
        self.parent = str(info.get("parentID") or "")
        self.usd = 0.0
        self.is_fork = False
        self._created = _created(info)

    def read(self, message: Record) -> None:
        if "info" in message:
            self._read_nested(message["info"], message["parts"])
        else:
            self._read_flat(message)

    def _read_nested(self, info: Record, parts: list[Record]) -> None:
        if info["role"] == "user":
            for part in parts:
                if part.get("type") == "text" and not part.get("ignored"):
                    voice = Voice.REMINDER if part.get("synthetic") else Voice.PROMPT
                    self.context.passage(voice, text_of(part.get("text")))
            return
        author = _Author(
            model=str(info.get("modelID") or ""),
            provider=str(info.get("providerID") or ""),
            created=_created(info),
            is_summary=info.get("summary") is True,
        )
        if any(part.get("type") in ("step-start", "step-finish") for part in parts):
            for step in _steps(parts):
                self._request(author, step)
        elif _usage(info.get("tokens")):
            self._request(author, _Step(parts, info))
        else:  # a command that the user ran, which took no request
            self._parts(author, parts)
        if author.is_summary and not info.get("error"):
            self.context.epoch += 1

    def _read_flat(self, message: Record) -> None:
        kind, model = message["type"], message.get("model") or {}
        if kind in _FLAT_VOICES:
            self.context.passage(_FLAT_VOICES[kind], text_of(message.get("text")))
        elif kind in ("assistant", "compaction"):
            author = _Author(
                model=str(model.get("id") or ""),
                provider=str(model.get("providerID") or ""),
                created=_created(message),
                is_summary=kind == "compaction",
            )
            self._request(author, _Step(message.get("content") or [], message))
            if author.is_summary and message.get("status", "completed") == "completed":
                self.context.passage(Voice.SUMMARY, text_of(message.get("summary")))
                self.context.epoch += 1

    def _request(self, author: _Author, step: _Step) -> None:
        tokens, context = step.bill.get("tokens"), self.context
        usage = _usage(tokens)
        if not usage and not step.parts:  # refused or stopped before the model answered
            return
        # A fork gives its copies new ids, but keeps their times, their order and their counts.
        calls = [_call_id(part) for part in step.parts if part.get("type") == "tool"]
        id = fingerprint(author.created, len(context.requests), author.model, usage, calls)
        reasoning = count_of(tokens, "reasoning") or None  # 0 also where the provider does not say
        time = moment(author.created or None)
        context.requests.append(
            Request(id, author.model, usage, time, context.epoch, provider=author.provider, reasoning=reasoning)
        )
        self.is_fork = self.is_fork or author.created < self._created
        if type(step.bill.get("cost")) in (int, float):
            self.usd += step.bill["cost"]
        self._parts(author, step.parts)

    def _parts(self, author: _Author, parts: list[Record]) -> None:
        for part in parts:
            kind = part.get("type")
            if kind == "tool":
                self._tool(part)
            elif kind == "reasoning":
                self.context.passage(Voice.REASONING, text_of(part.get("text")))
            elif kind == "text":
                self.context.passage(Voice.SUMMARY if author.is_summary else Voice.REPLY, text_of(part.get("text")))

    def _tool(self, part: Record) -> None:
        context, state, id = self.context, part["state"], _call_id(part)
        tool, metadata = str(part.get("tool") or part["name"]), state.get("metadata") or {}
        context.call(id, tool, state.get("input"), len(context.requests) - 1)
        output = _output(state, metadata)
        if output is not None:
            body = _SHELL_WRAPPER.sub("", output) if tool in _SHELL_TOOLS else output
            failed = state.get("status") == "error" or bool(metadata.get("exit"))
            context.result(id, output, body, failed, cut=metadata.get("truncated") is True)


def _created(record: Record) -> float:
    """0 if it cannot be read, which is no reason to lose the request."""
    created = (record.get("time") or {}).get("created")
    return created if isinstance(created, int | float) else 0


def _steps(parts: list[Record]) -> Iterator[_Step]:
    """The message's own `tokens` repeat those of its last step, so they are left alone."""
    written: list[Record] = []
    for part in parts:
        if part.get("type") == "step-finish":
            yield _Step(written, part)
            written = []
        elif part.get("type") in ("text", "reasoning", "tool"):
            written.append(part)
    yield _Step(written, {})


def _call_id(part: Record) -> str:
    return str(part.get("callID") or part["id"])


def _output(state: Record, metadata: Record) -> str | None:
    """What the model saw. A call that is still running has nothing."""
    if state.get("status") in ("pending", "streaming", "running"):
        return None
    if state.get("status") == "error":
        if metadata.get("interrupted") and "output" in metadata:
            return text_of(metadata["output"])
        error = state.get("error")
        return text_of(error.get("message", error) if type(error) is dict else error)
    return text_of(state.get("output", state.get("content", state)))


def _usage(tokens: Any) -> Usage | None:
    """OpenCode writes zeros where it was told nothing."""
    if not has_counts(tokens, "input", "output"):
        return None
    usage = Usage(
        input=count_of(tokens, "input"),
        cache_write=count_of(tokens.get("cache"), "write"),
        cache_read=count_of(tokens.get("cache"), "read"),
        output=count_of(tokens, "output"),
    )
    includes_reasoning = count_of(tokens, "total") == usage.context + usage.output
    if not includes_reasoning:
        usage = usage._replace(output=usage.output + count_of(tokens, "reasoning"))
    return usage if any(usage) else None
