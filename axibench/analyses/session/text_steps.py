"""What the steps on plain text make of a result. Each kind of result takes only the steps that suit it."""

import os
import re
from functools import lru_cache
from typing import NamedTuple

from axibench.analyses.session.bill.tools import detail_of
from axibench.analyses.session.effects import Effect, effect_of
from axibench.cuts import collapse, paths, tidy
from axibench.formats.recognise import parse
from axibench.model.errors import AxibenchError
from axibench.model.findings.bill import Detail
from axibench.model.session import Call, Invocation

# Tokens. In real logs, shorter results hold a fifth of what the lossy steps save, and take two fifths of their time.
LONG_OUTPUT = 500
_GIT_READERS = ("git show", "git blame")
_HUNK = "\n@@ -"  # of a diff, whichever program printed it
_JSON = re.compile(r'\s*+(?:\{\s*+"|\[\s*+[{"])')


class Stepped(NamedTuple):
    lossless: str
    lossy: str  # after the lossless steps and then the others


def stepped(call: Call, tokens: int) -> Stepped | None:
    """None for a text that must stay as it is, such as a file's, which an edit has to quote.

    Only a command's long output may lose anything. The answer to a query, and the rows of a table, are what the agent
    asked for: their lines are no routine.
    """
    text, held = call.body, _kinds_held(call.invocation)
    if Detail.FILE_READS in held or _JSON.match(text) or _HUNK in text:
        return None
    lossless = paths.state_prefix_once(paths.group_hits(tidy.strip_colour(text)))
    if held != {Detail.COMMANDS} or tokens < LONG_OUTPUT:
        return Stepped(lossless, lossless)
    # Padding goes last: it changes most texts, and the roles of a changed text's lines have to be found again.
    redrawn = tidy.drop_redraws(lossless)
    collapsed = redrawn if effect_of(call) is Effect.READS else collapse.collapse_patterns(redrawn)
    if collapsed != redrawn and _is_a_table(text):
        collapsed = redrawn
    return Stepped(lossless, tidy.squeeze_padding(tidy.drop_box_drawing(collapsed)))


def _is_a_table(text: str) -> bool:
    try:
        parse(text, among=("table",))
    except AxibenchError:
        return False
    return True


def _kinds_held(ran: Invocation) -> set[Detail]:
    """One call may run several commands."""
    if not ran.commands:
        return {detail_of(ran.name, shell_commands=())}
    return {_kind_printed(*words[:2]) for words in ran.commands if words}


@lru_cache(1024)
def _kind_printed(program: str, verb: str | None = None) -> Detail:
    name = os.path.basename(program)
    if name == "git" and verb is not None:
        name = f"git {verb}"
    return Detail.FILE_READS if name in _GIT_READERS else detail_of(name, shell_commands=(name,))
