"""The configuration that `audit` and `check` share, and the snapshot that `check` compares against."""

from collections.abc import Mapping
from enum import StrEnum
from typing import Any, NamedTuple

HELP = "(help)"  # the help tree's name among the budgets
TEXT = "text"  # the format of an output that holds no value


class ScenarioKind(StrEnum):
    """What a scenario shows of the tool."""

    LIST = "list"
    DETAIL = "detail"  # one object
    EMPTY = "empty"  # a list with nothing in it
    ERROR = "error"
    MUTATION = "mutation"
    HOOK = "hook"  # what a start-up hook prints
    HOME = "home"  # the tool with no arguments


KINDS = tuple(ScenarioKind)


class Scenario(NamedTuple):
    name: str  # with its secrets masked
    kind: ScenarioKind
    command: tuple[str, ...] = ()
    file: str = ""
    max_tokens: int | None = None
    tolerance: float = 5.0  # percent of growth over the snapshot
    mask: tuple[str, ...] = ()
    exit_code: int | None = None  # where a command that works does not exit 0
    allow_mutation: bool = False
    run_hints: bool = False
    must_contain: tuple[str, ...] = ()
    allow_trace: bool = False  # where a stack trace is what the command is for, as in a test runner's report
    read_as: str | None = None  # the format of its output, in place of a guess
    unmasked_name: str = ""  # never shown or saved: it finds the scenario in a snapshot of schema 1


class HelpBudget(NamedTuple):
    max_tokens: int | None = None
    max_page_tokens: int | None = None
    tolerance: float = 5.0


class ToolCall(NamedTuple):
    """A call that the user has named. Each part of its result is held to the limits by itself."""

    name: str  # of the budget for its `content`
    tool: str
    arguments: dict[str, Any]
    max_tokens: int | None = None
    tolerance: float = 5.0
    mask: tuple[str, ...] = ()
    must_contain: tuple[str, ...] = ()
    read_as: str | None = None  # the format of its `content`, in place of a guess

    @property
    def structured_name(self) -> str:
        return f"{self.name} (structuredContent)"


class ServerBudget(NamedTuple):
    """An MCP server, with the limits on its definitions."""

    name: str
    command: tuple[str, ...] = ()
    url: str = ""
    env: Mapping[str, str] = {}  # as written, with each ${NAME} still in place; never shown or saved
    headers: Mapping[str, str] = {}  # the same
    max_tokens: int | None = None
    max_tool_tokens: int | None = None
    tolerance: float = 5.0
    calls: tuple[ToolCall, ...] = ()

    @property
    def budget_names(self) -> list[str]:
        return [self.name, *(name for call in self.calls for name in (call.name, call.structured_name))]


class Config(NamedTuple):
    path: str = ""
    folder: str | None = None  # where scenarios run
    scenarios: tuple[Scenario, ...] = ()
    command: tuple[str, ...] = ()  # the tool itself
    tokenizer: str | None = None
    snapshot: str | None = None
    timeout: float = 30.0
    help: HelpBudget | None = None
    waive: tuple[str, ...] = ()  # the audit rules that may fail without failing the run
    servers: tuple[ServerBudget, ...] = ()


class Reading(NamedTuple):
    """What a snapshot keeps of one output: counts and paths, never text."""

    tokens: int
    parts: dict[str, int]  # each field's own tokens, each help page's or each tool's
    rows: int | None = None
    format: str | None = None  # of an output; None where the snapshot does not say
    unread: tuple[str, ...] | None = None  # the help pages that were listed and not read; None where it does not say
    patterns: dict[str, int] | None = None  # of plain text, the tokens of its costliest line patterns, by digest


class Snapshot(NamedTuple):
    tokenizer: str
    readings: dict[str, Reading]
