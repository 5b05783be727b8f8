"""The items of OpenAI's Responses API, which are also the history in a Codex rollout."""

from typing import Any

from axibench.readers.transcripts.base import Record, blocks_of, loaded, text_of, words_of

CALLS = ("function_call", "custom_tool_call", "local_shell_call", "shell_call", "apply_patch_call", "computer_call")
RESULTS = tuple(f"{kind}_output" for kind in CALLS)


def is_written(item: Record) -> bool:
    """By the model, and so part of a request's output."""
    return item.get("type") in (*CALLS, "reasoning", "web_search_call") or item.get("role") == "assistant"


def is_search(item: Record) -> bool:
    """Opening a page, or finding text in one, has no fee."""
    return item.get("type") == "web_search_call" and (item.get("action") or {}).get("type", "search") == "search"


def call_id(item: Record) -> str:
    """The result of a `local_shell_call` names its call in `id`."""
    return str(item.get("call_id") or item["id"])


def tool_of(item: Record) -> str:
    """A built-in tool is named by the item's type, and an MCP server by the namespace."""
    name = str(item.get("name") or item["type"].removesuffix("_call"))
    namespace = str(item.get("namespace") or "")
    return f"{namespace.removesuffix('__')}__{name}" if namespace.startswith("mcp__") else name


def arguments_of(item: Record) -> Any:
    if "arguments" in item:
        return loaded(item["arguments"])
    return item.get("input") or item.get("action") or item.get("operation")


def shell_lines(item: Record) -> str | None:
    """The built-in shell takes a list of lines."""
    return "\n".join(item["action"]["commands"]) if item["type"] == "shell_call" else None


def output_of(item: Record) -> str:
    output = item.get("output")
    if item["type"] == "computer_call_output":
        return ""  # a screenshot is billed by its size, never as text
    if item["type"] == "shell_call_output" and type(output) is list:
        return "".join(each.get("stdout", "") + each.get("stderr", "") for each in output)
    return text_of(output)


def has_failed(item: Record) -> bool:
    if item["type"] == "shell_call_output":
        return any(each.get("outcome", {}).get("exit_code", 1) for each in blocks_of(item.get("output")))
    return item.get("status") == "failed"


def reasoning_text(item: Record) -> str:
    """Most models give only a summary of it."""
    return words_of(item.get("content") or item.get("summary"))
