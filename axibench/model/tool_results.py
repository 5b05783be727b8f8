"""What an MCP server answers to `tools/call`."""

from enum import StrEnum
from typing import Any, NamedTuple

from axibench.model.payload import Payload


class Part(StrEnum):
    """The two places for a payload. Some clients pass on one and some the other."""

    CONTENT = "content"
    STRUCTURED = "structuredContent"


class Attachment(NamedTuple):
    """A block of `content` that is not text, and so has no count."""

    kind: str  # image, audio, resource or resource_link
    media_type: str | None


class ToolResult(NamedTuple):
    text: str  # the text blocks of `content`, one after another, with a newline between them
    structured: Any  # None if there is no `structuredContent`
    attachments: tuple[Attachment, ...]
    is_error: bool
    text_blocks: int
    repeats_attachment: bool  # whether `structuredContent` held the bytes of one, which `structured` leaves out


class Opened(NamedTuple):
    """A tool result, with the payload of each part that holds one."""

    name: str
    result: ToolResult
    payloads: dict[Part, Payload]
    chosen: Part  # the one that stands for the result where only one can
