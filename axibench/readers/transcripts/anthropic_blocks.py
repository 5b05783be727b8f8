"""The content blocks of an Anthropic message: calls, results and the text around them."""

import re
from typing import Any

from axibench.model.session import Voice
from axibench.readers.transcripts.base import blocks_of, text_of
from axibench.readers.transcripts.context import Context

_OPENING = re.compile(r"Exit code \d+\n|\(Bash completed with no output\)")


def read_results(context: Context, content: Any) -> int:
    """The tool results in a user's message. Returns their number."""
    results = 0
    for block in blocks_of(content):
        if block.get("type") == "tool_result":
            id, own = str(block["tool_use_id"]), block.get("content")
            output = text_of(own)
            context.result(id, output, _unwrapped(output), bool(block.get("is_error")))
            context.note_images(own, id)
            results += 1
    return results


def _unwrapped(output: str) -> str:
    """Without what the harness put before and after the tool's own text."""
    if opening := _OPENING.match(output):
        output = output[opening.end() :]
    if output.rstrip().endswith("</system-reminder>"):
        own, reminder, _ = output.partition("<system-reminder>")
        if reminder:
            return own.rstrip("\n")
    return output


def read_writing(context: Context, content: Any, request: int) -> None:
    """The reply and the reasoning in the model's message."""
    for block in blocks_of(content):
        if block.get("type") in ("thinking", "redacted_thinking"):
            context.reasoning(text_of(block.get("thinking")), request)
        elif block.get("type") == "compaction":
            context.passage(Voice.SUMMARY, text_of(block.get("content")), request)
    for text in texts_of(content):
        context.passage(Voice.REPLY, text, request)


def texts_of(content: Any) -> list[str]:
    """Each piece of plain text in a message, in the form of either API."""
    if type(content) is str:
        return [content]
    return [block["text"] for block in blocks_of(content) if type(block.get("text")) is str]
