"""Message arrays of the OpenAI and Anthropic APIs, bare or under `messages`."""

from axibench.model.session import Request, Session
from axibench.readers.transcripts.base import Context, Reader, Record, blocks_of, loaded, text_of
from axibench.readers.transcripts.claude_code import read_results
from axibench.readers.transcripts.usage import api_usage

_MESSAGES_SAMPLED = 3  # a conversation may open with a record that is no message
_HEAD = 200  # characters searched for `input_text`, which marks a message of Codex's oldest form


class Messages(Reader):
    name = "API messages"

    @staticmethod
    def recognises(record: Record) -> bool:
        if type(record.get("messages")) is list:
            return any(
                type(each) is dict and Messages.recognises(each) for each in record["messages"][:_MESSAGES_SAMPLED]
            )
        spoken = record.get("role") in ("system", "developer", "user", "assistant", "tool")
        return spoken and ("content" in record or "tool_calls" in record) and "input_text" not in str(record)[:_HEAD]

    def __init__(self) -> None:
        self._contexts = [Context()]
        self._model = ""
        self._anthropic = False

    def feed(self, record: Record) -> None:
        self._model = str(record.get("model") or self._model)
        if "messages" in record:  # a whole conversation
            self._contexts.append(Context())
            for message in record["messages"]:
                self.feed(message)
            return
        context, content = self._contexts[-1], record.get("content")
        if record["role"] == "assistant":
            self._assistant(record, context)
        elif record["role"] == "tool":
            context.result(str(record.get("tool_call_id") or record["tool_call_ids"][0]), text_of(content))
        else:
            read_results(context, content)

    def _assistant(self, record: Record, context: Context) -> None:
        index = len(context.requests)
        context.requests.append(Request("", self._model, api_usage(record.get("usage"))))
        for call in record.get("tool_calls") or ():
            context.call(
                str(call["id"]), str(call["function"]["name"]), loaded(call["function"].get("arguments")), index
            )
        for block in blocks_of(record.get("content")):
            if block.get("type") == "tool_use":
                self._anthropic = True
                context.call(str(block["id"]), str(block["name"]), block.get("input"), index)

    def sessions(self, digest: str) -> list[Session]:
        harness = "Anthropic messages" if self._anthropic else "OpenAI messages"
        contexts = [context for context in self._contexts if context.requests] or self._contexts[:1]
        return [context.anonymous(f"{digest}/{index}", harness) for index, context in enumerate(contexts)]
