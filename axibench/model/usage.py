"""What a request was billed for, as each provider reports it."""

from typing import Any

from axibench.model.session import Charge, Request, Usage

_LARGEST_COUNT = 2**53  # from here on, a JSON number is not exact
_UNKNOWN = (None, "")
_OPENAI_ONLY = ("prompt_tokens", "cached_input_tokens", "input_tokens_details")


def count_of(usage: Any, *names: str) -> int:
    """The first of these counts that is there and is not zero."""
    if not usage:
        return 0
    for name in names:
        value = usage.get(name)
        if type(value) is int and 0 < value < _LARGEST_COUNT:  # as nearly every count is
            return value
        if type(value) is str and value.isdecimal():  # as protobuf's JSON and some exporters write a number
            value = int(value)
        if value:
            if type(value) not in (int, float) or not 0 <= value < _LARGEST_COUNT or value % 1:
                raise ValueError("a token count is not a whole number")
            return int(value)  # pandas writes 12 as 12.0
    return 0


def has_counts(usage: Any, input: str, output: str) -> bool:
    """Whether a usage object, with these names for its two main counts, says what was billed.

    Null is unknown, not zero. The output may be absent, since some writers leave out a zero.
    """
    return bool(usage) and usage.get(input) not in _UNKNOWN and usage.get(output, 0) not in _UNKNOWN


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
    written = count_of(usage, "cache_write_input_tokens") or count_of(details, "cache_write_tokens")
    return Usage(
        input=max(0, count_of(usage, "input_tokens", "prompt_tokens") - read - written),
        cache_write=written,
        cache_read=read,
        output=count_of(usage, "output_tokens", "completion_tokens"),
    )


def inclusive_usage(usage: dict[str, Any]) -> Usage:
    """As Copilot CLI and Cline report it: `inputTokens` includes what was read from the cache and written to it."""
    read, written = count_of(usage, "cacheReadTokens"), count_of(usage, "cacheWriteTokens")
    return Usage(
        input=max(0, count_of(usage, "inputTokens") - read - written),
        cache_write=written,
        cache_read=read,
        output=count_of(usage, "outputTokens"),
    )


def split_prompt(*, prompt: int, cache_write: int, cache_read: int, output: int, cache_write_1h: int = 0) -> Usage:
    """For a form whose prompt count should include the cache's, but is filled in by many programs.

    Some copy Anthropic's count, which includes neither. That shows where it is less than they are.
    """
    cached = cache_read + cache_write
    uncached = prompt - cached if prompt >= cached else prompt
    return Usage(uncached, cache_write, cache_read, output, cache_write_1h)


def dollars(stated: Any) -> float | None:
    """A log's own figure for its cost, if that is a number."""
    return stated if type(stated) in (int, float) and 0 <= stated < _LARGEST_COUNT else None


def api_usage(usage: Any) -> Usage | None:
    """As either API reports it. In any other shape it is unknown, not zero."""
    if not has_api_counts(usage):
        return None
    for name in _OPENAI_ONLY:
        if usage.get(name) is not None:
            return openai_usage(usage)
    return anthropic_usage(usage)


def has_api_counts(usage: Any) -> bool:
    return has_counts(usage, "input_tokens", "output_tokens") or has_counts(usage, "prompt_tokens", "completion_tokens")


def stated_usage(given: Any) -> Usage | None:
    """As our own form of log has it: by the names of `Usage`, or as either API reports it."""
    if not given:
        return None
    counts = {name: count for name, count in given.items() if count is not None}
    if counts.keys().isdisjoint(Usage._fields):
        return api_usage(given)
    if any(given.get(name, 0) in _UNKNOWN for name in ("input", "output")):
        return None
    return Usage(*(count_of(counts, name) for name in Usage._fields))


def reasoning_of(usage: dict[str, Any]) -> int | None:
    """The part of the output that was reasoning, if the usage says."""
    details = usage.get("output_tokens_details") or usage.get("completion_tokens_details") or usage
    for name in ("reasoning_tokens", "reasoning_output_tokens", "thinking_tokens"):
        if details.get(name) is not None:
            return count_of(details, name)
    return None


def billed(request: Request, usage: Any) -> Request:
    """The request, with all that either API's usage object says about its bill."""
    tokens = api_usage(usage)
    if tokens is None:
        return request
    request = request._replace(
        usage=tokens,
        reasoning=reasoning_of(usage),
        speed=str(usage.get("speed") or request.speed),
        service_tier=str(usage.get("service_tier") or request.service_tier),
        web_searches=count_of(usage.get("server_tool_use"), "web_search_requests") or request.web_searches,
    )
    return _with_iterations(request, tokens, usage["iterations"]) if usage.get("iterations") else request


def _with_iterations(request: Request, top: Usage, iterations: list[dict[str, Any]]) -> Request:
    """Anthropic may sample several times for one request.

    The top-level counts add up the `message` samplings, of which only the last shows the size of the context.
    A compaction or an advisor is billed beside them.
    """
    if len(iterations) == 1 and iterations[0].get("type") == "message":  # as nearly every request has
        return request
    messages, extras = [], []
    for each in iterations:
        charge = Charge(str(each.get("model") or request.model), anthropic_usage(each), request.provider)
        if each.get("type", "message") in ("message", "fallback_message"):
            messages.append(charge)
        else:
            extras.append(charge._replace(is_compaction=each["type"] == "compaction"))
    added_up = Usage(*map(sum, zip(*(charge.usage for charge in messages), strict=True)))
    if len(messages) > 1 and added_up.context == top.context:
        *earlier, last = messages
        output = max(0, top.output - sum(charge.usage.output for charge in earlier))
        return request._replace(usage=last.usage._replace(output=output), extras=(*earlier, *extras))
    return request._replace(extras=tuple(extras))
