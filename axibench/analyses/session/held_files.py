"""Whether a call reads a file again, for text that the context already holds."""

import os
import re
from typing import NamedTuple

from axibench.analyses.session.bill.tools import detail_of
from axibench.analyses.session.effects import Effect
from axibench.analyses.session.follow_ups import question
from axibench.model.findings.bill import Detail
from axibench.model.session import Call

UNCHANGED = ("File unchanged since last read", "Wasted call")  # Claude Code's answers to a re-read
_SHOWS_A_FILE = re.compile(r"(?i)(?:^|_)(?:read|view)")
_PATH_ARGUMENT = re.compile(r"(?i)path|file")
_NAME = re.compile(r"[\w.@+-]+")  # of a file, without its folder
_EXPANDED = re.compile(r"[*?{]|\$\w")  # by the shell, so that the line does not say which files it read
_PROGRAM_AND_SCRIPT = 2  # words, as in `python cli.py`
_RECENT_WRITES = 50  # the limit keeps the work linear


class _Read(NamedTuple):
    tool: str
    arguments: frozenset[tuple[str, str]]
    folder: str


class _Held(NamedTuple):
    text: str
    writes: int  # how many calls that may write came before it


class HeldFiles:
    """The file reads of one stretch of calls. A call that names a file, and may write, is taken to edit it."""

    def __init__(self) -> None:
        self._held: dict[_Read, _Held] = {}
        self._writes: list[Call] = []
        self._searched = 0  # of those; they are long and re-reads are rare, so they are searched only for one
        self._last_write: dict[str, int] = {}  # by each name in their arguments

    def is_read_again(self, call: Call, effect: Effect, folder: str) -> bool:
        """Each call once, in order. `folder` is where the shell last went."""
        if effect in (Effect.CHANGES, Effect.UNKNOWN):
            self._writes.append(call)
        if effect is not Effect.READS or call.failed or not call.body.strip():
            return False
        paths = _paths_read(call)
        if not paths:
            return False
        read = _Read(call.invocation.name, question(call), folder if call.invocation.commands else "")
        earlier = self._held.get(read)
        text = earlier.text if earlier and call.body.startswith(UNCHANGED) else call.body
        self._held[read] = _Held(text, len(self._writes))
        return earlier is not None and earlier.text == text and not self._was_edited(paths, earlier.writes)

    def runs_what_was_edited(self, call: Call) -> bool:
        """Whether its program or script is a file that one of the harness's own tools has written."""
        names = {os.path.basename(word) for word in call.invocation.words[:_PROGRAM_AND_SCRIPT] if "." in word}
        edits = (each for each in self._writes[-_RECENT_WRITES:] if not each.invocation.commands)
        paths = (value for each in edits for name, value in question(each) if _PATH_ARGUMENT.search(name))
        return any(os.path.basename(path) in names for path in paths)

    def _was_edited(self, paths: list[str], since: int) -> bool:
        for at in range(self._searched, len(self._writes)):
            names = _NAME.findall(" ".join(self._writes[at].arguments))
            self._last_write.update(dict.fromkeys(names, at))
        self._searched = len(self._writes)
        return any(self._last_write.get(name, -1) >= since for path in paths for name in _NAME.findall(path)[-1:])


def _paths_read(call: Call) -> list[str]:
    """No path for a search or a query, which an agent runs again to check its work."""
    ran = call.invocation
    if ran.commands:
        if _EXPANDED.search(ran.line) or any(
            detail_of(words[0], ()) is not Detail.FILE_READS for words in ran.commands
        ):
            return []
        return [
            word for words in ran.commands for word in words[1:] if not word.startswith("-") and not word.isdecimal()
        ]
    if _SHOWS_A_FILE.search(ran.name) or call.arguments[:1] == ("view",):
        return [value for name, value in question(call) if _PATH_ARGUMENT.search(name)]
    return []
