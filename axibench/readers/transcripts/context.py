"""One context window as a reader builds it up, with each result paired with its call."""

import json
import re
from functools import lru_cache
from typing import Any, NamedTuple

from axibench.model.session import MCP_PREFIX, Call, Image, Invocation, Passage, Request, Session, Voice
from axibench.readers.shell import ShellLine, invocation
from axibench.readers.transcripts.base import Record, blocks_of
from axibench.readers.transcripts.images import size_of

_SHELL_TOOLS = re.compile(r"(?i)(?:^|[._])(?:bash|shell|terminal|exec|execute|cmd|command|powershell)(?:$|_)")
_LONGEST_NAME = 120  # characters of a tool's name; a longer one is a damaged record
_encode = json.JSONEncoder(ensure_ascii=False).encode  # `json.dumps` would make an encoder for each call
_CUT_BY_HARNESS = re.compile(
    r"(?m)\A<persisted-output>|^\.\.\. \[\d+ (?:lines|characters) truncated\]|…\d+ (?:tokens|chars) truncated…"
)


class _Asked(NamedTuple):
    id: str
    tool: str
    command: ShellLine | None
    names: tuple[str, ...]
    arguments: tuple[str, ...]
    request: int


class _Answer(NamedTuple):
    output: str | None = None
    body: str = ""
    failed: bool = False
    cut: bool = False


_NO_ANSWER = _Answer()


class Context:
    """One context window, as it is being read."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.passages: list[Passage] = []
        self.images: list[Image] = []
        self.epoch = 0
        self._calls: list[Call] = []
        self._latest: dict[str, int] = {}
        self._waiting: list[_Asked] = []  # the calls after those in `_calls`
        self._answers: dict[int, _Answer] = {}

    @property
    def calls(self) -> list[Call]:
        """Shell lines are parsed only when this is read. Together, they take a third less time than between records."""
        for asked in self._waiting:
            self._calls.append(_call(asked, self._answers.pop(len(self._calls), _NO_ANSWER)))
        self._waiting.clear()
        return self._calls

    def call(self, id: str, tool: str, arguments: Any, request: int, command: Any = None) -> None:
        """`command` is the shell line, for a harness that does not give it as an argument."""
        members = arguments if type(arguments) is dict else {"input": arguments}
        values = tuple([each if type(each) is str else _written(each) for each in members.values()])
        asked = _Asked(id, tool, _shell_line(tool, members, command), tuple(members), values, request)
        if id in self._latest and not self.knows(id):  # its result was logged first
            at = self._latest[id]
            orphan = self.calls[at]
            self.calls[at] = _call(asked, _Answer(orphan.output, orphan.body, orphan.failed, orphan.cut))
        else:
            self._latest[id] = len(self._calls) + len(self._waiting)
            self._waiting.append(asked)

    def knows(self, id: str) -> bool:
        at = self._latest.get(id)
        return at is not None and (at >= len(self._calls) or not self._calls[at].orphan)  # an orphan never waits

    def result(self, id: str, output: str, body: str | None = None, failed: bool = False, cut: bool = False) -> None:
        """`cut` is for a harness that marks a cut in a way of its own."""
        if id not in self._latest:
            self._latest[id] = len(self.calls)
            self.calls.append(
                Call(id, id, Invocation("(call not in the log)"), (), len(self.requests) - 1, orphan=True)
            )
        if "truncated" in output or output.startswith("<persisted"):
            cut = cut or bool(_CUT_BY_HARNESS.search(output))
        answer = _Answer(output, output if body is None else body, failed, cut)
        at = self._latest[id]
        if at < len(self._calls):
            self._calls[at] = self._calls[at]._replace(**answer._asdict())
        else:
            self._answers[at] = answer

    def passage(self, voice: Voice, text: str, request: int | None = None, call: str = "") -> None:
        """`request` is the index of the one that wrote it or came just before it; by default, the latest."""
        if text:
            self.passages.append(Passage(voice, text, len(self.requests) - 1 if request is None else request, call))

    def reasoning(self, text: str, request: int) -> None:
        """Kept even if the provider hid its words, since it shows what the request's output was spent on."""
        self.passages.append(Passage(Voice.REASONING, text, request))

    def note_images(self, content: Any, call: str = "") -> None:
        """Those among the blocks of a user's message, or of this call's result."""
        for block in blocks_of(content):
            if size := size_of(block):
                self.images.append(Image(size.width, size.height, len(self.requests) - 1, call))

    def session(self, id: str, harness: str, stated_usd: float | None = None) -> Session:
        return Session(id, harness, self.requests, self.calls, stated_usd, self.passages, images=self.images)

    def key_calls_by_request(self) -> None:
        """For a log whose request ids are unique, but whose call ids are whatever the provider chose."""
        for index, call in enumerate(self.calls):
            if call.request >= 0:
                self.calls[index] = call._replace(key=f"{self.requests[call.request].id}/{call.id}")

    def anonymous(self, digest: str, harness: str) -> Session:
        """For a log whose ids, if any, are not unique beyond it."""
        requests = [request._replace(id=f"{digest}/{index}") for index, request in enumerate(self.requests)]
        calls = [call._replace(key=f"{digest}/{index}") for index, call in enumerate(self.calls)]
        return Session(digest, harness, requests, calls, passages=self.passages, images=self.images)


def _written(value: Any) -> str:
    return str(value) if type(value) is int else _encode(value)


def _call(asked: _Asked, answer: _Answer) -> Call:
    ran = invocation(asked.command) if asked.command else Invocation(asked.tool[:_LONGEST_NAME])
    return Call(asked.id, asked.id, ran, asked.arguments, asked.request, *answer, names=asked.names)


def _shell_line(tool: str, arguments: Record, command: Any) -> ShellLine | None:
    if command is None and _is_a_shell(tool):
        command = arguments.get("command") or arguments.get("cmd")
    if type(command) is list:
        return tuple(map(str, command))
    return command if type(command) in (str, tuple) else None


@lru_cache(256)
def _is_a_shell(tool: str) -> bool:
    return _SHELL_TOOLS.search(tool) is not None and not tool.startswith(MCP_PREFIX)
