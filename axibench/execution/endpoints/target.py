"""Where a model is served, and which key may go there. Choosing needs no SDK and no key."""

import os
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from axibench.model.chat import EndpointError, Fault, Provider
from axibench.model.errors import UsageError, unknown


class _Service(NamedTuple):
    address: str
    address_variable: str
    key_variables: tuple[str, ...]  # the first that is set is used
    models: str  # a pattern for how their names begin


_SERVICES = {
    Provider.OPENAI: _Service(
        "https://api.openai.com/v1", "OPENAI_BASE_URL", ("OPENAI_API_KEY",), r"(ft:)?(gpt-|chatgpt-|o\d)"
    ),
    Provider.ANTHROPIC: _Service(
        "https://api.anthropic.com", "ANTHROPIC_BASE_URL", ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"), "claude"
    ),
}
# Families that reason unless told not to. One that is missing here shows as replies that were cut off.
_REASONS = (
    r"(^|[/:])(o\d|gpt-([5-9]|oss)|claude-[a-z]+-[5-9]|gemini-(2\.5|[3-9])|qwen3|qwq|deepseek-r|magistral)"
    r"|thinking|reason"
)
_ROOM_TO_REASON = 8192  # tokens; enough to go through a few hundred rows one by one


class Target(NamedTuple):
    """A model at an address. It holds no key, so it may be recorded."""

    model: str
    provider: Provider
    address: str
    key_variables: tuple[str, ...] = ()  # the only variables from which a key may go to this address
    from_environment: bool = False  # the SDK's own variables apply, such as the organisation and extra headers
    is_guess: bool = False  # nothing says who serves this model, so it can be estimated for but not asked

    @property
    def is_provider(self) -> bool:
        """Whether the server is the provider's own, and not merely compatible with it."""
        return urlsplit(self.address).hostname == urlsplit(_SERVICES[self.provider].address).hostname

    @property
    def is_providers_model(self) -> bool:
        return _maker(self.model) is self.provider


def choose(model: str, provider: str | None = None, base_url: str | None = None, key_env: str | None = None) -> Target:
    """The arguments are those of `--model`, `--provider`, `--base-url` and `--key-env`."""
    if not model.strip():
        raise UsageError("the model's name is empty", "Name one with --model")
    if provider is not None and provider not in _SERVICES:
        raise unknown("provider", provider, Provider)
    named = Provider(provider) if provider else _maker(model)
    protocol = named or Provider.OPENAI  # which nearly every compatible server speaks
    if base_url is not None:
        paired = () if key_env is None else (_variable(key_env),)
        return Target(model, protocol, _address(base_url, protocol, "--base-url"), paired)
    if key_env is not None:
        raise UsageError("--key-env pairs a key with a server, and none is named", "Add --base-url URL")
    service = _SERVICES[protocol]
    configured = os.environ.get(service.address_variable, "").strip()
    address = _address(configured or service.address, protocol, service.address_variable)
    is_guess = named is None and not configured
    return Target(model, protocol, address, service.key_variables, from_environment=True, is_guess=is_guess)


def output_limit(target: Target, answer_tokens: int) -> int:
    """The limit to ask for. Reasoning counts against it, and would otherwise leave no room for the answer."""
    if re.search(_REASONS, target.model, re.IGNORECASE):
        return answer_tokens + _ROOM_TO_REASON
    return answer_tokens


def key_for(target: Target) -> str | None:
    """The key that was paired with this address. A compatible server may do without one."""
    for name in target.key_variables:
        if key := os.environ.get(name, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise EndpointError(f"{name} holds a character that no key has", "Set it again", Fault.KEY)
            return key
    if target.key_variables and not target.from_environment:
        # Its name is not repeated, in case the key itself was typed in its place.
        raise EndpointError("the variable that --key-env names is not set", "Give its name, without a $", Fault.KEY)
    if target.from_environment and target.is_provider:
        fix = "Set it, or name a server of your own with --base-url"
        raise EndpointError(f"{target.key_variables[0]} is not set", fix, Fault.KEY)
    return None


def variables_for(target: Target) -> dict[str, str]:
    """What points another program at this address: the variables that its SDK reads, and any that was paired."""
    service = _SERVICES[target.provider]
    variables = {service.address_variable: target.address}
    if key := key_for(target):
        variables[next(name for name in target.key_variables if os.environ.get(name, "").strip())] = key
        if not target.from_environment:
            variables[service.key_variables[0]] = key
    return variables


def _maker(model: str) -> Provider | None:
    return next((name for name, service in _SERVICES.items() if re.match(service.models, model, re.IGNORECASE)), None)


def _variable(name: str) -> str:
    if not name.isidentifier():
        raise UsageError("--key-env takes the name of a variable, not a key", "Write --key-env MY_KEY, without a $")
    return name


def _address(url: str, protocol: Provider, origin: str) -> str:
    """An address that is refused is not repeated, since it may hold a secret."""
    url = url.strip()
    try:
        parts = urlsplit(url)
        is_valid = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        is_valid = False
    if not is_valid or " " in url or not url.isprintable():
        raise UsageError(f"{origin} is not an HTTP address", "Write it like http://localhost:8080/v1")
    if "@" in parts.netloc or parts.query or parts.fragment:
        fix = "Leave that out. To send a key, put it in a variable and use --base-url with --key-env NAME"
        raise UsageError(f"{origin} holds a user, a password, a query or a fragment", fix)
    path = parts.path.rstrip("/")
    if protocol is Provider.ANTHROPIC:
        path = path.removesuffix("/messages").removesuffix("/v1")  # its paths begin with /v1
    else:
        path = path.removesuffix("/chat/completions")
    return parts._replace(path=path).geturl()
