"""A session: one context window's requests and tool calls, from a log or a generator."""

from collections.abc import Sequence
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple


class Usage(NamedTuple):
    input: int = 0  # neither read from the cache nor written to it
    cache_write: int = 0
    cache_read: int = 0
    output: int = 0
    cache_write_1h: int = 0  # the part of cache_write that is kept for an hour

    @property
    def context(self) -> int:
        return self.input + self.cache_write + self.cache_read


class Charge(NamedTuple):
    """Tokens billed at one model's prices."""

    model: str
    usage: Usage
    provider: str = ""
    is_compaction: bool = False  # the provider wrote a summary with them


class Request(NamedTuple):
    id: str  # the same in every log that repeats this request
    model: str = ""  # its whole id, as logged
    usage: Usage | None = None  # None where the log does not say
    time: str = ""  # ISO 8601, in UTC
    epoch: int = 0  # how many compactions came before it
    inherited: bool = False  # replayed from the session that this one was forked from, and paid for there
    original: str = ""  # where that cannot be told, the id that it would have there
    provider: str = ""  # who billed it, where the log says
    speed: str = ""  # as logged, such as "fast"
    service_tier: str = ""  # as logged, such as "priority", "flex" or "batch"
    web_searches: int = 0  # run by the provider, for a fee
    extras: tuple[Charge, ...] = ()  # billed beside `usage`, such as an advisor's or a compaction's tokens
    reasoning: int | None = None  # the part of the billed output that was reasoning, where the log says


class Invocation(NamedTuple):
    """What a tool call ran."""

    name: str  # such as `gh pr view` or an MCP tool; never an argument
    commands: tuple[tuple[str, ...], ...] = ()  # the words of each shell command that printed
    piped: bool = False
    several: bool = False
    line: str = ""  # the whole shell line, with what does not print

    @property
    def program(self) -> str:
        return self.name.partition(" ")[0]

    @property
    def words(self) -> tuple[str, ...]:
        """Of the first shell command. A tool that is no shell has none."""
        return self.commands[0] if self.commands else ()


class Offer(NamedTuple):
    """A hint that a generated tool could show."""

    hint: str
    would_succeed: bool


class Poll(StrEnum):
    """What came of asking after a command that had been left running."""

    EMPTY = "empty"  # it still ran, and had printed nothing new
    ANSWERED = "answered"


class Call(NamedTuple):
    id: str
    key: str  # the same in every log that repeats this call
    invocation: Invocation
    arguments: tuple[str, ...]  # their values, as the model wrote them
    request: int  # the index of the request that made it
    output: str | None = None  # as the model saw it
    body: str = ""  # that, without the harness's wrapper
    failed: bool = False
    cut: bool = False  # by the harness
    orphan: bool = False  # a result whose call is not in the log
    offers: tuple[Offer, ...] = ()  # generated only; the most relevant first
    names: tuple[str, ...] = ()  # of its arguments, in their order
    poll: Poll | None = None  # a poll has the name of the command that it polls


class Voice(StrEnum):
    """Where a passage of text came from."""

    PROMPT = "prompt"  # the user
    REPLY = "reply"  # the model, to the user
    REASONING = "reasoning"  # the model, to itself
    SUMMARY = "summary"  # what a compaction left
    SKILL = "skill"  # the rest are injected by the harness
    HOOK = "hook"
    LISTING = "listing"  # of skills, tools or servers
    REMINDER = "reminder"  # any other


class Passage(NamedTuple):
    """Text in the context that is neither a tool's arguments nor its result."""

    voice: Voice
    text: str
    request: int  # the index of the request that wrote it, or else of the last one before it; -1 before the first
    call: str = ""  # the id of the call that caused it, as for a skill's text


class Image(NamedTuple):
    """One in the context whose size is known, in pixels."""

    width: int
    height: int
    request: int  # the index of the last request before it; -1 before the first
    call: str = ""  # the id of the call whose result holds it; empty if the user gave it


class SessionTotal(NamedTuple):
    """The bill of a whole session, from a harness that does not give each request's."""

    charges: tuple[Charge, ...]
    requests: int | None = None  # where the harness says


class Session(NamedTuple):
    id: str  # a subagent has its parent's
    harness: str
    requests: list[Request]
    calls: list[Call]
    stated_usd: float | None = None  # the log's own figure
    passages: Sequence[Passage] = ()
    total: SessionTotal | None = None  # on one context of the session only; its requests then have no usage
    knows_requests: bool = True  # False if `requests` only stand for the turns, and their number is not in the log
    images: Sequence[Image] = ()


GENERATED = "generated"  # the harness of a generated trace
MCP_PREFIX = "mcp__"  # of the name of an MCP server's tool


def maker_of(request: int, requests: int) -> int:
    """The index of the request that answers for a call. An orphan's own may lie outside the log."""
    if request >= requests:
        request = requests - 1
    return request if request > 0 else 0


def timestamp(moment: datetime) -> str:
    """In UTC and to the second, so that two can be compared as text. A time with no zone is taken to be UTC."""
    if moment.tzinfo:
        moment = moment.astimezone(UTC)
    return moment.isoformat()[: len("2027-01-01T00:00:00")]
