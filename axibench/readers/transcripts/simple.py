"""axibench's own JSON Lines form, for any other harness: a line for each call, with `command` and `output`."""

from axibench.model.session import Request, Session, Usage
from axibench.readers.transcripts.base import Context, Reader, Record, moment, text_of
from axibench.readers.transcripts.usage import api_usage, count_of


class Simple(Reader):
    name = "JSON Lines"

    @staticmethod
    def recognises(record: Record) -> bool:
        return "command" in record and "output" in record

    def __init__(self) -> None:
        self._context = Context()

    def feed(self, record: Record) -> None:
        context, usage = self._context, record.get("usage")
        command, output = record["command"], text_of(record["output"])
        billed = api_usage(usage)
        if usage and not usage.keys().isdisjoint(Usage._fields):
            billed = Usage(*(count_of(usage, name) for name in Usage._fields))
        id = str(record.get("id") or len(context.calls) + 1)
        context.call(id, "shell", {"command": command}, len(context.requests))
        context.result(id, output, failed=bool(record.get("exit_code")))
        context.requests.append(Request("", str(record.get("model") or ""), billed, moment(record.get("timestamp"))))

    def sessions(self, digest: str) -> list[Session]:
        return [self._context.anonymous(digest, "JSON Lines")]
