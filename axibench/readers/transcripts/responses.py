"""OpenAI's Responses API: a list of items, a request's body with `input`, or whole responses with their usage."""

from axibench.model.session import Request, Session, Voice
from axibench.model.usage import billed
from axibench.readers.transcripts import items
from axibench.readers.transcripts.anthropic_blocks import texts_of
from axibench.readers.transcripts.base import Reader, Record, blocks_of, moment, text_of
from axibench.readers.transcripts.context import Context

_TEXT_PARTS = ("input_text", "output_text")


class Responses(Reader):
    name = "Responses API"

    @staticmethod
    def recognises(record: Record) -> bool:
        if record.get("object") == "response":
            return True
        return _is_item(record) or any(_is_item(each) for each in _history(record))

    def __init__(self) -> None:
        self._context = Context()
        self._model = ""
        self._answered = True  # so the next thing that the model writes is a new request
        self._seen: list[object] = []  # the items so far, which a later request's body may send again
        self._responses: set[str] = set()

    def feed(self, record: Record) -> None:
        self._model = str(record.get("model") or self._model)
        if record.get("object") == "response":
            self._response(record)
        elif "input" in record and "type" not in record:
            self._body(record)
        else:
            self._item(record)

    def _response(self, response: Record) -> None:
        id = str(response.get("id") or "")
        if id and id in self._responses:
            return
        self._responses.add(id)
        tier = str(response.get("service_tier") or "")
        request = Request(id, self._model, time=moment(response.get("created_at")), service_tier=tier)
        self._context.requests.append(billed(request, response.get("usage")))
        for item in response.get("output") or ():
            self._answered = False
            self._item(item)
        self._answered = True

    def _body(self, body: Record) -> None:
        sent = body["input"]
        if type(sent) is str:
            sent = [{"role": "user", "content": sent}]
        known = len(self._seen)
        repeating = not body.get("previous_response_id")
        for index, item in enumerate(sent):
            repeating = repeating and index < known and self._seen[index] == _identity(item)
            if not repeating:
                self._item(item)

    def _item(self, item: Record) -> None:
        context, kind = self._context, item.get("type")
        self._seen.append(_identity(item))
        if items.is_written(item) and self._answered:
            context.requests.append(Request("", self._model))
            self._answered = False
        if kind in items.CALLS:
            request = len(context.requests) - 1
            arguments = items.arguments_of(item)
            context.call(items.call_id(item), items.tool_of(item), arguments, request, items.shell_lines(item))
        elif kind in items.RESULTS:
            context.result(items.call_id(item), items.output_of(item), failed=items.has_failed(item))
            context.note_images(item.get("output"), items.call_id(item))
            self._answered = True
        elif kind == "mcp_call":  # the provider ran it, within the request
            tool = f"mcp__{item['server_label']}__{item['name']}"
            context.call(items.call_id(item), tool, items.arguments_of(item), len(context.requests) - 1)
            output = text_of(item.get("output") or item.get("error"))
            context.result(items.call_id(item), output, failed=bool(item.get("error")))
        elif kind == "reasoning":
            context.passage(Voice.REASONING, items.reasoning_text(item))
        elif items.is_search(item):
            context.requests[-1] = context.requests[-1]._replace(web_searches=context.requests[-1].web_searches + 1)
        elif "role" in item:
            self._message(item)

    def _message(self, message: Record) -> None:
        voice = {"assistant": Voice.REPLY, "user": Voice.PROMPT}.get(message["role"], Voice.REMINDER)
        self._context.note_images(message.get("content"))
        for text in texts_of(message.get("content")):
            self._context.passage(voice, text)
        self._answered = self._answered or voice is not Voice.REPLY

    def sessions(self, digest: str) -> list[Session]:
        session = self._context.anonymous(digest, self.name)
        requests = [
            numbered._replace(id=logged.id or numbered.id)
            for logged, numbered in zip(self._context.requests, session.requests, strict=True)
        ]
        return [session._replace(requests=requests)]


def _history(record: Record) -> list[object]:
    return blocks_of(record.get("input"))


def _is_item(record: object) -> bool:
    if type(record) is not dict:
        return False
    if record.get("type") in (*items.CALLS, *items.RESULTS):
        return "call_id" in record
    if record.get("type") == "reasoning":
        return type(record.get("summary")) is list
    parts = blocks_of(record.get("content"))
    return "role" in record and any(type(part) is dict and part.get("type") in _TEXT_PARTS for part in parts)


def _identity(item: Record) -> object:
    """What stays the same when an item is sent back to the model."""
    return item.get("call_id") or texts_of(item.get("content"))
