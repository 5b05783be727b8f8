"""What each part of a tool result costs."""

from typing import NamedTuple

from axibench.model.tool_results import Part


class PartCost(NamedTuple):
    result: str
    part: Part
    holds: str  # the format of a text, or the media type of anything else
    tokenizer: str
    tokens: int | None  # None for what is not text
    is_error: bool
