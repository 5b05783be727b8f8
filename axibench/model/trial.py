"""A trial: the tasks, the interfaces that they are done through, and what came of each run."""

from collections.abc import Mapping
from enum import StrEnum
from types import MappingProxyType
from typing import NamedTuple

Words = tuple[str, ...]  # a program and its arguments, run without a shell

REPEATS = 3  # enough to steady a task's mean; beyond that, more tasks narrow an interval more
PROMPT = "{prompt}"  # in a command template, the place of the task's prompt
COUNTED = "count."  # the lines of a runs file are flat, so a counter is saved as "count.help_lookups"
CUT_SHORT = "cut_short"  # marks the line of a run that we stopped ourselves, which is neither a failure nor a crash
_NO_VARIABLES: Mapping[str, str] = MappingProxyType({})


class AgentKind(StrEnum):
    BUILTIN = "builtin"
    CLAUDE_CODE = "claude-code"
    CODEX = "codex"
    COMMAND = "command"  # any other, given as a template


class Agent(NamedTuple):
    kind: AgentKind = AgentKind.BUILTIN
    template: Words = ()  # of `COMMAND`: at least one word holds `PROMPT`
    model: str | None = None
    provider: str | None = None
    base_url: str | None = None
    key_env: str | None = None  # the name of the variable that holds the key


class Caps(NamedTuple):
    """The most that one run may take. A run that reaches one has failed."""

    turns: int = 30  # requests to the model; AXI's published runs average 3 to 8
    seconds: float = 300.0  # they average 16 to 43
    usd: float = 1.0  # and 0.05 to 0.15


class ToolServer(NamedTuple):
    """An MCP server that is started for each run, in its workspace, and spoken to over standard input and output."""

    name: str
    command: Words
    env: Mapping[str, str] = _NO_VARIABLES


class Condition(NamedTuple):
    """One interface: what the agent is told, and the tools that it has."""

    name: str
    instructions: str = ""
    path: tuple[str, ...] = ()  # absolute folders, which come first on the agent's PATH
    env: Mapping[str, str] = _NO_VARIABLES
    mcp: tuple[ToolServer, ...] = ()
    setup: tuple[Words, ...] = ()  # run in the fresh workspace before the agent starts
    readable: tuple[str, ...] = ()  # absolute folders that the tools need beside `path`, such as their libraries
    network: bool = False  # whether the agent's commands and the servers have it


class Task(NamedTuple):
    """It is graded by `expect`, by `check` or by both."""

    name: str
    prompt: str
    expect: str | tuple[str, ...] | None = None  # a value, or several in any order
    check: Words = ()  # run in the workspace afterwards, with the answer on standard input: 0 passes, 1 fails
    workspace: str | None = None  # the absolute folder that each run gets a copy of; without one, an empty folder


class Plan(NamedTuple):
    """What a configuration asks for."""

    agent: Agent
    conditions: tuple[Condition, ...]
    tasks: tuple[Task, ...]
    repeats: int = REPEATS
    caps: Caps = Caps()
    baseline: str | None = None  # without one, the first condition
    counters: tuple[str, ...] = ()  # events that the tools report, each as a line in the file $AXIBENCH_COUNTERS
    hidden: tuple[str, ...] = ()  # absolute paths that the agent must not read: the configuration, checks, saved runs


class Halt(StrEnum):
    """Why an agent stopped. A crash is none of these: it is raised as `RunCrashed`."""

    ANSWERED = "answered"
    TURNS = "turn cap"
    SECONDS = "time cap"
    USD = "dollar cap"


class RunCrashed(Exception):
    """The harness, the endpoint or the check broke, which says nothing about the interface."""

    def __init__(self, message: str, *, usd: float | None = None, is_fatal: bool = False) -> None:
        super().__init__(message)
        self.usd = usd  # spent before the crash
        self.is_fatal = is_fatal  # every run would end so, as with a wrong key or an agent that is not installed


class TrialRun(NamedTuple):
    """One agent's go at one task. The fields are named as in a line of a runs file."""

    task: str
    condition: str
    repeat: int  # from 0
    success: bool | None  # None after an error
    usd: float | None = None
    turns: int | None = None
    seconds: float | None = None
    halt: Halt | None = None
    counters: Mapping[str, int] = MappingProxyType({})  # in a line, each is a member named `COUNTED` and its name
    error: str | None = None
