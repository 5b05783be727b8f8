"""The messages that a span records, in each form that the conventions have had."""

from collections import defaultdict
from typing import Any, NamedTuple

from axibench.readers.transcripts.base import Record, loaded, text_of, words_of
from axibench.readers.transcripts.opentelemetry.spans import Span

_INPUT_EVENTS = {f"gen_ai.{role}.message": role for role in ("user", "assistant", "tool")}


class ToolCall(NamedTuple):
    id: str  # some providers give none
    name: str
    arguments: Any


class ToolResult(NamedTuple):
    id: str
    text: str


class Message(NamedTuple):
    role: str
    text: str
    reasoning: str
    calls: list[ToolCall]
    results: list[ToolResult]


def sent(span: Span) -> list[Message]:
    """What the model was sent, from its own latest reply on. Earlier spans have the rest."""
    messages = _recorded(span, "gen_ai.input.messages", "gen_ai.prompt") or [
        {"role": _INPUT_EVENTS[event.name]} | event.attributes for event in span.events if event.name in _INPUT_EVENTS
    ]
    latest = max((index for index, message in enumerate(messages) if message.get("role") == "assistant"), default=0)
    while latest and messages[latest - 1].get("role") == "assistant":  # a reply may be a message for each call
        latest -= 1
    return [_message(each) for each in messages[latest:]]


def received(span: Span) -> list[Message]:
    messages = _recorded(span, "gen_ai.output.messages", "gen_ai.completion") or [
        _as_message(event.attributes.get("message")) for event in span.events if event.name == "gen_ai.choice"
    ]
    return [_message(each) for each in messages]


def _as_message(value: Any) -> Record:
    message = loaded(value)
    return message if type(message) is dict else {"content": message}


def _recorded(span: Span, name: str, old_name: str) -> list[Record]:
    """An attribute of the span or of an event in it, as a structure or as JSON. JSON that was cut short is lost."""
    for attributes in (span.attributes, *(event.attributes for event in span.events)):
        messages = loaded(attributes.get(name) or attributes.get(old_name))
        if type(messages) is list:
            return [_as_message(each) for each in messages]
    return [
        message | {"tool_calls": _numbered(message, "tool_calls")} for message in _numbered(span.attributes, old_name)
    ]


def _numbered(attributes: Record, name: str) -> list[Record]:
    """A list that is spread over attributes such as `gen_ai.prompt.0.role`."""
    items: dict[int, Record] = defaultdict(dict)
    for key, value in attributes.items():
        if key.startswith(f"{name}."):
            number, _, member = key.removeprefix(f"{name}.").partition(".")
            if number.isdecimal():
                items[int(number)][member] = value
    return [items[number] for number in sorted(items)]


def _message(message: Record) -> Message:
    if "parts" not in message:
        return _chat_message(message)
    parts: dict[str, list[Record]] = defaultdict(list)
    for part in message["parts"]:
        parts[part.get("type")].append(part)
    return Message(
        role=str(message.get("role")),
        text="\n".join(text_of(part.get("content")) for part in parts["text"]),
        reasoning="\n".join(text_of(part.get("content")) for part in parts["reasoning"]),
        calls=[_call(part) for part in parts["tool_call"]],
        results=[
            ToolResult(str(part.get("id") or ""), text_of(part[name]))
            for part in parts["tool_call_response"]
            for name in ("response", "result")  # the schema has the first, and the conventions' examples the second
            if name in part
        ],
    )


def _chat_message(message: Record) -> Message:
    """The older conventions follow OpenAI's chat messages. Without content, a result's text is unknown."""
    role, content = str(message.get("role")), message.get("content")
    if role == "tool":
        id = str(message.get("tool_call_id") or message.get("id") or "")
        return Message(role, "", "", calls=[], results=[] if content is None else [ToolResult(id, text_of(content))])
    calls = [_call(call | call.get("function", {})) for call in loaded(message.get("tool_calls")) or ()]
    return Message(role, words_of(content), "", calls, results=[])


def _call(call: Record) -> ToolCall:
    return ToolCall(str(call.get("id") or ""), str(call.get("name")), loaded(call.get("arguments") or {}))
