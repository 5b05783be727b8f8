"""One record of a pi log -> what it adds to the context."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from axibench.model.session import Request, Usage, Voice
from axibench.model.usage import count_of, has_counts
from axibench.readers.transcripts.base import (
    Record,
    blocks_of,
    fingerprint,
    moment,
    text_of,
    words_of,
)

_SHELL_WRAPPER = re.compile(
    r"\A\(no output\)|\n\n\[Showing [^\n]*\]"
    r"|(?:\A|\n\n)Command (?:exited with code \d+|aborted|timed out after \d+ seconds)\Z"
)


class _Text(NamedTuple):
    voice: Voice
    text: str


class _Call(NamedTuple):
    id: str
    tool: str
    arguments: Any


class _Result(NamedTuple):
    id: str
    output: str
    body: str
    failed: bool
    cut: bool


class Entry(NamedTuple):
    """What an entry adds to the context."""

    request: Request | None = None
    texts: Sequence[_Text] = ()
    calls: Sequence[_Call] = ()
    result: _Result | None = None
    compacts: bool = False
    usd: float = 0.0  # pi's own figure for the request; 0 where it has no price


def entry_of(record: Record, place: str) -> Entry | None:
    """`place` names the record's position, for one that has no time to tell it from others."""
    match record["type"]:
        case "message" | "message_end":
            message = record["message"]
            return _message(message, message.get("timestamp") or record.get("timestamp") or place)
        case "compaction":
            return _summary(record, record.get("timestamp") or place)._replace(compacts=True)
        case "compaction_end" | "auto_compaction_end" if record.get("result"):
            return _summary(record["result"], place)._replace(compacts=True)
        case "branch_summary":
            return _summary(record, record.get("timestamp") or place)
        case "custom_message":
            return _said(Voice.HOOK, record.get("content"))
    return None


def _message(message: Record, stamp: Any) -> Entry | None:
    match message["role"]:
        case "assistant":
            return _response(message, stamp)
        case "toolResult":
            return Entry(result=_result(message))
        case "user":
            return _said(Voice.PROMPT, message.get("content"))
        case "bashExecution" if not message.get("excludeFromContext"):  # run by the user, so no tool call
            return _said(Voice.PROMPT, f"{message.get('command', '')}\n{message.get('output', '')}")
        case "custom" | "hookMessage":
            return _said(Voice.HOOK, message.get("content"))
    return None


def _response(message: Record, stamp: Any) -> Entry | None:
    if not message.get("content") and not _usage(message.get("usage")):  # it failed before the model answered
        return None
    texts, calls = [], []
    for block in blocks_of(message.get("content")):
        if block.get("type") == "toolCall":
            calls.append(_Call(str(block["id"]), str(block["name"]), block.get("arguments")))
        elif block.get("type") == "thinking":
            texts.append(_Text(Voice.REASONING, text_of(block.get("thinking"))))
        elif block.get("type") == "text":
            texts.append(_Text(Voice.REPLY, text_of(block.get("text"))))
    return _billed(Entry(texts=texts, calls=calls), message, stamp)


def _summary(record: Record, stamp: Any) -> Entry:
    """Only later versions of pi log the request that wrote it."""
    entry = _said(Voice.SUMMARY, record.get("summary"))
    return _billed(entry, record, stamp) if _usage(record.get("usage")) else entry


def _billed(entry: Entry, source: Record, stamp: Any) -> Entry:
    """The request's id comes from its content: the stream has no entry ids, and version 1 files get random ones."""
    counts = source.get("usage") or {}
    usage = _usage(counts)
    request = Request(
        id=fingerprint(stamp, usage, entry.texts, entry.calls),
        model=str(source.get("model") or ""),
        usage=usage,
        time=moment(stamp),
        provider=str(source.get("provider") or ""),
        reasoning=count_of(counts, "reasoning") or None,
    )
    cost = counts.get("cost")
    if type(cost) is dict and type(cost.get("total")) in (int, float):
        return entry._replace(request=request, usd=cost["total"])
    return entry._replace(request=request)


def _said(voice: Voice, content: Any) -> Entry:
    return Entry(texts=[_Text(voice, words_of(content))])


def _result(message: Record) -> _Result:
    output, details = text_of(message.get("content")), message.get("details")
    is_shell = message.get("toolName") == "bash"
    cut = type(details) is dict and bool(details.get("truncation"))
    if is_shell and "\n\n[Showing " in output:  # a command that failed has no details
        cut = True
    body = _SHELL_WRAPPER.sub("", output) if is_shell else output
    return _Result(str(message["toolCallId"]), output, body, bool(message.get("isError")), cut)


def _usage(counts: Any) -> Usage | None:
    """pi writes zeros where it was told nothing."""
    if not has_counts(counts, "input", "output"):
        return None
    usage = Usage(
        input=count_of(counts, "input"),
        cache_write=count_of(counts, "cacheWrite"),
        cache_read=count_of(counts, "cacheRead"),
        output=count_of(counts, "output"),
        cache_write_1h=count_of(counts, "cacheWrite1h"),
    )
    return usage if any(usage) else None
