"""Cline's `<session>.messages.json`. The task folders of its older extension and of Roo Code are refused."""

import json
import os
import re
import shlex
from typing import Any, TypeGuard

from axibench.model.errors import UnreadableLog
from axibench.model.session import Charge, Request, Session, SessionTotal, Voice
from axibench.model.usage import has_counts, inclusive_usage
from axibench.readers.transcripts.base import Reader, Record, blocks_of, loaded, moment, text_of, words_of
from axibench.readers.transcripts.context import Context

_VERSION = 1  # of the file's contract, which is raised only by a change that breaks readers
_AGENTS = ("lead", "subagent", "teammate")
_SHELL, _READ = "run_commands", "read_files"
_LONGEST_RESULT, _LONGEST_READ = 8_000, 50_000  # characters sent to the model: the defaults of Cline 3.0.76
_NOTICE = "\n\n...[truncated {} chars]...\n\n"
_CUT = re.compile(r"^\.\.\.\[truncated \d+ chars\]\.\.\.$", re.MULTILINE)
_HARNESS_NOTICE = "[SYSTEM] "  # opens a user message that Cline wrote


class Cline(Reader):
    name = "Cline"

    @staticmethod
    def folders() -> list[str]:
        home = os.environ.get("CLINE_DIR") or "~/.cline"
        data = os.environ.get("CLINE_DATA_DIR") or os.path.join(home, "data")
        return [os.environ.get("CLINE_SESSION_DATA_DIR") or os.path.join(data, "sessions")]

    @staticmethod
    def recognises(record: Record) -> bool:
        """The whole file, or a message of one that was cut off."""
        if "messages" in record:
            return record.get("agent") in _AGENTS and "sessionId" in record
        if not record.keys() >= {"id", "role", "ts"} or not blocks_of(record.get("content")):
            return False
        return str(record["id"]).startswith("msg_") or words_of(record["content"]).startswith("<user_input")

    def __init__(self) -> None:
        self._context = Context()
        self._id = ""
        self._is_lead = True
        self._usd: float | None = None
        self._turn_start = 0  # the index of the first request since the user last spoke
        self._summed = False  # whether some usage is that of a whole turn

    def feed(self, record: Record) -> None:
        if "messages" not in record:
            self._message(record)
            return
        if record.get("version", _VERSION) != _VERSION:
            raise UnreadableLog(self.name, f"only version {_VERSION} of its messages file is known")
        self._id, self._is_lead = str(record["sessionId"]), record["agent"] == "lead"
        for message in record["messages"]:
            self._message(message)

    def _message(self, message: Record) -> None:
        content = message["content"]
        blocks = content if type(content) is list else [{"type": "text", "text": content}]
        if message["role"] == "assistant":
            self._request(message)
            self._written(blocks)
        else:
            self._heard(blocks)

    def _request(self, message: Record) -> None:
        requests = self._context.requests
        model, metrics = message.get("modelInfo") or {}, message.get("metrics") or {}
        usage = inclusive_usage(metrics) if has_counts(metrics, "inputTokens", "outputTokens") else None
        if usage and len(requests) > self._turn_start and requests[-1].usage is None:
            self._summed = True
        if type(metrics.get("cost")) in (int, float):
            self._usd = (self._usd or 0) + metrics["cost"]
        requests.append(
            Request(
                id=str(message.get("id") or ""),
                model=str(model.get("id") or ""),
                usage=usage,
                time=moment(message.get("ts")),
                provider=str(model.get("provider") or ""),
            )
        )

    def _written(self, blocks: list[Record]) -> None:
        context = self._context
        for block in blocks:
            match block.get("type"):
                case "text":
                    context.passage(Voice.REPLY, text_of(block["text"]))
                case "thinking":
                    context.passage(Voice.REASONING, text_of(block["thinking"]))
                case "tool_use":
                    tool, arguments = str(block["name"]), block.get("input")
                    command = _script(arguments) if tool == _SHELL else None
                    context.call(str(block["id"]), tool, arguments, len(context.requests) - 1, command)

    def _heard(self, blocks: list[Record]) -> None:
        context = self._context
        for block in blocks:
            match block.get("type"):
                case "text" | "file":
                    self._told(text_of(block.get("text") or block.get("content")))
                case "tool_result":
                    _result(context, block)

    def _told(self, text: str) -> None:
        if text.startswith(_HARNESS_NOTICE):
            self._context.passage(Voice.REMINDER, text)
        else:
            self._context.passage(Voice.PROMPT, text)
            self._turn_start = len(self._context.requests)

    def sessions(self, digest: str) -> list[Session]:
        """A subagent's file has its parent's id."""
        context = self._context
        id = self._id or digest
        if all(request.id for request in context.requests):
            context.key_calls_by_request()
            session = context.session(id, self.name)
        else:
            session = context.anonymous(digest, self.name)._replace(id=id)
        session = session._replace(stated_usd=self._usd)
        if not self._summed:
            return [session]
        if not self._is_lead:  # a session has one total, and its parent's does not include this one
            session = session._replace(id=f"{id}/{session.requests[0].id}")
        return [_as_total(session)]


