"""One context window, built from its spans in order of time."""

from collections import defaultdict, deque

from axibench.model.session import Request, Voice
from axibench.readers.transcripts.base import loaded, text_of
from axibench.readers.transcripts.context import Context
from axibench.readers.transcripts.opentelemetry.content import Message, ToolCall
from axibench.readers.transcripts.opentelemetry.spans import Span


class Conversation:
    """A call may be told three times: in a reply, by its tool's span, and in the next request, as the model saw it."""

    def __init__(self) -> None:
        self.context = Context()
        self._keys: dict[str, str] = {}  # of each call id that the latest reply gave
        self._made: list[str] = []  # the keys of its calls
        self._not_run: dict[str, deque[str]] = defaultdict(deque)  # those that no span has claimed, by tool
        self._failed: set[str] = set()
        self._replied = False

    def awaits(self) -> list[str]:
        """The ids of the latest reply's calls."""
        return list(self._keys)

    def request(self, request: Request, sent: list[Message], received: list[Message]) -> None:
        self._read_input(sent)
        self.context.requests.append(request)
        self._keys, self._made, self._replied = {}, [], bool(received)
        self._not_run.clear()
        for message in received:
            self._reply(message)

    def tool(self, span: Span) -> None:
        id, name = span.text("gen_ai.tool.call.id"), span.text("gen_ai.tool.name")
        if id in self._keys:
            key = self._keys[id]
        elif self._not_run[name]:
            key = self._not_run[name].popleft()
        else:
            if not self.context.requests:  # the request that made the call is not in the trace
                self.context.requests.append(Request(span.id))
            key = self._call(ToolCall(id, name, loaded(span.attributes.get("gen_ai.tool.call.arguments", {}))))
        if span.failed or span.text("error.type"):
            self._failed.add(key)
        if "gen_ai.tool.call.result" in span.attributes:
            self._result(key, text_of(span.attributes["gen_ai.tool.call.result"]))

    def _read_input(self, sent: list[Message]) -> None:
        position = 0
        for message in sent:
            if message.role == "assistant":
                if self.context.requests and not self._replied:
                    self._reply(message)
            elif message.role != "system":
                self.context.passage(Voice.PROMPT, message.text)
            for result in message.results:
                if result.id in self._keys:
                    self._result(self._keys[result.id], result.text)
                elif position < len(self._made):  # without ids, results come in the order of their calls
                    self._result(self._made[position], result.text)
                else:
                    self._result(result.id or f"result {len(self.context.calls)}", result.text)
                position += 1

    def _reply(self, message: Message) -> None:
        self.context.passage(Voice.REASONING, message.reasoning)
        self.context.passage(Voice.REPLY, message.text)
        for call in message.calls:
            if call.id not in self._keys:
                self._not_run[call.name].append(self._call(call))

    def _call(self, call: ToolCall) -> str:
        requests = self.context.requests
        key = f"{requests[-1].id}/{len(self._made)}"
        self.context.call(key, call.name, call.arguments, len(requests) - 1)
        self._made.append(key)
        if call.id:
            self._keys[call.id] = key
        return key

    def _result(self, key: str, text: str) -> None:
        self.context.result(key, text, failed=key in self._failed)
