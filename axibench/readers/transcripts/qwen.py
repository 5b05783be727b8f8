"""Qwen Code's logs on disk: rows like Claude Code's, around messages like Gemini's."""

import glob
import json
import os
from collections import defaultdict
from typing import Any

from axibench.model.session import Request, Session, Voice
from axibench.model.usage import count_of, has_counts
from axibench.readers.transcripts.base import Reader, Record, moment, text_of
from axibench.readers.transcripts.context import Context
from axibench.readers.transcripts.genai import Counts, parts_of, read_reply, read_result, voice_of

_MAIN = ""  # the name of the context that is no subagent's
_FRESH_STARTS = ("chat_compression", "session_clear")


class Qwen(Reader):
    name = "Qwen Code"

    @staticmethod
    def folders() -> list[str]:
        """Early versions kept their logs under tmp/, in Gemini CLI's form."""
        home = os.environ.get("QWEN_RUNTIME_DIR") or os.environ.get("QWEN_HOME") or "~/.qwen"
        root = glob.escape(os.path.expanduser(home))
        places = ("projects/*/chats", "projects/*/subagents", "tmp/*/chats")
        return sorted(folder for place in places for folder in glob.glob(os.path.join(root, place)))

    @staticmethod
    def subagent_folders(log: str) -> list[str]:
        folder, name = os.path.split(os.path.abspath(log))
        project, chats = os.path.split(folder)
        return [os.path.join(project, "subagents", os.path.splitext(name)[0])] if chats == "chats" else []

    @staticmethod
    def companions(log: str) -> list[str]:
        return [_file_beside(log)]

    @staticmethod
    def recognises(record: Record) -> bool:
        message = record.get("message")
        spoken = type(message) is dict and type(message.get("parts")) is list
        return "sessionId" in record and "uuid" in record and (spoken or "systemPayload" in record)

    def __init__(self) -> None:
        self._contexts: dict[str, Context] = defaultdict(Context)
        self._id = ""
        self._calls_by_row: dict[str, int] = {}  # how many calls its context held after each row

    def feed(self, record: Record) -> None:
        uuid, kind = str(record["uuid"]), record["type"]
        if uuid in self._calls_by_row:
            return
        self._id = self._id or str(record["sessionId"])
        context = self._contexts[str(record.get("agentId") or _MAIN)]
        parts = parts_of((record.get("message") or {}).get("parts"))
        if kind == "assistant":
            _reply(context, record, parts)
        elif kind == "tool_result":
            _results(context, record, parts)
        else:
            if self._drops_results(context, record):
                context.epoch += 1
            for part in parts:
                text = text_of(part.get("text"))
                context.passage(voice_of(text) if kind == "user" else Voice.REMINDER, text)
            if record.get("subtype") == "chat_compression":
                _summary(context, record.get("systemPayload") or {})
        self._calls_by_row[uuid] = len(context.calls)

    def _drops_results(self, context: Context, record: Record) -> bool:
        """A rewind's parent is the last row that it keeps."""
        if record.get("subtype") == "rewind":
            return self._calls_by_row.get(str(record.get("parentUuid")), 0) < len(context.calls)
        return record.get("subtype") in _FRESH_STARTS

    def sessions(self, digest: str) -> list[Session]:
        for name, context in self._contexts.items():
            context.key_calls_by_request()
            if name != _MAIN:
                model = _model_beside(self.path)
                context.requests[:] = [each._replace(model=each.model or model) for each in context.requests]
        return [context.session(self._id or digest, self.name) for context in self._contexts.values()]


def _reply(context: Context, record: Record, parts: list[Record]) -> None:
    """A subagent's calls each have a row of their own, after the row that has their request's usage."""
    only_calls = all("functionCall" in part for part in parts) and "usageMetadata" not in record
    if not (record.get("isSidechain") and only_calls and "agentRound" not in record and context.requests):
        model = str(record.get("model") or "")
        request = Request(str(record["uuid"]), model, None, moment(record.get("timestamp")), context.epoch)
        context.requests.append(_counts(record.get("usageMetadata")).billed(request))
    index = len(context.requests) - 1
    read_reply(context, parts, index)
    for part in parts:
        if call := part.get("functionCall"):
            context.call(str(call.get("id") or call["name"]), str(call["name"]), call.get("args"), index)


def _results(context: Context, record: Record, parts: list[Record]) -> None:
    """Text or media that follows a response is part of the same result."""
    results: list[list[Record]] = []
    for part in parts:
        if "functionResponse" in part or not results:
            results.append([])
        results[-1].append(part)
    outcome = record.get("toolCallResult") or {}
    for result in results:
        response = result[0].get("functionResponse", {})
        id = response.get("id") or response.get("name") or outcome["callId"]
        read_result(context, str(id), str(response.get("name")), result, outcome.get("status") == "error")


def _summary(context: Context, payload: Record) -> None:
    """It is the first message of the history that a compaction leaves."""
    if history := payload.get("compressedHistory"):
        for part in parts_of(history[0].get("parts")):
            context.passage(Voice.SUMMARY, text_of(part.get("text")))


def _file_beside(log: str) -> str:
    return os.path.splitext(log)[0] + ".meta.json"


def _model_beside(log: str) -> str:
    """A subagent's rows name no model. The file beside its log has the one that it was started with."""
    try:
        with open(_file_beside(log), "rb") as file:
            return str(json.load(file)["persistedCliFlags"]["model"] or "")
    except (OSError, ValueError, LookupError, TypeError):
        return ""


def _counts(usage: Any) -> Counts:
    if not has_counts(usage, "promptTokenCount", "candidatesTokenCount"):
        usage = None
    return Counts(
        prompt=count_of(usage, "promptTokenCount"),
        cached=count_of(usage, "cachedContentTokenCount"),
        candidates=count_of(usage, "candidatesTokenCount"),
        thoughts=count_of(usage, "thoughtsTokenCount"),
        tool_prompt=count_of(usage, "toolUsePromptTokenCount"),
        total=count_of(usage, "totalTokenCount"),
    )
