"""What the steps on plain text make of a result. Each kind of result takes only the steps that suit it."""

import re
from typing import NamedTuple

from axibench.cuts import collapse, paths, tidy
from axibench.model.session import Call

_FILE_READERS = frozenset(("read", "read_file", "view", "cat", "sed", "nl", "head", "tail", "bat", "diff"))
_SEARCHERS = frozenset(("grep", "rg", "glob", "find", "ls"))
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[{"])')


class Stepped(NamedTuple):
    lossless: str
    lossy: str  # after the lossless steps and then the others


def stepped(call: Call) -> Stepped:
    text, program = call.body, call.invocation.program.lower()
    if program in _FILE_READERS or call.invocation.name in ("git diff", "git show") or _JSON.match(text):
        return Stepped(text, text)
    lossless = paths.state_prefix_once(paths.group_hits(tidy.strip_colour(text)))
    if program in _SEARCHERS or not call.invocation.commands:
        return Stepped(lossless, lossless)
    tidied = tidy.squeeze_padding(tidy.drop_box_drawing(tidy.drop_redraws(lossless)))
    return Stepped(lossless, collapse.collapse_patterns(tidied))
