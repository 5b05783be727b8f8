"""The token counts of a request, as each provider reports them."""

from typing import Any

from axibench.model.session import Usage

_LARGEST_COUNT = 2**53  # from here on, a JSON number is not exact
_OPENAI_ONLY = ("prompt_tokens", "cached_input_tokens", "input_tokens_details")


def count_of(usage: Any, *names: str) -> int:
    """The first of these counts that is there and is not zero."""
    value = next((usage[name] for name in names if usage and usage.get(name)), 0)
    if type(value) not in (int, float) or not 0 <= value < _LARGEST_COUNT or value % 1:
        raise ValueError("a token count is not a whole number")
    return int(value)  # pandas writes 12 as 12.0


def anthropic_usage(usage: dict[str, Any]) -> Usage:
    return Usage(
        input=count_of(usage, "input_tokens"),
        cache_write=count_of(usage, "cache_creation_input_tokens"),
        cache_read=count_of(usage, "cache_read_input_tokens"),
        output=count_of(usage, "output_tokens"),
        cache_write_1h=count_of(usage.get("cache_creation"), "ephemeral_1h_input_tokens"),
    )


def openai_usage(usage: dict[str, Any]) -> Usage:
    """OpenAI's input count includes what was cached."""
    details = usage.get("prompt_tokens_details") or usage.get("input_tokens_details")
    read = count_of(usage, "cached_input_tokens") or count_of(details, "cached_tokens")
    written = count_of(usage, "cache_write_input_tokens")
    return Usage(
        input=max(0, count_of(usage, "input_tokens", "prompt_tokens") - read - written),
        cache_write=written,
        cache_read=read,
        output=count_of(usage, "output_tokens", "completion_tokens"),
    )


def api_usage(usage: Any) -> Usage | None:
    """As either API reports it. In any other shape it is unknown, not zero."""
    if not usage:
        return None
    if not usage.keys().isdisjoint(_OPENAI_ONLY):
        return openai_usage(usage)
    return anthropic_usage(usage) if "input_tokens" in usage else None
