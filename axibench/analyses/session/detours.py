"""Finds the calls that a better tool would have spared."""

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from axibench.analyses.session.effects import FILE_PRINTERS, Effect, effect_of
from axibench.analyses.session.follow_ups import follow_up, question
from axibench.analyses.session.held_files import UNCHANGED, HeldFiles
from axibench.model.findings.session import Detour
from axibench.model.session import Call, Poll, Session, Voice

_RECENT = 8  # calls of one request that the next one's are compared with; the limit keeps the work linear
_OPENING = 2000  # characters, within which a help page shows what it is
_HELP_PAGE = re.compile(r"(?im)^\W*(?:usage|synopsis|options|flags|(?:available )?commands)\b")
_TAKES_ANY_WORD = FILE_PRINTERS | {"find", "ls", "echo", "printf"}
_RUNS_THE_PROJECT = (("go", "run"), ("cargo", "run"))
_SLEEP = re.compile(r"sleep [\d.]+[smh]?")
_WAITS = re.compile(r"(?:a?wait|watch|poll)\b")
_VERB_WORDS = 4  # as far as the verb of `tool group step wait`
_TIMED_OUT = re.compile(r"(?i)\btimed out\b|\btimeout (?:after|reached|exceeded)\b")
_DURATION = re.compile(r"(?<![\d.])[\d.]+m?s\b")
_CD = re.compile(r"cd (?<!\wcd )([^;&|\n]+)")  # `re` skips ahead to leading letters, but not to a `\b`


class _Question(NamedTuple):
    tool: str
    arguments: frozenset[tuple[str, str]]


class _Stretch:
    """Calls with no word from the user and no compaction between them."""

    def __init__(self) -> None:
        self._answers: dict[_Question, str] = {}  # those that nothing can have changed since
        self._awaited: dict[str, str] = {}  # the last answer to each line that sleeps and then asks
        self._timeouts: dict[str, str] = {}  # the last answer to each line that waited and gave up
        self._files = HeldFiles()
        self._folder = ""
        self._request = -1
        self._seen: deque[Call] = deque(maxlen=_RECENT)  # the calls of the request before this one
        self._made: deque[Call] = deque(maxlen=_RECENT)

    def judge(self, call: Call) -> Detour | None:
        """Each call once, in order."""
        if call.request != self._request:
            self._seen = self._made if call.request == self._request + 1 else deque()
            self._made = deque(maxlen=_RECENT)
            self._request = call.request
        self._made.append(call)
        effect = effect_of(call)
        self._follow_cd(call)
        is_repeat = self._repeats(call, effect)
        is_re_read = self._files.is_read_again(call, effect, self._folder)
        timed_out_again = self._timed_out_again(call, effect)
        if call.poll is Poll.EMPTY or self._waited_in_vain(call, effect) or timed_out_again:
            return Detour.POLL
        if call.poll or call.output is None:
            return None
        if is_repeat or is_re_read:
            return Detour.REPEAT
        if _looks_up_help(call) and not self._files.runs_what_was_edited(call):
            return Detour.HELP
        return next(filter(None, (follow_up(call, before) for before in reversed(self._seen))), None)

    def _follow_cd(self, call: Call) -> None:
        if (moved := _CD.search(call.invocation.line)) and moved[1].strip() != self._folder:
            self._folder = moved[1].strip()
            self._answers.clear()

    def _repeats(self, call: Call, effect: Effect) -> bool:
        if effect is Effect.TAKES_NOTES:
            return False
        if effect is Effect.CHANGES:
            self._answers.clear()
            return False
        asked = _Question(call.invocation.name, question(call))
        earlier = self._answers.get(asked)
        if effect is Effect.UNKNOWN:
            self._answers.clear()
        if earlier and call.body.startswith(UNCHANGED):
            return True
        if call.failed or not call.body.strip():  # a failure may pass, and an image has no text to compare
            return False
        self._answers[asked] = call.body
        return earlier == call.body

    def _waited_in_vain(self, call: Call, effect: Effect) -> bool:
        """A poll written in the shell, such as `sleep 30; gh pr checks`, that got the answer of the last one."""
        if not _SLEEP.match(call.invocation.line):
            if effect is not Effect.READS:
                self._awaited.clear()
            return False
        asked = _SLEEP.sub("", call.invocation.line)
        earlier = self._awaited.get(asked)
        self._awaited[asked] = call.body
        return earlier == call.body and bool(call.body.strip())

    def _timed_out_again(self, call: Call, effect: Effect) -> bool:
        """A command that waits, such as `kubectl wait`, and that gave up with the answer of the last time."""
        ran = call.invocation
        if effect is Effect.CHANGES:
            self._timeouts.clear()
            return False
        if ran.several or not any(map(_WAITS.match, ran.words[:_VERB_WORDS])):
            return False
        earlier = self._timeouts.pop(ran.line, None)
        if not _TIMED_OUT.search(call.body.rstrip().rpartition("\n")[2]):
            return False
        self._timeouts[ran.line] = _DURATION.sub("", call.body)
        return earlier == self._timeouts[ran.line]


def detours(session: Session) -> Iterator[Detour | None]:
    """For each call, the kind of avoidable round trip that it is, if any."""
    prompts = sorted(passage.request for passage in session.passages if passage.voice is Voice.PROMPT)
    stretch, turn, epoch = _Stretch(), 0, 0
    for call in session.calls:
        its_turn = bisect_left(prompts, call.request)
        its_epoch = session.requests[call.request].epoch if 0 <= call.request < len(session.requests) else epoch
        if its_turn != turn or its_epoch != epoch:
            stretch, turn, epoch = _Stretch(), its_turn, its_epoch
        yield stretch.judge(call)


def _looks_up_help(call: Call) -> bool:
    """A call that also does other work would have been made anyway."""
    commands = call.invocation.commands
    if not call.body.strip() and not call.invocation.piped:  # such as `mkdir help`, or a page sent to a file
        return False
    return bool(commands) and all(_asks_for_help(words, call) for words in commands)


def _asks_for_help(words: tuple[str, ...], call: Call) -> bool:
    program, *arguments = words
    if words[:2] in _RUNS_THE_PROJECT:
        return False  # the agent is testing the help that it works on
    if program in _TAKES_ANY_WORD:
        return arguments == ["--help"]
    if not call.failed and (program == "man" or "--help" in arguments or arguments[:1] == ["help"]):
        return True
    # `-h` has other meanings, and some programs fail after they print their help.
    return arguments[-1:] in (["-h"], ["--help"]) and bool(_HELP_PAGE.search(call.body[:_OPENING]))
