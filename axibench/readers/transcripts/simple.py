"""axibench's own JSON Lines form, for any other harness: a line for each call, with `command` and `output`."""

from typing import Any

from axibench.model.session import Request, Session
from axibench.model.usage import stated_usage
from axibench.readers.transcripts.base import Reader, Record, loaded, moment, text_of
from axibench.readers.transcripts.context import Context

_ENVELOPE = ("type", "event", "role")  # these say which of several kinds a record is, and our form has only one


class Simple(Reader):
    name = "JSON Lines"
    has_preamble = False
    KEYS = ("command", "output", "exit_code", "id", "model", "timestamp", "usage")

    @staticmethod
    def recognises(record: Record) -> bool:
        is_a_call = type(record.get("command")) in (str, list) and "output" in record
        return is_a_call and record.keys().isdisjoint(_ENVELOPE)

    def __init__(self) -> None:
        self._context = Context()

    def feed(self, record: Record) -> None:
        context, command, output = self._context, record["command"], record["output"]
        if type(command) not in (str, list):
            raise TypeError("its command is neither text nor a list of words")
        usage = stated_usage(loaded(record.get("usage")))
        id = _id(record.get("id")) or str(len(context.calls) + 1)
        text = "[]" if output == [] else text_of(output)  # here it is an empty list of rows, not of blocks
        context.call(id, "shell", {"command": command}, len(context.requests))
        context.result(id, text, failed=bool(loaded(record.get("exit_code"))))
        context.requests.append(Request("", str(record.get("model") or ""), usage, moment(record.get("timestamp"))))

    def sessions(self, digest: str) -> list[Session]:
        return [self._context.anonymous(digest, self.name)]


def _id(given: Any) -> str:
    if type(given) is float and given.is_integer():  # pandas writes 12 as 12.0
        given = int(given)
    return str(given or "")
