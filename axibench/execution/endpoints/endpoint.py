"""Asking a model."""

import json
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Any, NamedTuple, Self

from axibench.execution.endpoints import anthropic_messages, openai_chat
from axibench.execution.endpoints.failures import Complaint, complaint_in, refusal
from axibench.execution.endpoints.protocol import MALFORMED, Ask, Json, Wire
from axibench.execution.endpoints.target import Target, key_for
from axibench.model.chat import Fault, Message, Provider, Reply, Tool
from axibench.model.errors import UsageError, missing_extra
from axibench.model.secrets import mask_known

DEFAULT_TIMEOUT = 120.0  # seconds for one attempt
DEFAULT_RETRIES = 4  # the SDKs then wait about 7 s in all, or as long as the server asks
_LONGEST_PLACEHOLDER = 11  # a word such as `ollama` or `EMPTY`, set where no key is needed, may also be an answer
_WIRES: dict[Provider, Wire] = {Provider.OPENAI: openai_chat, Provider.ANTHROPIC: anthropic_messages}


class _Change(NamedTuple):
    """What to do about a parameter that a model rejects."""

    parameter: str
    new_name: str | None  # None to leave it out


_NO_TEMPERATURE = _Change("temperature", None)
_CHANGES = {
    Provider.OPENAI: (_NO_TEMPERATURE, _Change("max_tokens", "max_completion_tokens")),
    Provider.ANTHROPIC: (_NO_TEMPERATURE,),
}


class Endpoint:
    """A model that any number of threads can ask at once. Use it in a `with` block."""

    def __init__(
        self, target: Target, *, concurrency: int = 1, timeout: float = DEFAULT_TIMEOUT, retries: int = DEFAULT_RETRIES
    ) -> None:
        if target.is_guess:
            fix = "Add --base-url URL for a server of your own, or --provider openai or anthropic"
            raise UsageError(f"the name '{target.model}' does not say who serves it", fix)
        if find_spec(target.provider.value) is None:
            raise missing_extra("asking a model", "models")
        from axibench.execution.endpoints.connection import Connection

        self.target = target
        self._key = key_for(target)
        self._wire = _WIRES[target.provider]
        self._changes: tuple[_Change, ...] = ()  # those that the model has proved to need
        self._connection = Connection(target, self._key, concurrency, timeout, retries)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connection.close()

    def ask(
        self,
        messages: Sequence[Message],
        tools: Sequence[Tool] = (),
        *,
        max_tokens: int,
        temperature: float | None = None,
    ) -> Reply:
        """Blocks until the model replies, or raises `EndpointError`. `temperature` is left out where it is rejected."""
        body = self._wire.body(self.target, Ask(messages, tools, max_tokens, temperature))
        changes = self._changes
        while True:
            body = _changed(body, changes)
            outcome = self._send(body)
            if isinstance(outcome, Reply):
                if len(changes) > len(self._changes):
                    self._changes = changes
                return outcome
            change = self._remedy(body, outcome)
            if change is None:
                raise refusal(self.target, outcome, self._key)
            changes = (*changes, change)

    def _send(self, body: Json) -> Reply | Complaint:
        response = self._connection.post(self._wire.PATH, json.dumps(body).encode())
        if not response.is_success:
            return complaint_in(response.status_code, response.text)
        try:
            answer = json.loads(response.text)
            if self._key and not _is_placeholder(self._key):
                answer = _masked(answer, self._key)
            return self._wire.reply(answer)
        except MALFORMED:
            return complaint_in(response.status_code, response.text)

    def _remedy(self, body: Json, complaint: Complaint) -> _Change | None:
        if complaint.fault is Fault.REJECTED:
            for change in _CHANGES[self.target.provider]:
                if change.parameter in body and complaint.names(change.parameter):
                    return change
        return None


def _changed(body: Json, changes: Sequence[_Change]) -> Json:
    body = dict(body)
    for change in changes:
        value = body.pop(change.parameter, None)
        if value is not None and change.new_name:
            body[change.new_name] = value
    return body


def _is_placeholder(key: str) -> bool:
    return len(key) <= _LONGEST_PLACEHOLDER and (key.isalpha() or key.isdigit())


def _masked(value: Any, key: str) -> Any:
    if isinstance(value, str):
        return mask_known(value, [key])
    if isinstance(value, list):
        return [_masked(each, key) for each in value]
    if isinstance(value, dict):
        return {_masked(name, key): _masked(each, key) for name, each in value.items()}
    return value
