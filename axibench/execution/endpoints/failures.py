"""A request that got no reply -> an error that says why, and holds no key."""

import json
import os
from http import HTTPStatus
from typing import NamedTuple

from axibench.execution.endpoints.protocol import MALFORMED
from axibench.execution.endpoints.target import Target
from axibench.model.chat import EndpointError, Fault, Provider
from axibench.model.secrets import MASK, excerpt

_LONGEST_QUOTE = 300  # characters; an error page can be very long
_BY_CODE = {"insufficient_quota": Fault.NO_CREDIT, "model_not_found": Fault.NOT_FOUND, "invalid_api_key": Fault.KEY}
_BY_STATUS: dict[int, Fault] = {
    HTTPStatus.UNAUTHORIZED: Fault.KEY,
    HTTPStatus.PAYMENT_REQUIRED: Fault.NO_CREDIT,
    HTTPStatus.FORBIDDEN: Fault.KEY,
    HTTPStatus.NOT_FOUND: Fault.NOT_FOUND,
    HTTPStatus.METHOD_NOT_ALLOWED: Fault.NOT_FOUND,
    HTTPStatus.REQUEST_TIMEOUT: Fault.TIMEOUT,
    HTTPStatus.CONFLICT: Fault.SERVER,
    HTTPStatus.TOO_MANY_REQUESTS: Fault.RATE_LIMIT,
}


class Complaint(NamedTuple):
    """What a server sent in place of a reply."""

    status: int
    message: str
    code: str = ""
    parameter: str = ""  # the one at fault, if the server has a field for it

    @property
    def fault(self) -> Fault:
        if self.code in _BY_CODE:
            return _BY_CODE[self.code]
        if self.status in _BY_STATUS:
            return _BY_STATUS[self.status]
        if self.status >= HTTPStatus.INTERNAL_SERVER_ERROR:
            return Fault.SERVER
        if self.status >= HTTPStatus.BAD_REQUEST:
            return Fault.NOT_FOUND if self.parameter == "model" else Fault.REJECTED
        if self.status >= HTTPStatus.MULTIPLE_CHOICES:
            return Fault.REDIRECT
        return Fault.BROKEN_REPLY

    def names(self, parameter: str) -> bool:
        return parameter in (self.parameter or self.message)


def complaint_in(status: int, text: str) -> Complaint:
    try:
        answer = json.loads(text)
        error = answer.get("error") or answer
        if isinstance(error, str):
            return Complaint(status, error)
        return Complaint(status, str(error["message"]), str(error.get("code") or ""), str(error.get("param") or ""))
    except MALFORMED:
        return Complaint(status, text)


def refusal(target: Target, complaint: Complaint, key: str | None) -> EndpointError:
    fault = complaint.fault
    cause = f"{target.address} answered {complaint.status} for model '{target.model}'"
    if fault is Fault.BROKEN_REPLY:
        cause += ", but not with a reply"
    if complaint.status == HTTPStatus.UNAUTHORIZED:  # its message often quotes a part of the key
        cause += ": it did not accept the key" if key else ": it wants a key"
    elif said := _quoted(complaint.message, key):
        cause += f": {said}"
    return EndpointError(cause, _fix(target, fault), fault)


def no_answer(target: Target, error: BaseException, timeout: float) -> EndpointError:
    import httpx2

    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        cause = f"cannot connect to {target.address}: {_quoted(str(error), None)}"
        return EndpointError(cause, "Check the address, and that the server is running", Fault.UNREACHABLE)
    if isinstance(error, httpx2.TimeoutException):
        return EndpointError(f"{target.address} did not answer within {timeout:g} s", "Raise --timeout", Fault.TIMEOUT)
    return EndpointError(f"the connection to {target.address} broke ({type(error).__name__})", "", Fault.CONNECTION)


def _quoted(text: str, key: str | None) -> str:
    if key:
        text = text.replace(json.dumps(key).strip('"'), MASK).replace(key, MASK)
    words = excerpt(text, _LONGEST_QUOTE).split()
    return "".join(filter(str.isprintable, " ".join(words))).rstrip(".")


def _fix(target: Target, fault: Fault) -> str:
    match fault:
        case Fault.KEY if target.key_variables:
            in_use = next((name for name in target.key_variables if os.environ.get(name)), target.key_variables[0])
            return f"Check the key in {in_use}"
        case Fault.KEY:
            return "No key goes to a --base-url unless you pair them: add --key-env NAME"
        case Fault.NOT_FOUND if target.is_provider:
            return "Check --model"
        case Fault.NOT_FOUND if target.provider is Provider.OPENAI:
            return "Check --model, and the address, which usually ends in /v1"
        case Fault.NOT_FOUND:
            return "Check --model and the address. If the server speaks OpenAI's protocol, add --provider openai"
        case Fault.REDIRECT:
            return "Redirects are not followed: give the final address with --base-url"
        case Fault.NO_CREDIT:
            return "Add credit to the account"
        case Fault.RATE_LIMIT:
            return "Lower --concurrency, or try again later"
        case _:
            return ""
