"""Codex rollouts, from the oldest form, with bare items and no usage, to commands wrapped in JavaScript."""

import os
import re
from datetime import datetime

from axibench.model.session import Invocation, Request, Session, Voice
from axibench.model.usage import has_api_counts, openai_usage, reasoning_of
from axibench.readers.transcripts import items
from axibench.readers.transcripts.anthropic_blocks import texts_of
from axibench.readers.transcripts.base import Reader, Record, blocks_of, moment, text_of
from axibench.readers.transcripts.codex_shell import Running, commands_in, unwrapped
from axibench.readers.transcripts.context import Context

_ROWS = ("session_meta", "response_item", "turn_context", "event_msg", "token_usage_record")
_INJECTED = {  # how the text opens that Codex sends in the user's or the developer's role
    "<skill>": Voice.SKILL,
    "<skills_instructions>": Voice.LISTING,
    "<apps_instructions>": Voice.LISTING,
    "<plugins_instructions>": Voice.LISTING,
    "<recommended_plugins>": Voice.LISTING,
    "<hook_prompt": Voice.HOOK,
    "# AGENTS.md instructions": Voice.REMINDER,
    "<user_instructions>": Voice.REMINDER,
    "<environment_context>": Voice.REMINDER,
    "<turn_aborted>": Voice.REMINDER,
    "<subagent_notification>": Voice.REMINDER,
}


