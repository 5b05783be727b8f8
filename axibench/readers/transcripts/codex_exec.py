"""What `codex exec --json` prints. It has the thread's total, but neither its requests nor its model."""

from axibench.model.session import MCP_PREFIX, Charge, Request, Session, SessionTotal, Usage, Voice
from axibench.model.usage import has_api_counts, openai_usage
from axibench.readers.transcripts.base import Reader, Record, text_of
from axibench.readers.transcripts.context import Context

_VOICES = {"agent_message": Voice.REPLY, "reasoning": Voice.REASONING}
_LONGEST_RESULT = 40_000  # bytes. The model sees the two ends of a longer output, but the stream holds it whole.


class _Thread:
    def __init__(self) -> None:
        self.context = Context()
        self.total: Usage | None = None


class CodexExec(Reader):
    name = "Codex exec"

    @staticmethod
    def recognises(record: Record) -> bool:
        if record.get("type") == "thread.started":
            return "thread_id" in record
        return record.get("type") in ("item.started", "item.completed") and type(record.get("item")) is dict

    def __init__(self) -> None:
        self._threads: dict[str, _Thread] = {}
        self._id = ""
        self._answered = True

    def feed(self, record: Record) -> None:
        kind = record.get("type")
        if kind == "thread.started":
            self._id, self._answered = str(record["thread_id"]), True
        thread = self._threads.setdefault(self._id, _Thread())
        if kind == "item.completed":
            self._item(thread.context, record["item"])
        elif kind == "turn.completed" and has_api_counts(record.get("usage")):
            thread.total = openai_usage(record["usage"])  # a running total, which a resumed thread carries on
            self._answered = True

    def _item(self, context: Context, item: Record) -> None:
        kind = item["type"]
        if kind == "error":
            return
        if self._answered:
            context.requests.append(Request(""))
        request, id = len(context.requests) - 1, str(len(context.calls))
        self._answered = kind not in _VOICES
        failed = item.get("status") in ("failed", "declined") or bool(item.get("exit_code"))
        if kind in _VOICES:
            context.passage(_VOICES[kind], text_of(item.get("text")))
        elif kind == "command_execution":
            context.call(id, "shell", {"command": item["command"]}, request)
            context.result(id, _as_seen(text_of(item.get("aggregated_output"))), failed=failed)
        elif kind == "mcp_tool_call":
            context.call(id, f"{MCP_PREFIX}{item['server']}__{item['tool']}", item.get("arguments"), request)
            context.result(id, _as_seen(_mcp_output(item)), failed=failed)
        elif kind == "file_change":
            context.call(id, "apply_patch", {}, request)
            context.result(id, text_of(item.get("changes")), failed=failed)

    def sessions(self, digest: str) -> list[Session]:
        return [
            thread.context.anonymous(f"{digest}/{id}", self.name)._replace(
                id=id or digest,
                total=SessionTotal((Charge("", thread.total),)) if thread.total else None,
                knows_requests=False,
            )
            for id, thread in self._threads.items()
        ]


def _mcp_output(item: Record) -> str:
    """Codex passes on the structured form of a result alone, where there is one."""
    if item.get("error"):
        return text_of(item["error"]["message"])
    result = item.get("result") or {}
    return text_of(result.get("structured_content") or result.get("content"))


def _as_seen(output: str) -> str:
    data = output.encode(errors="replace")
    if len(data) <= _LONGEST_RESULT:
        return output
    half = _LONGEST_RESULT // 2
    head, tail = data[:half].decode(errors="ignore"), data[-half:].decode(errors="ignore")
    return f"{head}…{len(output) - len(head) - len(tail)} chars truncated…{tail}"
