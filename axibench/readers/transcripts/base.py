"""What the readers of agent logs share: pairing each result with its call, and the parts of a message."""

import hashlib
import json
import re
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from functools import lru_cache
from typing import Any, ClassVar

from axibench.model.session import MCP_PREFIX, Call, Image, Invocation, Passage, Request, Session, Voice, timestamp
from axibench.readers.shell import invocation
from axibench.readers.transcripts.blocks import as_json, is_media, is_text
from axibench.readers.transcripts.images import size_of

Record = dict[str, Any]

WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError, RecursionError)  # what a damaged record raises
_SHELL_TOOLS = re.compile(r"(?i)(?:^|[._])(?:bash|shell|terminal|exec|execute|cmd|command|powershell)(?:$|_)")
_LONGEST_NAME = 120  # characters of a tool's name; a longer one is a damaged record
_MILLISECONDS_FROM = 10**11  # as seconds this is the year 5138, and as milliseconds 1973
_as_written = json.JSONEncoder(ensure_ascii=False).encode  # `json.dumps` would make an encoder for each call
_CUT_BY_HARNESS = re.compile(
    r"(?m)\A<persisted-output>|^\.\.\. \[\d+ (?:lines|characters) truncated\]|…\d+ (?:tokens|chars) truncated…"
)


class Reader(ABC):
    """Reads one log, a record at a time. A record of the wrong shape may raise: it is counted as skipped."""

    name: ClassVar[str]  # of the harness or the standard, as a user knows it
    has_preamble: ClassVar[bool] = True  # its logs may open with records that bear no mark, and need not be read
    path = ""  # of the log, for what only its place tells; set before the first record is fed

    @staticmethod
    def folders() -> list[str]:
        """Where the harness keeps this user's logs. They may start with `~`, and need not exist."""
        return []

    @staticmethod
    def subagent_folders(log: str) -> list[str]:
        """Where the harness would keep the logs of this log's subagents. They need not exist."""
        return []

    @staticmethod
    def companions(log: str) -> list[str]:
        """The other files that are read with this log, so that a change in one is noticed. They need not exist."""
        return []

    @staticmethod
    @abstractmethod
    def recognises(record: Record) -> bool:
        """Only on a mark that no other kind of log has."""

    @abstractmethod
    def feed(self, record: Record) -> None: ...

    @abstractmethod
    def sessions(self, digest: str) -> list[Session]:
        """`digest` identifies the log's content, for logs that have no ids of their own."""


class Context:
    """One context window, as it is being read."""

    def __init__(self) -> None:
        self.requests: list[Request] = []
        self.calls: list[Call] = []
        self.passages: list[Passage] = []
        self.images: list[Image] = []
        self.epoch = 0
        self._latest: dict[str, int] = {}

    def call(self, id: str, tool: str, arguments: Any, request: int, command: Any = None) -> None:
        """`command` is the shell line, for a harness that does not give it as an argument."""
        members = arguments if type(arguments) is dict else {"input": arguments}
        ran = _what_ran(tool, members, command)
        values = tuple(each if type(each) is str else _as_written(each) for each in members.values())
        if id in self._latest and not self.knows(id):  # its result was logged first
            at = self._latest[id]
            self.calls[at] = self.calls[at]._replace(
                invocation=ran, arguments=values, names=tuple(members), request=request, orphan=False
            )
        else:
            self._latest[id] = len(self.calls)
            self.calls.append(Call(id, id, ran, values, request, names=tuple(members)))

    def knows(self, id: str) -> bool:
        return id in self._latest and not self.calls[self._latest[id]].orphan

    def result(self, id: str, output: str, body: str | None = None, failed: bool = False, cut: bool = False) -> None:
        """`cut` is for a harness that marks a cut in a way of its own."""
        if id not in self._latest:
            self._latest[id] = len(self.calls)
            self.calls.append(
                Call(id, id, Invocation("(call not in the log)"), (), len(self.requests) - 1, orphan=True)
            )
        if "truncated" in output or "<persisted" in output:
            cut = cut or bool(_CUT_BY_HARNESS.search(output))
        at = self._latest[id]
        if body is None:
            body = output
        self.calls[at] = self.calls[at]._replace(output=output, body=body, failed=failed, cut=cut)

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


def _what_ran(tool: str, arguments: Record, command: Any) -> Invocation:
    if command is None and _is_a_shell(tool):
        command = arguments.get("command") or arguments.get("cmd")
    if type(command) is list:
        command = tuple(map(str, command))
    if command and type(command) in (str, tuple):
        return invocation(command)
    return Invocation(tool[:_LONGEST_NAME])


@lru_cache(256)
def _is_a_shell(tool: str) -> bool:
    return _SHELL_TOOLS.search(tool) is not None and not tool.startswith(MCP_PREFIX)


def blocks_of(content: Any) -> list[Any]:
    """The blocks of a message's content. Plain text has none."""
    return content if type(content) is list else []


def text_of(content: Any) -> str:
    """The text of a tool's result. What is in a shape that we do not know is counted as its JSON."""
    if content is None or content == [] or is_media(content):
        return ""
    if type(content) is str:
        return content
    if not any(is_text(part) or is_media(part) for part in blocks_of(content)):
        return as_json(content)
    texts = [_text_of_part(part) for part in content if not is_media(part)]
    if len(content) > 1:
        texts = [text.removesuffix("\n") for text in texts]
    return "\n".join(texts)


def words_of(content: Any) -> str:
    """The text of a prompt or a reply, without the calls, results and reasoning that stand beside it."""
    if type(content) is not list:
        return text_of(content)
    return "\n".join(_text_of_part(part) for part in content if type(part) is str or is_text(part))


def _text_of_part(part: Any) -> str:
    return text_of(part["text"] if is_text(part) else part)


def loaded(arguments: Any) -> Any:
    """Arguments that are JSON in a string."""
    try:
        return json.loads(arguments) if type(arguments) is str else arguments
    except (ValueError, RecursionError):
        return arguments


def fingerprint(*facts: Any) -> str:
    """An id for a request whose copies share no id, but share these facts."""
    return hashlib.sha1(json.dumps(facts).encode(), usedforsecurity=False).hexdigest()


def moment(stamp: Any) -> str:
    """A time in ISO 8601, or in seconds or milliseconds since 1970. Nothing, if it cannot be read."""
    try:
        if type(stamp) in (int, float):
            seconds = stamp / 1000 if stamp >= _MILLISECONDS_FROM else stamp
            return timestamp(datetime.fromtimestamp(seconds, UTC))
        return timestamp(datetime.fromisoformat(stamp)) if type(stamp) is str else ""
    except (ValueError, OverflowError, OSError):
        return ""
