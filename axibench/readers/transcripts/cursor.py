"""What `cursor-agent -p --output-format stream-json` prints. Cursor's other logs are refused.

The stream does not say how many requests were made, and gives at most one total for each run.
"""

from typing import Any

from axibench.model.errors import UnreadableLog
from axibench.model.session import MCP_PREFIX, Charge, Request, Session, SessionTotal, Usage, Voice
from axibench.model.usage import count_of, has_counts
from axibench.readers.transcripts.base import Reader, Record, loaded, moment, text_of, words_of
from axibench.readers.transcripts.context import Context

_KEY_SOURCES = ("login", "env", "flag")  # Claude Code's `init` has other values, and lists its tools
_TOOL_SUFFIX = "ToolCall"
_USE_THE_STREAM = "save the output of `cursor-agent -p --output-format stream-json` instead"


class Cursor(Reader):
    name = "Cursor"

    @staticmethod
    def recognises(record: Record) -> bool:
        match record.get("type"):
            case "system":
                return record.get("apiKeySource") in _KEY_SOURCES and "tools" not in record
            case "tool_call":
                return record.keys() >= {"call_id", "tool_call", "subtype"}
            case "thinking":
                return record.keys() >= {"subtype", "session_id", "timestamp_ms"}
        return False

    def __init__(self) -> None:
        self._chats: dict[str, _Chat] = {}

    def feed(self, record: Record) -> None:
        id = str(record.get("session_id") or "")
        if id not in self._chats:
            self._chats[id] = _Chat()
        self._chats[id].feed(record)

    def sessions(self, digest: str) -> list[Session]:
        return [chat.session(id or digest, digest) for id, chat in self._chats.items() if chat.context.requests]


class CursorTranscript(Reader):
    name = "Cursor's saved transcript"

    @staticmethod
    def recognises(record: Record) -> bool:
        message = record.get("message")
        return record.keys() == {"role", "message"} and type(message) is dict and message.keys() == {"content"}

    def feed(self, record: Record) -> None:
        raise UnreadableLog(self.name, f"it holds no tool results and no usage; {_USE_THE_STREAM}")

    def sessions(self, digest: str) -> list[Session]:
        return []


class _Chat:
    """The runs of one session. Its requests stand for the model's turns."""

    def __init__(self) -> None:
        self.context = Context()
        self._model = ""
        self._charges: list[Charge] = []
        self._first_run = ""
        self._turn = ""  # the latest turn's `model_call_id`, if it has one
        self._answered = True  # whether the model has been told something since then
        self._thought: list[str] = []
        self._partial: list[str] = []  # pieces of a reply, which is printed again when it is whole

    def feed(self, record: Record) -> None:
        match record["type"]:
            case "system":
                self._model = str(record.get("model") or self._model)
            case "user":
                self._answered = True
                self.context.passage(Voice.PROMPT, words_of(record["message"]["content"]))
            case "thinking":
                self._thought.append(text_of(record.get("text")))
            case "assistant":
                self._reply(record)
            case "tool_call":
                self._tool(record)
            case "result":
                self._end(record)

    def _enter_turn(self, record: Record) -> None:
        context, turn = self.context, str(record.get("model_call_id") or "")
        is_new = turn != self._turn if turn and self._turn else self._answered
        if is_new:
            self._turn, self._answered = "", False
            time = moment(record.get("timestamp_ms"))
            context.requests.append(Request("", self._model, time=time))
        self._turn = turn or self._turn
        context.passage(Voice.REASONING, "".join(self._thought))
        self._thought = []

    def _reply(self, record: Record) -> None:
        self._enter_turn(record)
        text = words_of(record["message"]["content"])
        if "timestamp_ms" in record and "model_call_id" not in record:
            self._partial.append(text)
        else:
            self._partial = []
            self.context.passage(Voice.REPLY, text)

    def _finish_reply(self) -> None:
        self.context.passage(Voice.REPLY, "".join(self._partial))
        self._partial = []

    def _tool(self, record: Record) -> None:
        context, id = self.context, str(record["call_id"])
        (kind,) = (key for key in record["tool_call"] if key.endswith(_TOOL_SUFFIX) or key == "function")
        call = record["tool_call"][kind]
        if not context.knows(id):
            self._enter_turn(record)
            self._finish_reply()
            _call(context, id, kind.removesuffix(_TOOL_SUFFIX), call)
        if record["subtype"] == "completed":
            _result(context, id, call.get("result"))
            self._answered = True

    def _end(self, record: Record) -> None:
        self._finish_reply()
        self._answered = True
        self._first_run = self._first_run or str(record.get("request_id") or "")
        counts = record.get("usage")
        if has_counts(counts, "inputTokens", "outputTokens"):
            # `inputTokens` is taken to leave out the cache, since it can be less than `cacheReadTokens`.
            usage = Usage(
                input=count_of(counts, "inputTokens"),
                cache_write=count_of(counts, "cacheWriteTokens"),
                cache_read=count_of(counts, "cacheReadTokens"),
                output=count_of(counts, "outputTokens"),
            )
            self._charges.append(Charge(self._model, usage))

    def session(self, id: str, digest: str) -> Session:
        self._finish_reply()
        total = SessionTotal(tuple(self._charges)) if self._charges else None
        session = self.context.anonymous(f"{digest}/{id}", Cursor.name)
        if total:  # a resumed run has the same session id, but a total of its own
            id = f"{id}/{self._first_run or digest}"
        return session._replace(id=id, total=total, knows_requests=False)


def _call(context: Context, id: str, tool: str, call: Record) -> None:
    arguments = call.get("args") or {}
    if tool == "function":
        tool, arguments = str(call["name"]), loaded(call.get("arguments"))
    elif tool == "mcp":
        tool = f"{MCP_PREFIX}{arguments.get('providerIdentifier', '')}__{arguments.get('toolName', '')}"
        arguments = arguments.get("args")
    elif tool == "shell":
        arguments = {"command": arguments.get("command", "")}  # the others are Cursor's, not the model's
    context.call(id, tool, arguments, len(context.requests) - 1)


def _result(context: Context, id: str, result: Any) -> None:
    """A result is keyed by its outcome: `success`, or one of several kinds of failure."""
    if type(result) is not dict:
        context.result(id, text_of(result))
        return
    outcome = result.get("success", result.get("failure", result))
    failed = "success" not in result
    if type(outcome) is not dict:
        context.result(id, text_of(outcome), failed=failed)
    elif not outcome.keys().isdisjoint(("exitCode", "stdout", "stderr")):
        printed = outcome.get("interleavedOutput") or text_of(outcome.get("stdout")) + text_of(outcome.get("stderr"))
        context.result(id, text_of(printed), failed=failed or bool(outcome.get("exitCode")))
    else:
        text = text_of(outcome.get("content", outcome))
        context.result(id, text, failed=failed, cut=bool(outcome.get("exceededLimit")))