class ClineTask(Reader):
    name = "Cline's older extension or Roo Code"

    @staticmethod
    def recognises(record: Record) -> bool:
        """An entry of `ui_messages.json`, or the opening of `api_conversation_history.json`."""
        if record.get("type") in ("say", "ask"):
            return "ts" in record and record["type"] in record
        if record.get("role") != "user":
            return False
        texts = [str(block.get("text")) for block in blocks_of(record.get("content")) if type(block) is dict]
        return any(text.startswith("<environment_details>") for text in texts)

    def feed(self, record: Record) -> None:
        raise UnreadableLog(self.name, "a task folder keeps usage apart from the messages, with no id to join them")

    def sessions(self, digest: str) -> list[Session]:
        return []


def _as_total(session: Session) -> Session:
    """A turn's sum is right as a bill, but would be wrong as the size of its last request."""
    charges = tuple(Charge(each.model, each.usage, each.provider) for each in session.requests if each.usage)
    requests = [request._replace(usage=None) for request in session.requests]
    return session._replace(requests=requests, total=SessionTotal(charges, len(requests)))


def _script(arguments: Any) -> str:
    """The commands of one call, a line each. A command is a line of shell, or a program with its arguments."""
    commands = arguments.get("commands", arguments) if type(arguments) is dict else arguments
    if type(commands) is not list:
        commands = [commands]
    lines = []
    for command in commands:
        if type(command) is dict:
            lines.append(f"{command.get('command', '')} {shlex.join(map(str, command.get('args') or ()))}")
        elif type(command) is str:
            lines.append(command)
    return "\n".join(lines)


def _result(context: Context, block: Record) -> None:
    """Cline's own tools answer with a `{query, result, success}` for each thing asked, sent to the model as JSON."""
    content = block.get("content")
    limit = _LONGEST_READ if block.get("name") == _READ else _LONGEST_RESULT
    if _are_answers(content):
        answers = [each | {"result": _as_sent(text_of(each["result"]), limit)} for each in content]
        output = json.dumps(answers, ensure_ascii=False, separators=(",", ":"))
        body = "\n".join(each["result"] or text_of(each.get("error")) for each in answers)
    else:
        output = body = _as_sent(text_of(content), limit)
        answers = [loaded(content)]  # the editor's one answer is stored as text
    failed = bool(block.get("is_error")) or (
        _are_answers(answers) and any(each.get("success") is False for each in answers)
    )
    context.result(str(block["tool_use_id"]), output, body, failed, cut=bool(_CUT.search(body)))


def _are_answers(content: Any) -> TypeGuard[list[Record]]:
    parts = blocks_of(content)
    return bool(parts) and all(type(each) is dict and each.keys() >= {"query", "result"} for each in parts)


def _as_sent(text: str, limit: int) -> str:
    """The file holds more of a long result than the model is sent, which is its two ends around a notice."""
    if len(text) <= limit:
        return text
    kept = (limit - len(_NOTICE.format(len(text) - limit))) // 2
    return text[:kept] + _NOTICE.format(len(text) - 2 * kept) + text[-kept:]
