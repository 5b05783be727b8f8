"""Where a bill went, by what filled the context."""

from enum import StrEnum
from typing import NamedTuple

from axibench.model.columns import Share, Usd


class Part(StrEnum):
    START_UP = "start-up"
    PROMPTS = "prompts"
    INJECTED = "injected"
    MODEL_OUTPUT = "model output"
    TOOL_OUTPUT = "tool output"
    SUMMARIES = "summaries"
    CACHE_MISSES = "cache misses"
    FEES = "fees"
    UNEXPLAINED = "unexplained"


class Detail(StrEnum):
    """A piece of one part."""

    SYSTEM = "system prompt, tools and memory"
    FIRST_LISTINGS = "listings at the start"
    EARLIER = "context from before the period"
    TYPED = "text"
    IMAGES = "images"
    SKILLS = "skills"
    HOOKS = "hooks"
    LISTINGS = "listings"
    REMINDERS = "reminders"
    FRAMING = "framing of results"
    REASONING = "reasoning"
    ARGUMENTS = "tool arguments"
    REPLIES = "replies"
    FILE_READS = "file reads"
    SEARCHES = "searches"
    COMMANDS = "commands"
    MCP = "MCP servers"
    CALLED_SKILLS = "skills that the model loaded"
    OTHER_TOOLS = "other tools"
    SUMMARIES = "summaries"
    COMPACTING = "compaction by the provider"
    AFTER_A_PAUSE = "after a pause"
    OTHER_MISSES = "other misses"
    WEB_SEARCHES = "web searches"
    ADVISORS = "advisors and other extra samplings"
    GROWTH = "growth that the log does not show"
    TOTAL_ONLY = "sessions with only a total"


DETAILS = {
    Part.START_UP: (Detail.SYSTEM, Detail.FIRST_LISTINGS, Detail.EARLIER),
    Part.PROMPTS: (Detail.TYPED, Detail.IMAGES),
    Part.INJECTED: (Detail.SKILLS, Detail.HOOKS, Detail.LISTINGS, Detail.REMINDERS, Detail.FRAMING),
    Part.MODEL_OUTPUT: (Detail.REASONING, Detail.ARGUMENTS, Detail.REPLIES),
    Part.TOOL_OUTPUT: (
        Detail.FILE_READS,
        Detail.SEARCHES,
        Detail.COMMANDS,
        Detail.MCP,
        Detail.CALLED_SKILLS,
        Detail.OTHER_TOOLS,
    ),
    Part.SUMMARIES: (Detail.SUMMARIES, Detail.COMPACTING),
    Part.CACHE_MISSES: (Detail.AFTER_A_PAUSE, Detail.OTHER_MISSES),
    Part.FEES: (Detail.WEB_SEARCHES, Detail.ADVISORS),
    Part.UNEXPLAINED: (Detail.GROWTH, Detail.TOTAL_ONLY),
}
PART_OF = {detail: part for part, details in DETAILS.items() for detail in details}


class PartRow(NamedTuple):
    part: Part
    usd: Usd | None
    share: Share | None


class DetailRow(NamedTuple):
    part: Part
    detail: Detail
    usd: Usd
    share: Share | None  # of the whole bill


class ContextRow(NamedTuple):
    """The tokens of one part in the context of one request."""

    session: str
    request: int  # counted from 1
    part: Part
    tokens: int
    compacted: bool  # since the request of the rows before
    missed: bool  # likewise: the cache missed a good deal of what it had held


class BillFindings(NamedTuple):
    parts: list[PartRow]  # one for each Part, in its order
    details: list[DetailRow]  # those that cost something
    context: list[ContextRow]  # of the dearest context window, at evenly spaced requests
