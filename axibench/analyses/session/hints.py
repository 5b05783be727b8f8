"""Finds the hints in a result, and the call that followed one."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import pairwise

from axibench.analyses.session.effects import FILE_PRINTERS, Effect, effect_of
from axibench.formats.toon import HINT_BLOCK
from axibench.model.session import MCP_PREFIX, Call

_QUOTED_COMMAND = re.compile(r"`([^`\n]+)`")
_PLACEHOLDER = re.compile(r'<[^<>]*>|\\?"[^"]*"|\[[^\[\]]*\]')


class Uptake(Enum):
    """What the agent did with a result's hints."""

    NO_HINTS = auto()
    IGNORED = auto()
    FOLLOWED = auto()
    FOLLOWED_AND_FAILED = auto()


def hint_blocks(call: Call) -> str:
    """A file that holds such a block gives no hints by being read."""
    if "help[" not in call.body or _shows_a_file(call):
        return ""
    return "\n".join(block[0] for block in re.finditer(HINT_BLOCK, call.body))


def _shows_a_file(call: Call) -> bool:
    ran = call.invocation
    if ran.commands:
        return ran.program in FILE_PRINTERS and not ran.several
    return not ran.name.startswith(MCP_PREFIX) and effect_of(call) is Effect.READS


def uptake(blocks: str, next_calls: Sequence[Call]) -> Uptake:
    """Judged by the first of the next request's calls that runs a hinted command, placeholders aside."""
    if not blocks:
        return Uptake.NO_HINTS
    for hint in _QUOTED_COMMAND.findall(blocks):
        fixed = _PLACEHOLDER.sub("", hint).split()
        for call in next_calls:
            if fixed and any(_runs(fixed, words) for words in call.invocation.commands):
                return Uptake.FOLLOWED_AND_FAILED if call.failed else Uptake.FOLLOWED
    return Uptake.IGNORED


def _runs(hint: Sequence[str], words: Sequence[str]) -> bool:
    """A flag with a value may be spelled or placed otherwise, as `-R x` for `--repo x`. A switch must be there."""
    hinted_program, *hinted = hint
    path, *arguments = words
    needed = [word for word, following in pairwise([*hinted, None]) if not _takes_value(word, following)]
    given = {part for word in arguments for part in word.split("=", 1)}
    return re.split(r"[/\\]", path)[-1] == hinted_program and given.issuperset(needed)


def _takes_value(word: str | None, following: str | None) -> bool:
    return word is not None and following is not None and word.startswith("-") and not following.startswith("-")
