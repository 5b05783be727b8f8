"""The content blocks of an Anthropic message: calls, results and the text around them."""

import re
from typing import Any

from axibench.model.session import Voice
from axibench.readers.transcripts.base import Context, blocks_of, text_of

_WRAPPER = re.compile(
    r"(?s)\AExit code \d+\n|\A\(Bash completed with no output\)"
    r"|(?:(?<!\n)\n+)?<system-reminder>.*</system-reminder>\s*\Z"
)


def read_results(context: Context, content: Any) -> None:
    """The tool results in a user's message."""
    for block in blocks_of(content):
        if block.get("type") == "tool_result":
            output = text_of(block.get("content"))
            wrapped = output.startswith(("Exit code", "(Bash")) or output.rstrip().endswith("</system-reminder>")
            context.result(
                str(block["tool_use_id"]),
                output,
                _WRAPPER.sub("", output) if wrapped else None,
                bool(block.get("is_error")),
            )
            context.note_images(block.get("content"), str(block["tool_use_id"]))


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
