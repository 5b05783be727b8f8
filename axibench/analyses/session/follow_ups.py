"""Whether a call was made only because of the answer that the agent had just seen."""

import re
from typing import NamedTuple

from axibench.analyses.session.effects import FILE_PRINTERS, Effect, effect_of
from axibench.model.findings.session import Detour
from axibench.model.session import MCP_PREFIX, Call

_OPENING = 2000  # characters searched for what a tool says first: a long run may quote the same words later
_USAGE_ERROR = re.compile(
    r"(?i)\b(?:unknown|unrecogni[sz]ed|unexpected|invalid|illegal|no such|missing)(?: \w+){0,2} "
    r"(?:flag|option|command|argument|subcommand|choice|parameter|json field)|flag provided but not defined"
    r"|^usage:|(?:is|are) required|does not support|validation_?error|requires? .{0,20}arg|accepts .{0,20}arg"
)
_NO_SUCH_COMMAND = re.compile(r"(?i)\b(?:unknown|unrecogni[sz]ed|invalid|no such) (?:(?:sub)?command|choice)")
_ERROR_LINES = 3  # a program refuses its arguments before it does any work
_ABOUT_CODE = re.compile(r"Traceback|\.\w{1,4}[:(]\d+")  # a crash or a compiler's message, which names a line
_SAYS_IT_CUT = re.compile(
    r"(?im)[(\[](?:\.\.\. ?|… ?|output |[\d,]+ \w+ )?truncated\b[^\n)\]]{0,100}[)\]][\"., ]*$"
    r"|(?:\.\.\.|…) ?truncated\b|^(?:warning: )?(?:output|results?) (?:was |were )?truncated\b"
    r"|^ *\"?(?:is_)?truncated\"?: true|[{,] ?\"truncated\": ?true|\b(?:use|run|pass|with) [^\n]{0,80}--full\b"
)
_SHOWS_FILES = ("git diff", "git show", "git grep", "git blame", "gh pr diff")
_SAVED_AT = re.compile(r"(?i)(?:saved to|full output): (\S*[^\s.\]])")
_EMPTY = re.compile(r"|\[\s*\]|\{\s*\}|null|\{\s*\"\w+\":\s*\[\s*\]\s*\}")
_SILENT_BY_CONVENTION = FILE_PRINTERS | {"git", "find", "fd", "ls", "diff", "cmp", "which", "echo", "printf"}
_POSITION = re.compile(
    r"(?i)(?:(?<= )--?|(?<=[?&])|(?<=-f ))"
    r"(page|offset|skip|start[-_]?(?:at|index)|(?:end)?cursor|(?:starting[-_])?after|(?:next|starting|page)[-_]?token)"
    r"[= ]([^\s&]+)"
)
_COUNTED = re.compile(r"page$|offset|skip|start[-_]?(?:at|index)")  # the others are cursors
_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_LONGEST_NUMBER = 18  # digits of a page or an offset
# Arguments that say why a call is made or how long to wait for it, and not what it asks.
_INCIDENTAL = frozenset(
    "description explanation justification timeout timeout_ms yield_time_ms max_output_tokens initial_wait".split()
)


class _Place(NamedTuple):
    """A query, and where in its results a call asks to start."""

    query: list[str]
    positions: dict[str, str]


def question(call: Call) -> frozenset[tuple[str, str]]:
    """Equal for two calls of one tool that ask the same."""
    names = call.names or map(str, range(len(call.arguments)))
    return frozenset([pair for pair in zip(names, call.arguments, strict=True) if pair[0] not in _INCIDENTAL])


def follow_up(call: Call, before: Call) -> Detour | None:
    ran, earlier = call.invocation, before.invocation
    if before.cut and _opens_saved_output(call, before):
        return Detour.REFETCH
    if ran.program != earlier.program or before.output is None or before.poll or earlier.several:
        return None  # of several commands, there is no telling which one gave the answer
    if not ran.commands and not ran.name.startswith(MCP_PREFIX):
        return None  # a tool of the harness, which no CLI's maintainer can change
    if before.failed and _is_usage_error(before.body):
        return Detour.RETRY if _tries_again(call, before) else None
    if ran.name != earlier.name:
        return None
    if _was_cut(before) and _has_same_target(call, before):
        return Detour.REFETCH
    if before.failed:
        return None
    if _EMPTY.fullmatch(before.body[:_OPENING].strip()):
        return Detour.PROBE if _probes(call, before) else None
    return Detour.PAGING if _turns_the_page(call, before) else None


