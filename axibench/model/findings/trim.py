"""Where the tokens of an MCP server's tool definitions go, and what each way of trimming them would save."""

from enum import StrEnum
from typing import NamedTuple

from axibench.model.columns import Share, Usd


class Trim(StrEnum):
    LABELS = "$schema and titles out"
    REPEATS = "repeated text said once"
    DESCRIPTIONS = "longest descriptions cut"
    ENUMS = "longest enums out"
    TOGETHER = "all of these"
    DEFERRED = "deferred loading"


class TextKind(StrEnum):
    DESCRIPTION = "description"
    ENUM = "enum"


class ToolSize(NamedTuple):
    """The last three add up to `tokens`."""

    tool: str
    tokens: int
    name: int  # with the definition's own braces
    description: int
    schema: int


class KeywordSize(NamedTuple):
    """A tool's rows add up to its `schema`."""

    tool: str
    keyword: str
    tokens: int


class PartSize(NamedTuple):
    """A name, a description or a schema keyword, over all tools."""

    part: str
    tokens: int
    share: Share | None


class RepeatedText(NamedTuple):
    text: str
    parameter: str  # that it describes; empty in a tool's own description
    tools: int
    repeated: int  # the tokens of every copy after the first


class LongText(NamedTuple):
    tool: str
    parameter: str  # empty for the tool's own description
    kind: TextKind
    tokens: int


class Saving(NamedTuple):
    change: Trim
    places: int  # keywords, copies, descriptions, enums or tools that it changes
    tokens: int  # paid up front after the change
    saved: int
    share: Share | None  # of what is paid up front today
    usd: Usd | None  # of a typical task after the change


class Advice(NamedTuple):
    free: Saving | None  # the edit that takes no guidance from the model, if it saves anything
    largest: Saving | None  # of the single edits that do take some
    together: Saving | None  # if several edits save
    deferred: Saving | None  # if it makes a typical task cheaper than today


class TrimFindings(NamedTuple):
    tokens: int  # paid up front today
    tools: list[ToolSize]  # the largest first, as in each of these lists
    keywords: list[KeywordSize]
    parts: list[PartSize]
    repeated: list[RepeatedText]
    longest: list[LongText]
    savings: list[Saving]  # each edit that saves anything, then all of them, then deferred loading
    advice: Advice
