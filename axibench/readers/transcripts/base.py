"""What the readers of agent logs share: what a reader must do, and the parts of a message."""

import hashlib
import json
import re
from abc import ABC, abstractmethod
from datetime import UTC, datetime
from typing import Any, ClassVar

from axibench.model.session import Session, timestamp
from axibench.readers.transcripts.blocks import as_json, is_media, is_text

Record = dict[str, Any]

WRONG_SHAPE = (AttributeError, LookupError, TypeError, ValueError, RecursionError)  # what a damaged record raises
_MILLISECONDS_FROM = 10**11  # as seconds this is the year 5138, and as milliseconds 1973
_IN_UTC = re.compile(r"(....-..-..T(?!24)..:..:..)[.0-9]*Z")  # as most are logged, which spares writing it again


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

    @property
    def has_id(self) -> bool:
        """Whether the records so far identify the log, so that the digest need not cover the rest."""
        return False

    @abstractmethod
    def sessions(self, digest: str) -> list[Session]:
        """`digest` is for logs that have no ids of their own. It covers the records read until `has_id` was true."""


def blocks_of(content: Any) -> list[Any]:
    """The blocks of a message's content. Plain text has none."""
    return content if type(content) is list else []


def text_of(content: Any) -> str:
    """The text of a tool's result. What is in a shape that we do not know is counted as its JSON."""
    if type(content) is str:
        return content
    if content is None or content == [] or is_media(content):
        return ""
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
        if type(stamp) is str:
            read = datetime.fromisoformat(stamp)
            in_utc = _IN_UTC.fullmatch(stamp)
            return in_utc[1] if in_utc else timestamp(read)
        if type(stamp) in (int, float):
            seconds = stamp / 1000 if stamp >= _MILLISECONDS_FROM else stamp
            return timestamp(datetime.fromtimestamp(seconds, UTC))
        return ""
    except (ValueError, OverflowError, OSError):
        return ""