def _opens_saved_output(call: Call, before: Call) -> bool:
    saved = _SAVED_AT.search((before.output or "")[:_OPENING])
    return saved is not None and any(saved[1] in argument for argument in call.arguments)


def _is_usage_error(answer: str) -> bool:
    lines = answer[:_OPENING].strip().splitlines()[:_ERROR_LINES]
    return any(map(_USAGE_ERROR.search, lines)) and not any(map(_ABOUT_CODE.search, lines))


def _tries_again(call: Call, before: Call) -> bool:
    """Another subcommand is other work, unless the tool refused the subcommand or pointed to the other."""
    if question(call) == question(before):
        return False
    name, error = call.invocation.name, before.body[:_OPENING]
    return name.startswith(before.invocation.name) or name in error or _NO_SUCH_COMMAND.search(error) is not None


def _was_cut(call: Call) -> bool:
    """By the word of the harness or of the tool, and never by that of a file."""
    if call.cut:
        return True
    if call.invocation.program in FILE_PRINTERS or call.invocation.name.startswith(_SHOWS_FILES):
        return False
    may_say_so = "runcated" in call.body or "TRUNCATED" in call.body or "--full" in call.body
    return may_say_so and bool(_SAYS_IT_CUT.search(call.body))


def _has_same_target(call: Call, before: Call) -> bool:
    if question(call) == question(before):
        return False
    if not before.cut and "--full" in before.body and "--full" not in call.invocation.words:
        return False  # the tool said how to get the rest, and the agent asked for something else
    if call.invocation.program in ("sed", "head", "tail"):  # another range of the same file
        return call.invocation.words[-1] == before.invocation.words[-1]
    return {word for word in _terms(before) if not word.startswith("-")} <= _terms(call)


def _terms(call: Call) -> set[str]:
    return set(call.invocation.words) or {f"{name}={value}" for name, value in question(call)}


def _probes(call: Call, before: Call) -> bool:
    """The same query, wider or narrower. One for something else would have been made whatever the answer."""
    earlier = before.invocation
    if earlier.program in _SILENT_BY_CONVENTION or earlier.piped or effect_of(before) is not Effect.READS:
        return False
    added, dropped = _terms(call) - _terms(before), _terms(before) - _terms(call)
    return not added or not dropped or all(term.rpartition("=")[2] in ("all", "--all") for term in added)


def _turns_the_page(call: Call, before: Call) -> bool:
    """The same query from a later position: a higher number, or a cursor that the last answer gave."""
    now = _place(call)
    if not now.positions or not _could_be_a_page(before):
        return False
    then = _place(before)
    if now.query != then.query:
        return False
    return any(_is_later(name, value, then.positions.get(name), before.body) for name, value in now.positions.items())


def _could_be_a_page(call: Call) -> bool:
    """A command that works on a file or a stream may take an offset too, and answers with a word."""
    answer = call.body.strip()
    return effect_of(call) is Effect.READS or "\n" in answer or answer.startswith(("[", "{"))


def _place(call: Call) -> _Place:
    text = " ".join(call.invocation.words)
    if not text:
        text = "".join(f" --{name}={value}" for name, value in sorted(question(call)))
    positions = {name.lower(): value for name, value in _POSITION.findall(text)}
    return _Place([part for part in re.split(r"[ ?&]", _POSITION.sub("", text)) if part not in ("", "-f")], positions)


def _is_later(name: str, value: str, earlier: str | None, answer: str) -> bool:
    if not _COUNTED.match(name):
        return value != earlier and value in answer and not _DATE.match(value)
    if earlier is None:
        earlier = "1" if name == "page" else "0"
    are_numbers = all(each.isdecimal() and len(each) <= _LONGEST_NUMBER for each in (value, earlier))
    return are_numbers and int(value) > int(earlier)
