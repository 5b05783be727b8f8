"""An SDK's client, set up so that a key goes only where it was paired."""

import ipaddress
from functools import partial
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import httpx2

from axibench.execution.endpoints.failures import no_answer
from axibench.execution.endpoints.target import Target
from axibench.model.chat import Provider

if TYPE_CHECKING:
    from anthropic import Anthropic
    from openai import OpenAI

_CONNECT_SECONDS = 5.0  # the SDKs' own default
_NO_KEY = "none"  # keeps an SDK from looking for credentials of its own; it is never sent
# All that a server named by --base-url gets, beside its key. The SDKs add other headers from several variables.
_PLAIN_HEADERS = frozenset(
    "host accept accept-encoding connection content-length content-type user-agent anthropic-version".split()
)


class Connection:
    """Posts with the SDK's retries. Bodies bypass its typed models, which would cost more than the request."""

    def __init__(self, target: Target, key: str | None, concurrency: int, timeout: float, retries: int) -> None:
        self._target = target
        self._timeout = timeout
        limits = httpx2.Limits(max_connections=None, max_keepalive_connections=concurrency)
        http = httpx2.Client(
            limits=limits,
            # With a transport of its own, a client ignores the proxy variables.
            transport=httpx2.HTTPTransport(limits=limits) if _is_local(target.address) else None,
            follow_redirects=False,  # the prompt, like the key, is only for the address that the user gave
            event_hooks={"request": [partial(_restrict_headers, target, key)]},
        )
        settings: dict[str, Any] = {
            "api_key": key or _NO_KEY,
            "base_url": target.address,
            "timeout": httpx2.Timeout(timeout, connect=min(timeout, _CONNECT_SECONDS)),
            "max_retries": retries,
            "http_client": http,
        }
        self._client: Anthropic | OpenAI
        self._sdk: Any
        if target.provider is Provider.ANTHROPIC:
            import anthropic

            self._sdk, self._client = anthropic, anthropic.Anthropic(**settings, open_telemetry=False)
        else:
            import openai

            self._sdk, self._client = openai, openai.OpenAI(**settings)

    def post(self, path: str, content: bytes) -> httpx2.Response:
        """The server's last response, whatever its status."""
        try:
            return self._client.post(path, cast_to=httpx2.Response, content=content)
        except self._sdk.APIStatusError as error:
            response: httpx2.Response = error.response
            return response
        except (self._sdk.APIConnectionError, httpx2.HTTPError) as error:
            failure = no_answer(self._target, error.__cause__ or error, self._timeout)
        raise failure  # out here, so that it does not carry the SDK's error, whose request holds the key

    def close(self) -> None:
        self._client.close()


def _restrict_headers(target: Target, key: str | None, request: httpx2.Request) -> None:
    headers = request.headers
    if not target.from_environment:
        for name in set(headers) - _PLAIN_HEADERS:
            del headers[name]
        if key:
            headers["authorization"] = f"Bearer {key}"
    elif headers.get("authorization") == f"Bearer {_NO_KEY}" and key is None:
        del headers["authorization"]


def _is_local(address: str) -> bool:
    host = urlsplit(address).hostname or ""
    try:
        number = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return number.is_loopback or number.is_unspecified
