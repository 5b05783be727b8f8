"""A conversation with a model, in the same terms whichever provider serves it."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

from axibench.model.errors import AxibenchError
from axibench.model.session import Usage


class Provider(StrEnum):
    """Whose protocol a server speaks."""

    OPENAI = "openai"
    ANTHROPIC = "anthropic"


class Role(StrEnum):
    SYSTEM = "system"
    USER = "user"
    ASSISTANT = "assistant"
    TOOL = "tool"


class Tool(NamedTuple):
    name: str
    description: str
    schema: Mapping[str, Any]  # the JSON Schema of its arguments


class ToolUse(NamedTuple):
    """A model's request to run a tool."""

    id: str
    name: str
    arguments: Mapping[str, Any] | None  # None if what the model wrote is not a JSON object


class Message(NamedTuple):
    role: Role
    text: str
    calls: tuple[ToolUse, ...] = ()  # of an assistant
    call_id: str = ""  # of a tool: the call that it answers
    failed: bool = False  # of a tool
    cache: bool = False  # later requests begin with all up to here, so Anthropic is asked to cache it
    reasoning: tuple[Mapping[str, Any], ...] = ()  # of an assistant: signed blocks that Anthropic wants back unchanged


class Stop(StrEnum):
    """Why a reply ended."""

    FINISHED = "finished"
    TOOL_USE = "tool-use"
    CUT_OFF = "cut-off"  # before the model had finished, as at the limit of output. Its text may be empty
    REFUSED = "refused"  # by the model or the provider's filter


class Reply(NamedTuple):
    text: str  # without the reasoning
    stop: Stop
    usage: Usage | None  # None, never zero, where the server does not say
    calls: tuple[ToolUse, ...] = ()
    id: str = ""
    model: str = ""  # as the server names it
    reasoning: tuple[Mapping[str, Any], ...] = ()  # see `Message`

    @property
    def message(self) -> Message:
        """The reply, to be sent back as part of the conversation."""
        return Message(Role.ASSISTANT, self.text, self.calls, reasoning=self.reasoning)


class Fault(StrEnum):
    """Why a request got no reply."""

    KEY = "key"  # missing, wrong or without permission
    NOT_FOUND = "not-found"  # no such model, or nothing at this address
    REDIRECT = "redirect"
    NO_CREDIT = "no-credit"
    UNREACHABLE = "unreachable"  # no connection could be made
    REJECTED = "rejected"  # this request is at fault, as when it is too long for the model
    RATE_LIMIT = "rate-limit"
    SERVER = "server"
    CONNECTION = "connection"
    TIMEOUT = "timeout"
    BROKEN_REPLY = "broken-reply"  # a success whose body is not a reply


_FATAL = frozenset({Fault.KEY, Fault.NOT_FOUND, Fault.REDIRECT, Fault.NO_CREDIT, Fault.UNREACHABLE})


class EndpointError(AxibenchError):
    """A request got no reply, after the SDK's retries. Its text holds no key."""

    def __init__(self, cause: str, fix: str = "", fault: Fault = Fault.SERVER) -> None:
        super().__init__(cause, fix)
        self.fault = fault

    def about(self, subject: str) -> "EndpointError":
        return EndpointError(f"{subject}: {self.cause}", self.fix, self.fault)

    @property
    def fatal(self) -> bool:
        """Whether every other request would fail too, so that the run should stop."""
        return self.fault in _FATAL

    @property
    def retryable(self) -> bool:
        """Whether the same request may succeed later."""
        return not self.fatal and self.fault is not Fault.REJECTED
