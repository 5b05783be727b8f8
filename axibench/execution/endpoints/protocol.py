"""What the two protocols have in common."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from axibench.execution.endpoints.target import Target
from axibench.model.chat import Message, Reply, Tool
from axibench.model.session import Usage
from axibench.model.usage import api_usage

Json = dict[str, Any]


class Ask(NamedTuple):
    messages: Sequence[Message]
    tools: Sequence[Tool]
    max_tokens: int
    temperature: float | None


class Wire(Protocol):
    """A module that knows one protocol."""

    PATH: str

    def body(self, target: Target, ask: Ask) -> Json: ...

    def reply(self, answer: Json) -> Reply:
        """Raises one of `MALFORMED` if the answer is not a reply."""


MALFORMED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def usage_in(answer: Json) -> Usage | None:
    """A usage that cannot be read does not spoil the reply. No prompt is empty, so zeros mean that nobody counted."""
    try:
        usage = api_usage(answer.get("usage"))
    except MALFORMED:
        return None
    return usage if usage and usage.context else None


def text_of(value: object) -> str:
    if not isinstance(value, str):
        raise TypeError("not a text")
    return value
