"""What `qwen -o stream-json` prints. The events are Claude Code's, but the input count includes what was cached."""

from collections import defaultdict

from axibench.model.session import Request, Session, Voice
from axibench.readers.transcripts.base import Context, Reader, Record, blocks_of, text_of
from axibench.readers.transcripts.genai import Counts, read_output, voice_of
from axibench.readers.transcripts.usage import count_of

_MAIN = ""  # the name of the context that is no subagent's


class QwenStream(Reader):
    name = "Qwen Code"

    @staticmethod
    def recognises(record: Record) -> bool:
        return record.get("type") == "system" and "qwen_code_version" in record

    def __init__(self) -> None:
        self._contexts: dict[str, Context] = defaultdict(Context, {_MAIN: Context()})
        self._replying: set[str] = set()  # the contexts whose latest request may have more events
        self._tools: dict[str, str] = {}  # by call id
        self._id = ""

    def feed(self, record: Record) -> None:
        self._id = self._id or str(record.get("session_id") or "")
        name = str(record.get("parent_tool_use_id") or _MAIN)
        if record.get("type") == "assistant":
            self._reply(name, record["message"])
        elif record.get("type") == "user":
            self._replying.discard(name)
            self._prompt(self._contexts[name], record["message"])

    def _reply(self, name: str, message: Record) -> None:
        """A response is an event for each kind of block, each with a new id. The last has the usage."""
        context, usage = self._contexts[name], message.get("usage")
        counts = Counts(
            prompt=count_of(usage, "input_tokens"),
            cached=count_of(usage, "cache_read_input_tokens"),
            candidates=count_of(usage, "output_tokens"),
            thoughts=0,
            tool_prompt=0,
            total=count_of(usage, "total_tokens"),
        )
        if name not in self._replying:
            self._replying.add(name)
            context.requests.append(Request(str(message["id"]), str(message.get("model") or "")))
        if counts.prompt:
            self._replying.discard(name)
            # Thoughts that Google counts beside the output show only in the total.
            counts = counts._replace(candidates=max(counts.candidates, counts.total - counts.prompt))
            context.requests[-1] = counts.billed(context.requests[-1])._replace(reasoning=None)
        for block in blocks_of(message.get("content")):
            if block.get("type") == "tool_use":
                self._tools[str(block["id"])] = str(block["name"])
                context.call(str(block["id"]), str(block["name"]), block.get("input"), len(context.requests) - 1)
            context.passage(Voice.REASONING, text_of(block.get("thinking")))
            context.passage(Voice.REPLY, text_of(block.get("text")))

    def _prompt(self, context: Context, message: Record) -> None:
        for block in blocks_of(message.get("content")):
            if block.get("type") == "tool_result":
                id, failed = str(block["tool_use_id"]), bool(block.get("is_error"))
                read_output(context, id, self._tools.get(id, ""), text_of(block.get("content")), failed)
            elif text := text_of(block.get("text")):
                context.passage(voice_of(text), text)

    def sessions(self, digest: str) -> list[Session]:
        for context in self._contexts.values():
            context.key_calls_by_request()
        return [context.session(self._id or digest, self.name) for context in self._contexts.values()]
