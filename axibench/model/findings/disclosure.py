"""What `disclosure` finds: the size of a tool's help, and the cost of each way of showing its commands."""

from enum import StrEnum
from typing import NamedTuple

from axibench.model.columns import Share, Usd
from axibench.model.findings.fixes import Fixes
from axibench.model.findings.servers import ServerSize
from axibench.model.findings.trim import TrimFindings
from axibench.model.surface import Unread


class Strategy(StrEnum):
    MANIFEST = "manifest"  # every command at once
    WALK = "walk"  # a help page at each level
    SLICE = "slice"  # one resource's commands at a time
    FOLD = "fold"  # a group's verbs inside its bare response
    SEARCH = "search"  # every name, and definitions on request


class FoldLevel(StrEnum):
    NAMES = "names"
    REQUIRED = "names and required arguments"
    SIGNATURES = "signatures"


class PageSize(NamedTuple):
    path: str  # empty for the root
    tokens: int | None  # None if it was not read
    depth: int
    children: int
    flags: int
    note: str  # from the crawl, on why it was not read
    unread: Unread | None
    unread_lines: int  # under a heading of commands


class Totals(NamedTuple):
    commands: int
    resources: int
    depth: int
    breadth: int  # the most commands under one node
    pages_read: int
    not_read: int
    tokens: int  # of every page that was read or, for MCP, of the manifest
    manifest: int
    schema: int  # every command as schema rows
    instructions: int  # of MCP servers; a part of `tokens` and of `manifest`


class RepeatedBlock(NamedTuple):
    """The lines that stand on exactly the same pages."""

    longest_line: str
    lines: int
    pages: int
    tokens: int  # of one copy
    repeated: int  # of every copy after the first
    share: Share | None  # of all pages' tokens


class ResourceSize(NamedTuple):
    resource: str
    commands: int
    tokens: int


class StrategyCost(NamedTuple):
    strategy: Strategy
    touched: int  # resources
    tokens: int
    round_trips: float
    with_trips: int  # tokens, with what the round trips occupy
    options: int  # commands and groups in view
    usd: Usd | None


class BreakEven(NamedTuple):
    """The resources touched at which a strategy costs as much as the manifest. None if it never does."""

    strategy: Strategy
    without_trips: float | None
    with_trips: float | None
    dearer_in_usd_from: int | None


class FoldCost(NamedTuple):
    level: FoldLevel
    tokens: int  # paid on every visit to a group
    help_page: int
    saves: int  # the help page and a round trip, once
    pays_for_visits: float


class AssumedTrip(NamedTuple):
    """Where slices break even if a round trip costs what the published study assumed."""

    tokens: int
    break_even: float | None


class Recommendation(NamedTuple):
    best: StrategyCost
    today: StrategyCost  # of the strategy that the tool uses now


class DisclosureFindings(NamedTuple):
    is_mcp: bool
    protocol: str  # the MCP version that one live server was read over
    servers: list[ServerSize]  # empty unless the surface is a client's configuration
    pages: list[PageSize]
    totals: Totals
    boilerplate: list[RepeatedBlock]  # the most repeated first
    resources: list[ResourceSize]
    strategies: list[StrategyCost]  # each strategy, at each number of resources
    touched: int  # resources in a typical task
    typical: list[StrategyCost]  # the strategies open to this tool in such a task, the cheapest first
    break_even: list[BreakEven]
    folds: list[FoldCost]
    assumed_trip: AssumedTrip | None  # None if the user fixed a round trip's cost
    recommendation: Recommendation | None  # None for a tool with no subcommands
    trim: TrimFindings | None  # None for a CLI
    fixes: Fixes | None  # None for an MCP server
