"""Finds the calls that a better CLI would have spared."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from axibench.model.findings.session import Detour
from axibench.model.session import MCP_PREFIX, Call, Invocation, Session

_USAGE_ERROR = re.compile(
    r"(?i)\b(?:unknown|unrecognized|unexpected|invalid|no such|missing)(?: \w+){0,2} (?:flag|option|command|argument|"
    r"subcommand|choice|field)|^usage:|(?:is|are) required|does not support|validation_?error|requires? .{0,20}arg",
    re.MULTILINE,
)
_ERROR_LENGTH = 2000  # characters searched: a usage error comes first, and a long failing run may quote one later
_TRUNCATED = re.compile(r"(?i)\btruncated\b|--full\b")
_EMPTY = re.compile(r"|\[\s*\]|\{\s*\}|null|\{\s*\"\w+\":\s*\[\s*\]\s*\}")
_PAGE = re.compile(r"(?i)(?:^--?|[?&])(?:page|offset|skip|cursor|after|(?:next|starting|page)[-_]?token)(?:=|$)")
_EDITS = re.compile(r"(?i)edit|write$|patch")
_QUERY = re.compile(r"(?i)list|search|find|query|get|show|view|\b(?:ls|ps|logs?)\b")
_LISTING_VERBS = ("list", "search", "get", "ls")
_SEARCHES = ("grep", "rg", "find", "ls", "cat", "sed", "head", "tail", "echo")
_HAS_OWN_H = ("ls", "du", "df", "free", "sort", "grep", "psql", "mysql", "ps", "tar", "chown", "ln", "redis-cli")


class _Exchange(NamedTuple):
    """Equal for two calls if the second told the agent nothing that its context did not hold."""

    epoch: int
    command: str
    asked: Sequence[object]
    answer: str


def detours(session: Session) -> Iterator[Detour | None]:
    """For each call, the kind of avoidable round trip that it is, if any."""
    seen: set[_Exchange] = set()
    latest: dict[str, Call] = {}  # by program
    for call in session.calls:
        ran = call.invocation
        before = latest.get(ran.program)
        if before and before.request != call.request - 1:
            before = None  # only an answer that the agent had just seen can have caused this call
        epoch = session.requests[call.request].epoch if 0 <= call.request < len(session.requests) else 0
        exchange = _Exchange(epoch, ran.name, ran.commands or call.arguments, call.body)
        if ran.commands or ran.program.startswith(MCP_PREFIX):
            yield _detour(call, before, is_repeat=exchange in seen and bool(call.body.strip()))
        else:
            yield None  # a tool of the harness, which no CLI's maintainer can change
        if not ran.commands and _EDITS.search(ran.program):
            seen.clear()  # after an edit, the same command is a fair question
        seen.add(exchange)
        latest[ran.program] = call


def _detour(call: Call, before: Call | None, is_repeat: bool) -> Detour | None:
    ran = call.invocation
    if _asks_for_help(ran):
        return Detour.HELP
    if before and before.failed and _USAGE_ERROR.search(before.body[:_ERROR_LENGTH]):
        return Detour.RETRY
    if is_repeat:
        return Detour.REPEAT
    if before is None:
        return None
    if _fetches_again(ran, before):
        return Detour.REFETCH
    if _turns_a_page(ran, before.invocation):
        return Detour.PAGING
    if _probes(ran, before):
        return Detour.PROBE
    return None


def _asks_for_help(ran: Invocation) -> bool:
    if "--help" in ran.words or ran.program == "man":
        return True
    if len(ran.words) > 1 and ran.words[1] == "help" and ran.program not in _SEARCHES:
        return True
    return bool(ran.words) and ran.words[-1] == "-h" and ran.program not in _HAS_OWN_H


def _fetches_again(ran: Invocation, before: Call) -> bool:
    if not ran.words or ran.name != before.invocation.name or _operands(ran) != _operands(before.invocation):
        return False
    return before.cut or bool(_TRUNCATED.search(before.body))


def _operands(ran: Invocation) -> list[str]:
    return list(takewhile(lambda word: not word.startswith("-"), ran.words))


def _turns_a_page(ran: Invocation, earlier: Invocation) -> bool:
    return ran.name == earlier.name and ran.words != earlier.words and any(map(_PAGE.search, ran.words))


def _probes(ran: Invocation, before: Call) -> bool:
    earlier, answer = before.invocation, before.body.strip()
    if before.output is None or before.failed or not _EMPTY.fullmatch(answer):
        return False
    if ran.program in _SEARCHES or earlier.piped:
        return False
    _, _, subcommand = earlier.name.partition(" ")
    asks_again = ran.name == earlier.name or any(word in _LISTING_VERBS for word in subcommand.split())
    # Silence from `git add` is success. From a query it leaves the agent guessing.
    return asks_again and bool(answer or _QUERY.search(earlier.name))
