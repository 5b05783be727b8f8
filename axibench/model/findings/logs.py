"""What `session` could not read."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple


class Fault(Enum):
    """Why a file gave no session."""

    EMPTY = auto()
    NOT_JSON = auto()
    ENCODING = auto()  # it would be JSON, but for bytes that are not UTF-8
    NOT_A_LOG = auto()  # JSON that no reader claims, with no sign of a tool call
    UNKNOWN_KIND = auto()  # no reader claims it, and it holds tool calls
    MISSHAPEN = auto()  # a reader claims it, and could read nothing
    UNPAIRED = auto()  # it has no usage, and none of its calls could be paired with a result
    REFUSED = auto()  # by its reader, which says why


class Unread(NamedTuple):
    file: str  # its name alone: a result holds no paths
    fault: Fault
    harness: str = ""  # where a reader claims it
    why: str = ""  # as its reader says


class Unpaired(NamedTuple):
    """A log that was read, with calls that lack a result or results that lack a call."""

    file: str
    calls: int | None  # None if the log's calls are in a form that could not be read at all


class Skipped(NamedTuple):
    corrupt_lines: int = 0  # of the logs that were read
    undecodable_lines: int = 0  # likewise: JSON, but not in UTF-8
    files: Sequence[Unread] = ()
    unpaired: Sequence[Unpaired] = ()