class Codex(Reader):
    name = "Codex"

    @staticmethod
    def folders() -> list[str]:
        home = os.environ.get("CODEX_HOME") or "~/.codex"
        return [os.path.join(home, name) for name in ("sessions", "archived_sessions")]

    @staticmethod
    def recognises(record: Record) -> bool:
        wrapped = record.get("type") in _ROWS and type(record.get("payload")) is dict
        return wrapped or record.get("record_type") == "state" or _is_oldest_header(record)

    def __init__(self) -> None:
        self._context = Context()
        self._running = Running()
        self._id = self._parent = self._root = ""
        self._began = 0.0
        self._replaying: bool | None = None  # None where the log gives no way to tell
        self._next = Request("")  # all that is known so far of the request whose usage comes next
        self._total: object = None
        self._responses: set[str] = set()
        self._awaits_count = False  # the last request came from a usage record, and its count may follow
        self._invocations: dict[str, Invocation] = {}
        self._turns: list[Request] = []  # stand-ins for the requests, for a log with no usage
        self._turn_of_call: list[int] = []
        self._turn_of_passage: list[int] = []
        self._answered = True

    def feed(self, record: Record) -> None:
        item = record.get("payload", record)
        kind, time = item.get("type") or record.get("type"), moment(record.get("timestamp"))
        if record.get("type") == "session_meta":
            if not self._id:  # a fork repeats its parent's
                self._open(item)
        elif kind in ("turn_context", "task_started"):
            self._turn(item)
        elif kind == "thread_settings_applied":
            self._next = self._next._replace(service_tier=str(item["thread_settings"].get("service_tier") or ""))
        elif kind == "compacted":
            self._compacted(item)
        elif kind == "token_usage_record":
            self._usage_record(item, time)
        elif kind == "token_count" and item.get("info"):
            self._count(item["info"], time)
        elif record.get("type") != "event_msg":
            self._item(item, time)
        self._turn_of_call += [len(self._turns) - 1] * (len(self._context.calls) - len(self._turn_of_call))
        self._turn_of_passage += [len(self._turns) - 1] * (len(self._context.passages) - len(self._turn_of_passage))

    def _open(self, meta: Record) -> None:
        spawner = _spawner(meta)
        self._id, self._parent = str(meta.get("id", "")), str(meta.get("forked_from_id") or spawner)
        if spawner:
            root = str(meta.get("session_id") or self._id)
            self._root = spawner if root == self._id else root
        self._next = self._next._replace(provider=str(meta.get("model_provider") or ""))
        self._began = datetime.fromisoformat(meta["timestamp"]).timestamp() if meta.get("timestamp") else 0.0

    def _turn(self, turn: Record) -> None:
        self._next = self._next._replace(
            model=str(turn.get("model") or self._next.model),
            service_tier=str(turn.get("service_tier") or self._next.service_tier),
        )
        # A turn's id is a version 7 UUID, which starts with its time: earlier than the fork, if it is replayed.
        stamp = re.match(r"([0-9a-f]{8})-([0-9a-f]{4})-7", str(turn.get("turn_id")))
        if self._parent and stamp and self._began:
            self._replaying = int(stamp[1] + stamp[2], 16) / 1000 < self._began

    def _compacted(self, compaction: Record) -> None:
        """The messages that are kept enter the new context afresh. A summary from the provider is encrypted."""
        self._context.epoch += 1
        summary = text_of(compaction.get("message"))
        self._context.passage(Voice.SUMMARY, summary)
        for kept in blocks_of(compaction.get("replacement_history")):
            for text in texts_of(kept.get("content")):
                if text != summary:
                    self._context.passage(Voice.SUMMARY, text)

    def _usage_record(self, record: Record, time: str) -> None:
        """Newer logs have one for every request, and nothing else for a compaction's."""
        id = str(record["response_id"])
        if id in self._responses or not record.get("usage"):
            return
        self._responses.add(id)
        self._bill(id, record["usage"], time, str(record.get("model") or ""))
        self._awaits_count = True

    def _count(self, info: Record, time: str) -> None:
        """A count is often repeated. It is a request only when the running total moves."""
        total, usage = openai_usage(info["total_token_usage"]), openai_usage(info["last_token_usage"])
        if total != self._total and (any(usage) or not has_api_counts(info["last_token_usage"])):
            mark, requests = "/".join(map(str, total)), self._context.requests
            if self._awaits_count and requests[-1].usage == usage:
                requests[-1] = requests[-1]._replace(id=mark, original=self._original(mark))  # as a replay names it
            else:
                self._bill(mark, info["last_token_usage"], time)
            self._awaits_count = False
        self._total = total

    def _bill(self, id: str, usage: Record, time: str, model: str = "") -> None:
        request = self._next._replace(
            id=id,
            model=model or self._next.model,
            usage=openai_usage(usage) if has_api_counts(usage) else None,
            reasoning=reasoning_of(usage),
            time=time,
            epoch=self._context.epoch,
            inherited=bool(self._replaying),
            original=self._original(id),
        )
        self._context.requests.append(request)
        self._next = self._next._replace(web_searches=0)

    def _original(self, id: str) -> str:
        return f"{self._parent}/{id}" if self._parent and self._replaying is None else ""

    def _item(self, item: Record, time: str) -> None:
        context, kind = self._context, item.get("type")
        writing = len(context.requests)  # a request's usage is logged after what it wrote
        if self._answered and items.is_written(item):
            self._turns.append(Request(str(len(self._turns)), self._next.model, None, time, context.epoch))
            self._answered = False
        if kind in items.CALLS:
            self._call(item, writing)
        elif kind in items.RESULTS:
            self._result(item)
        elif kind == "reasoning":
            context.passage(Voice.REASONING, items.reasoning_text(item), writing)
        elif items.is_search(item):
            self._next = self._next._replace(web_searches=self._next.web_searches + 1)
        elif item.get("role") == "assistant":
            context.passage(Voice.REPLY, "\n".join(texts_of(item.get("content"))), writing)
        elif "role" in item:
            context.note_images(item.get("content"))
            for text in texts_of(item.get("content")):
                context.passage(_voice(item["role"], text), text)
        self._answered = self._answered or kind in items.RESULTS or item.get("role") == "user"

    def _call(self, item: Record, request: int) -> None:
        context, id = self._context, items.call_id(item)
        if context.knows(id):
            return
        tool, arguments = items.tool_of(item), items.arguments_of(item)
        command = commands_in(arguments) if tool == "exec" else items.shell_lines(item)
        context.call(id, tool, arguments, request, command)
        call = context.calls[-1]
        if call.id == id:  # else its result was logged first, and it stands earlier
            polled = None if command else self._running.polled(id, tool, arguments)
            context.calls[-1] = call._replace(invocation=polled or call.invocation)
            self._invocations[id] = context.calls[-1].invocation

    def _result(self, item: Record) -> None:
        id, output = items.call_id(item), items.output_of(item)
        printed = unwrapped(output)
        self._context.result(id, output, printed.body, printed.failed or items.has_failed(item))
        self._context.note_images(item.get("output"), id)
        if id in self._invocations:
            self._running.note(self._invocations[id], output)

    def sessions(self, digest: str) -> list[Session]:
        context, id = self._context, self._id or digest
        context.calls[:] = [self._running.marked(call) for call in context.calls]
        if not context.requests:
            context.requests = self._turns
            context.calls[:] = [
                call._replace(request=turn) for call, turn in zip(context.calls, self._turn_of_call, strict=False)
            ]
            context.passages = [
                each._replace(request=turn) for each, turn in zip(context.passages, self._turn_of_passage, strict=False)
            ]
        context.requests = [
            each._replace(id=f"{id}/{each.id}", model=each.model or self._next.model) for each in context.requests
        ]
        return [context.session(self._root or id, self.name)]


def _is_oldest_header(record: Record) -> bool:
    return record.keys() - {"git"} == {"id", "timestamp", "instructions"}


def _spawner(meta: Record) -> str:
    """The thread that started this one as a subagent."""
    found: object = meta
    for key in ("source", "subagent", "thread_spawn", "parent_thread_id"):
        found = found.get(key) if type(found) is dict else None
    return str(found or meta.get("parent_thread_id") or "")


def _voice(role: str, text: str) -> Voice:
    otherwise = Voice.PROMPT if role == "user" else Voice.REMINDER
    return next((voice for opening, voice in _INJECTED.items() if text.startswith(opening)), otherwise)
