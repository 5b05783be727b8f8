"""What `check` finds: a verdict on each budget, and the typed causes behind it."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple


class Status(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    SKIPPED = "skipped"


class Unit(StrEnum):
    """What the parts of a budget are."""

    FIELD = "field"
    PAGE = "page"
    TOOL = "tool"


class Fact(Enum):
    """A cause that needs no figures."""

    CRASHED = auto()
    NO_ERROR = auto()  # an error scenario succeeded
    NO_OUTPUT = auto()
    NO_STANDARD_OUTPUT = auto()
    MUTATION_NOT_ALLOWED = auto()
    NOT_IN_SNAPSHOT = auto()
    NO_LIMIT = auto()
    SHRANK = auto()
    NOT_TEXT = auto()  # a tool result has blocks, such as images, that have no count


class NotRun(NamedTuple):
    message: str  # from whatever tried to run it


class Killed(NamedTuple):
    signal: int


class WrongExit(NamedTuple):
    found: int
    expected: int


class TextMissing(NamedTuple):
    texts: tuple[str, ...]  # of `must_contain`


class PartGrowth(NamedTuple):
    path: str  # a field, a help page, a tool, or a kind of text in brackets
    tokens: int
    is_new: bool


class PatternGrowth(NamedTuple):
    pattern: str
    lines: int  # today
    tokens: int  # gained
    is_new: bool
    is_exact: bool  # if not, it was too cheap for the snapshot to keep, and `tokens` is the least that it gained


class RowGrowth(NamedTuple):
    old: int
    new: int


class FormatChange(NamedTuple):
    old: str | None  # None where the snapshot shows only that it was not plain text
    new: str


class OverLimit(NamedTuple):
    tokens: int
    max_tokens: int | None  # None if only the tolerance was broken
    was: int | None = None  # None if it has not grown; then `parts` is the largest part alone
    parts: tuple[PartGrowth, ...] = ()
    rows: RowGrowth | None = None
    format: FormatChange | None = None
    patterns: tuple[PatternGrowth, ...] = ()
    unit: Unit = Unit.FIELD


class RowsGone(NamedTuple):
    rows: int
    is_error: bool  # whether an error stands in their place


class LostField(NamedTuple):
    path: str
    emptied: str | None = None  # the list or object that held it, if that is now empty or null everywhere


class FieldsLost(NamedTuple):
    fields: tuple[LostField, ...]


class PageBroken(NamedTuple):
    page: str
    message: str  # from the crawl


class PageTooLarge(NamedTuple):
    page: str
    tokens: int
    max_tokens: int


class PagesUnread(NamedTuple):
    pages: tuple[str, ...]


class PagesFirstRead(NamedTuple):
    """Pages that were there when the snapshot was made, but were not read for it."""

    pages: tuple[str, ...]


class ToolTooLarge(NamedTuple):
    tool: str
    tokens: int
    max_tokens: int


class ToolsLost(NamedTuple):
    tools: tuple[str, ...]


class ToolFailed(NamedTuple):
    """The result had `isError` set."""

    said: str  # the start of its text


Cause = (
    Fact
    | NotRun
    | Killed
    | WrongExit
    | TextMissing
    | OverLimit
    | FormatChange
    | RowsGone
    | FieldsLost
    | PageBroken
    | PageTooLarge
    | PagesUnread
    | PagesFirstRead
    | ToolTooLarge
    | ToolsLost
    | ToolFailed
)


class Verdict(NamedTuple):
    name: str
    status: Status
    causes: tuple[Cause, ...]  # why it failed or was skipped, or what to know beside a pass
    tokens: int | None
    limit: int | None
    snapshot_tokens: int | None
    update_helps: bool = False  # whether it failed, and would pass against a new snapshot


class CheckFindings(NamedTuple):
    verdicts: tuple[Verdict, ...]

    @property
    def nothing_measured(self) -> bool:
        return all(each.status is Status.SKIPPED for each in self.verdicts)

    @property
    def failed(self) -> bool:
        """A check that measured nothing fails too, or it could never fail."""
        return self.nothing_measured or any(each.status is Status.FAIL for each in self.verdicts)
