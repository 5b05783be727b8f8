"""Gemini CLI's logs: JSON Lines of changes to a conversation or, from older versions, one JSON object."""

import glob
import os
import re
from typing import Any

from axibench.model.errors import UnreadableLog
from axibench.model.session import Request, Session, Voice
from axibench.model.usage import count_of, has_counts
from axibench.readers.transcripts.base import Reader, Record, moment, text_of
from axibench.readers.transcripts.context import Context
from axibench.readers.transcripts.genai import Counts, parts_of, read_reply, read_result, voice_of

_AUTHORS = {"gemini": "Gemini CLI", "qwen": "Qwen Code"}  # by a reply's type; early Qwen Code logged in this form
_FILE_NAME = re.compile(r"session-.*-(\w{8})\.jsonl?")  # ends with the start of the session's id


class Gemini(Reader):
    name = "Gemini CLI"

    @staticmethod
    def folders() -> list[str]:
        """Under macOS's sandbox the logs go to the cache."""
        home = glob.escape(os.path.expanduser(os.environ.get("GEMINI_CLI_HOME") or "~"))
        roots = (os.path.join(home, ".gemini"), os.path.join(home, ".cache", ".gemini"))
        return sorted(folder for root in roots for folder in glob.glob(os.path.join(root, "tmp", "*", "chats")))

    @staticmethod
    def subagent_folders(log: str) -> list[str]:
        folder, name = os.path.split(log)
        named = _FILE_NAME.fullmatch(name)
        return sorted(glob.glob(os.path.join(glob.escape(folder), f"{named[1]}-*"))) if named else []

    @staticmethod
    def recognises(record: Record) -> bool:
        header = "sessionId" in record and "projectHash" in record
        return header or (record.get("type") == "gemini" and "id" in record) or _is_printed(record)

    def __init__(self) -> None:
        self._context = Context()
        self._id = ""
        self._harness = self.name
        self._history: dict[str, bool] = {}  # the ids of the messages in the context, and whether each called a tool
        self._spoken: set[str] = set()  # the messages whose text was read
        self._requests: dict[str, int] = {}  # by message id
        self._calls: set[tuple[str, str]] = set()  # message id and call id
        self._waiting: dict[str, str] = {}  # the tool of each call that has no result yet

    def feed(self, record: Record) -> None:
        if "$set" in record:
            if "messages" in record["$set"]:
                self._replace_history(record["$set"]["messages"])
        elif "$patch" in record:  # its edits are to text that the model has already seen
            self._drop(record["$patch"].get("removeIds", []))
        elif "$rewindTo" in record:
            ids = list(self._history)
            self._drop(ids[ids.index(record["$rewindTo"]) :] if record["$rewindTo"] in ids else ids)
        elif "projectHash" in record:
            self._id = self._id or self._session_id(record)
            for message in record.get("messages", []):
                self._message(message)
        elif _is_printed(record):
            raise UnreadableLog(
                "Gemini CLI's standard output",
                "it holds results as the screen shows them, not as the model saw them; "
                "give the same session's log from ~/.gemini/tmp",
            )
        else:
            self._message(record)

    def sessions(self, digest: str) -> list[Session]:
        self._context.key_calls_by_request()
        return [self._context.session(self._id or digest, self._harness)]

    def _session_id(self, header: Record) -> str:
        """Only the folder of a subagent's log names its parent: chats/<parent's id>/<its id>.jsonl."""
        above, folder = os.path.split(os.path.dirname(os.path.abspath(self.path)))
        if header.get("kind") == "subagent" and os.path.basename(above) == "chats":
            return folder
        return str(header["sessionId"])

    def _replace_history(self, messages: list[Record]) -> None:
        kept = {message["id"] for message in messages}
        self._drop([id for id in self._history if id not in kept])
        for message in messages:
            self._message(message)

    def _drop(self, ids: list[str]) -> None:
        """What leaves the context stays on the bill, but its results are not read again."""
        called = [self._history.pop(id, False) for id in ids]
        if any(called):
            self._start_epoch()

    def _start_epoch(self) -> None:
        """Once between two requests, however many records tell of one compaction."""
        if self._context.requests:
            self._context.epoch = self._context.requests[-1].epoch + 1

    def _message(self, message: Record) -> None:
        """A message is logged again each time that it changes."""
        id, kind = str(message["id"]), message["type"]
        self._history[id] = self._history.get(id, False) or bool(message.get("toolCalls"))
        if kind in _AUTHORS:
            self._harness = _AUTHORS[kind]
            self._reply(id, message)
        elif kind == "user" and id not in self._spoken:
            self._spoken.add(id)
            self._prompt(parts_of(message.get("content")))

    def _prompt(self, parts: list[Record]) -> None:
        if any("functionResponse" in part for part in parts):
            for id in _answered(parts):
                if id in self._waiting or not self._context.knows(id):
                    self._result(id, parts)
            return
        for part in parts:
            text = text_of(part.get("text"))
            voice = voice_of(text)
            if voice is Voice.SUMMARY:
                self._start_epoch()
            self._context.passage(voice, text)

    def _reply(self, id: str, message: Record) -> None:
        index = self._request(id, message)
        if index is None:
            return
        if id not in self._spoken:
            self._spoken.add(id)
            for thought in message.get("thoughts") or []:
                lines = filter(None, (thought.get("subject"), thought.get("description")))
                self._context.passage(Voice.REASONING, "\n".join(lines), index)
            read_reply(self._context, parts_of(message.get("content")), index)
        for call in message.get("toolCalls") or []:
            call_id = str(call["id"])
            if (id, call_id) not in self._calls:
                self._calls.add((id, call_id))
                self._waiting[call_id] = str(call["name"])
                self._context.call(call_id, str(call["name"]), call.get("args"), index)
            if call_id in self._waiting and call.get("result") is not None:
                self._result(call_id, parts_of(call["result"]), call.get("status") in ("error", "cancelled"))

    def _request(self, id: str, message: Record) -> int | None:
        """The index of the request that wrote a message. None if the harness wrote it, as after a compaction."""
        requests = self._context.requests
        tokens = message.get("tokens")
        counts = _counts(tokens)
        if id not in self._requests:
            if not (tokens or message.get("model") or message.get("toolCalls")):
                return None
            only_calls = message.get("toolCalls") and not (tokens or message.get("content"))
            if only_calls and requests and requests[-1].usage:  # logged apart from the rest of their response
                return len(requests) - 1
            self._requests[id] = len(requests)
            model = str(message.get("model") or "")
            requests.append(Request(id, model, None, moment(message.get("timestamp")), self._context.epoch))
        index = self._requests[id]
        requests[index] = counts.billed(requests[index])
        return index

    def _result(self, id: str, parts: list[Record], failed: bool = False) -> None:
        """The parts may hold the responses to other calls of the same request too."""
        answered = _answered(parts)
        if id in answered and len(answered) > 1:
            parts = [answered[id]]
        read_result(self._context, id, self._waiting.pop(id, ""), parts, failed)


def _answered(parts: list[Record]) -> dict[str, Record]:
    """The parts that are responses, by the id of their call."""
    return {str(part["functionResponse"].get("id")): part for part in parts if "functionResponse" in part}


def _is_printed(record: Record) -> bool:
    """An event of `gemini -o stream-json`."""
    if record.get("type") == "init":
        return record.keys() == {"type", "timestamp", "session_id", "model"}
    return record.get("type") == "tool_use" and "tool_id" in record and "tool_name" in record


def _counts(tokens: Any) -> Counts:
    if not has_counts(tokens, "input", "output"):
        tokens = None
    return Counts(
        prompt=count_of(tokens, "input"),
        cached=count_of(tokens, "cached"),
        candidates=count_of(tokens, "output"),
        thoughts=count_of(tokens, "thoughts"),
        tool_prompt=count_of(tokens, "tool"),
        total=count_of(tokens, "total"),
    )
