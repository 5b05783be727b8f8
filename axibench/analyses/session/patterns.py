"""Patterns in a run of calls: round trips that a better CLI would have spared, and hints that were followed."""

import re
from collections.abc import Iterator, Sequence

from axibench.formats.toon import HINT_BLOCK
from axibench.model.session import Call, Session

# kind -> the AXI principle that removes it
AVOIDABLE = {
    "help look-up": "9 Contextual disclosure",
    "retry after a usage error": "6 Structured errors",
    "fetch again after truncation": "3 Content truncation",
    "paging": "4 Pre-computed aggregates",
    "identical repeat": "7 Ambient context",
    "probe after an empty result": "5 Definitive empty states",
}
_HELP, _RETRY, _REFETCH, _PAGING, _REPEAT, _PROBE = AVOIDABLE
_USAGE_ERROR = re.compile(
    r"(?i)\b(?:unknown|unrecognized|unexpected|invalid|no such|missing)(?: \w+){0,2} (?:flag|option|command|argument|"
    r"subcommand|choice|field)|^usage:|(?:is|are) required|does not support|validation_?error|requires? .{0,20}arg",
    re.MULTILINE,
)
_TRUNCATED = re.compile(r"(?i)\btruncated\b|--full\b")
_EMPTY = re.compile(r"|\[\s*\]|\{\s*\}|null|\{\s*\"\w+\":\s*\[\s*\]\s*\}")
_PAGE = re.compile(r"(?i)(?:^--?|[?&])(?:page|offset|skip|cursor|after|(?:next|starting|page)[-_]?token)(?:=|$)")
_EDITS = re.compile(r"(?i)edit|write$|patch")
_SEARCHES = ("grep", "rg", "find", "ls", "cat", "sed", "head", "tail", "echo")
_HAS_OWN_H = ("ls", "du", "df", "free", "sort", "grep", "psql", "mysql", "ps", "tar", "chown", "ln", "redis-cli")


def avoidable(session: Session) -> Iterator[str]:
    """For each call, the kind of avoidable round trip that it is, or nothing."""
    seen: set[tuple[object, ...]] = set()
    earlier: dict[str, Call] = {}  # the last call of each program
    for call in session.calls:
        ran = call.invocation
        program = ran.name.partition(" ")[0]
        before = earlier.get(program)
        before = before if before and before.request == call.request - 1 else None  # it had just seen that answer
        epoch = session.requests[call.request].epoch if 0 <= call.request < len(session.requests) else 0
        identity = (epoch, ran.name, ran.commands or call.arguments, call.body)
        repeated = identity in seen and bool(call.body.strip())
        yield _kind(call, before, repeated) if ran.commands or program.startswith("mcp__") else ""
        if not ran.commands and _EDITS.search(program):
            seen.clear()  # after an edit, the same command is a fair question
        seen.add(identity)
        earlier[program] = call


def _kind(call: Call, before: Call | None, repeated: bool) -> str:
    ran = call.invocation
    words = ran.commands[0] if ran.commands else ()
    program = ran.name.partition(" ")[0]
    if (
        "--help" in words
        or (words[1:2] == ("help",) and program not in _SEARCHES)
        or program == "man"
        or (words[-1:] == ("-h",) and program not in _HAS_OWN_H)
    ):
        return _HELP
    if before and before.failed and _USAGE_ERROR.search(before.body[:2000]):
        return _RETRY
    if repeated:
        return _REPEAT
    if before is None:
        return ""
    same_command = before.invocation.name == ran.name
    earlier = before.invocation.commands[0] if before.invocation.commands else ()
    if (
        same_command
        and (before.cut or _TRUNCATED.search(before.body))
        and words
        and _operands(words) == _operands(earlier)
    ):
        return _REFETCH
    if same_command and any(map(_PAGE.search, words)) and words != earlier:
        return _PAGING
    asks_again = same_command or any(
        word in ("list", "search", "get", "ls") for word in before.invocation.name.split()[1:]
    )
    if asks_again and before.output is not None and not before.failed and _EMPTY.fullmatch(before.body.strip()):
        return _PROBE if program not in _SEARCHES and not before.invocation.piped and _is_query(before) else ""
    return ""


def _is_query(call: Call) -> bool:
    """Silence from `git add` is success. From a query it leaves the agent guessing."""
    return bool(
        call.body.strip()
        or re.search(r"(?i)list|search|find|query|get|show|view|\b(?:ls|ps|logs?)\b", call.invocation.name)
    )


def _operands(words: Sequence[str]) -> list[str]:
    return list(words[: next((index for index, word in enumerate(words) if word.startswith("-")), len(words))])


def hint_blocks(call: Call) -> str:
    return "\n".join(block[0] for block in re.finditer(HINT_BLOCK, call.body)) if "help[" in call.body else ""


def follower(blocks: str, candidates: Sequence[Call]) -> Call | None:
    """The first of the next request's calls that runs a hinted command: its words in order, placeholders aside."""
    for hint in re.findall(r"`([^`\n]+)`", blocks):
        fixed = re.sub(r'<[^>]*>|\\?"[^"]*"|\[[^\]]*\]', "", hint).split()
        for call in candidates:
            if fixed and any(_runs(fixed, words) for words in call.invocation.commands):
                return call
    return None


def _runs(hint: list[str], words: Sequence[str]) -> bool:
    """A flag with a value may be spelled or placed otherwise, as `-R x` for `--repo x`. A switch must be there."""
    valued = {
        index for index, word in enumerate(hint[:-1]) if word.startswith("-") and not hint[index + 1].startswith("-")
    }
    needed = [word for index, word in enumerate(hint[1:], 1) if index not in valued]
    given = {part for word in words[1:] for part in word.split("=", 1)}
    return re.split(r"[/\\]", words[0])[-1] == hint[0] and given.issuperset(needed)
