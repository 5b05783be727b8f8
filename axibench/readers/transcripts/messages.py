"""Message arrays of the OpenAI and Anthropic APIs, bare or under `messages`."""

from axibench.model.session import Request, Session, Voice
from axibench.model.usage import billed
from axibench.readers.transcripts.anthropic_blocks import read_results, read_writing, texts_of
from axibench.readers.transcripts.base import Reader, Record, blocks_of, loaded, text_of
from axibench.readers.transcripts.context import Context
from axibench.readers.transcripts.responses import Responses

_ROLES = ("system", "developer", "user", "assistant", "tool", "function")
_MESSAGES_SAMPLED = 3  # a conversation may open with a record that is no message
# Harnesses that keep API messages in a form of their own, with their calls or usage elsewhere.
_HARNESS_KEYS = ("trajectory_format", "type")  # mini-swe-agent's file, and an event of pi's stream
_HARNESS_MESSAGE_KEYS = ("modelInfo", "stopReason", "toolCallId")  # Cline's and pi's


class Messages(Reader):
    name = "API messages"

    @staticmethod
    def recognises(record: Record) -> bool:
        messages = record.get("messages")
        if type(messages) is not list:
            return _is_message(record)
        if any(key in record for key in _HARNESS_KEYS) or record.keys() >= {"agent", "sessionId"}:
            return False
        if any(type(each) is dict and not each.keys().isdisjoint(_HARNESS_MESSAGE_KEYS) for each in messages):
            return False
        return any(type(each) is dict and _is_message(each) for each in messages[:_MESSAGES_SAMPLED])

    def __init__(self) -> None:
        self._contexts = [Context()]
        self._model = ""
        self._anthropic = False
        self._read: list[Record] = []
        self._responses: Responses | None = None

    def feed(self, record: Record) -> None:
        if self._responses is None and Responses.recognises(record):
            # A list of Responses API items may open with messages that are the same in every API.
            self._responses = Responses()
            for earlier in self._read:
                self._responses.feed(earlier)
        if self._responses:
            self._responses.feed(record)
            return
        self._model = str(record.get("model") or self._model)
        if "messages" in record:  # a whole conversation
            self._contexts.append(Context())
            for message in record["messages"]:
                self.feed(message)
        else:
            self._message(record, self._contexts[-1])
            self._read.append(record)

    def _message(self, message: Record, context: Context) -> None:
        role, content = message["role"], message.get("content")
        if role == "assistant":
            self._assistant(message, context)
        elif role == "tool":
            context.result(str(message.get("tool_call_id") or message["tool_call_ids"][0]), text_of(content))
        elif role == "function":
            context.result(str(message["name"]), text_of(content))
        else:
            read_results(context, content)
            for text in texts_of(content):
                context.passage(Voice.PROMPT if role == "user" else Voice.REMINDER, text)

    def _assistant(self, record: Record, context: Context) -> None:
        index = len(context.requests)
        request = Request("", str(record.get("model") or self._model))
        context.requests.append(billed(request, record.get("usage")))
        context.passage(Voice.REASONING, text_of(record.get("reasoning_content")))
        read_writing(context, record.get("content"), index)
        if function := record.get("function_call"):  # the form before `tool_calls`, which has no ids
            context.call(str(function["name"]), str(function["name"]), loaded(function.get("arguments")), index)
        for call in record.get("tool_calls") or ():
            context.call(
                str(call["id"]), str(call["function"]["name"]), loaded(call["function"].get("arguments")), index
            )
        for block in blocks_of(record.get("content")):
            if block.get("type") == "tool_use":
                self._anthropic = True
                context.call(str(block["id"]), str(block["name"]), block.get("input"), index)

    def sessions(self, digest: str) -> list[Session]:
        if self._responses:
            return self._responses.sessions(digest)
        harness = "Anthropic messages" if self._anthropic else "OpenAI messages"
        contexts = [context for context in self._contexts if context.requests] or self._contexts[:1]
        return [context.anonymous(f"{digest}/{index}", harness) for index, context in enumerate(contexts)]


def _is_message(record: Record) -> bool:
    if record.get("role") not in _ROLES or not ("content" in record or "tool_calls" in record):
        return False
    is_event = "type" in record and "timestamp" in record and type(record.get("content")) is str  # Gemini's stream
    return not is_event and record.keys().isdisjoint(_HARNESS_MESSAGE_KEYS)
