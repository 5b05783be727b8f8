"""The content blocks of an Anthropic message: calls, results and the text around them."""

import re
from typing import Any

from axibench.model.session import Voice
from axibench.readers.transcripts.base import Context, blocks_of, text_of

_OPENING = re.compile(r"Exit code \d+\n|\(Bash completed with no output\)")


def read_results(context: Context, content: Any) -> None:
    """The tool results in a user's message."""
    for block in blocks_of(content):
        if block.get("type") == "tool_result":
            output = text_of(block.get("content"))
            context.result(
                str(block["tool_use_id"]),
                output,
                _unwrapped(output),
                bool(block.get("is_error")),
            )
            context.note_images(block.get("content"), str(block["tool_use_id"]))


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
