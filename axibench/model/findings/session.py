"""What `session` finds. A figure in dollars is None where a price is unknown."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

from axibench.model.columns import Change, Share, Usd
from axibench.model.findings.actions import RankedAction
from axibench.model.findings.bill import BillFindings
from axibench.model.findings.spend import Spend


class PolicyKind(StrEnum):
    LOSSLESS = "lossless"  # on every result that it was applied to
    MAY_LOSE = "may lose"
    CUT = "cut"


class TextPolicy(StrEnum):
    """A policy that applies to any result, whether or not it is data."""

    CAP = "cap"
    REREADS = "re-reads"
    STEPS = "text-steps"  # those that lose nothing
    LOSSY_STEPS = "lossy-text-steps"  # those, and then the others
    THROUGH = "through"  # the user's own filter


class Detour(StrEnum):
    """A kind of round trip that a better CLI would have spared."""

    HELP = "help look-up"
    RETRY = "retry after a usage error"
    REFETCH = "fetch again after truncation"
    PAGING = "paging"
    REPEAT = "identical repeat"
    PROBE = "probe after an empty result"
    POLL = "empty poll"


class Measure(StrEnum):
    """What conditions are compared on."""

    USD = "usd"
    REQUESTS = "requests"
    BILLED_TOKENS = "billed tokens"
    TOOL_TOKENS = "tool output tokens"


class HintStrategy(StrEnum):
    RANKED = "ranked"  # the most relevant hints
    PRUNED = "pruned"  # the most relevant of those that would succeed


class PriceSource(Enum):
    LISTED = auto()
    GIVEN = auto()  # by the user


class Totals(NamedTuple):
    requests: int | None  # None if no log says how many were made
    tool_calls: int
    input: int | None  # the four kinds of billed token are None if no request says what it used
    cache_write: int | None
    cache_read: int | None
    output: int | None
    usd: Usd | None
    tool_tokens: int
    tool_usd: Usd | None  # with every later read
    context_share: Share | None  # tool output, of the peaks of all context windows
    bill_share: Share | None
    output_at_least: int | None  # more than `output` where the log's own text proves that its counts are placeholders
    usd_at_least: Usd | None


class ModelRow(NamedTuple):
    model: str
    requests: int | None
    input: int | None
    cache_write: int | None
    cache_read: int | None
    output: int | None
    usd: Usd | None
    output_at_least: int | None
    usd_at_least: Usd | None


class CommandRow(NamedTuple):
    command: str
    calls: int
    tokens: int  # of all its results
    median: int
    largest: int
    usd: Usd | None
    piped: int  # this and the next two count calls
    several: int
    failed: int


class CallRow(NamedTuple):
    id: str
    command: str
    tokens: int
    usd: Usd | None
    avoidable: str  # a Detour, or empty
    session: str
    time: str | None  # of the request that made it, in UTC


class Saving(NamedTuple):
    """All tool output under one policy. What is saved is against the baseline policy."""

    policy: str
    kind: PolicyKind
    tokens: int
    usd: Usd | None
    change: Change | None
    saved_tokens: int
    saved_usd: Usd | None
    bill_share: Share | None
    round_trips: float | None  # the extra round trips that would cancel the saving


class Filtering(NamedTuple):
    """How the user's own filter fared."""

    results: int  # that it was given
    failed: int  # of those; they count as they were
    failure: str  # the commonest, or empty


class Savings(NamedTuple):
    rows: list[Saving]  # fewest tokens first
    baseline: str
    results: int
    reencoded_results: int  # those that the policies could be applied to
    reencoded_share: float | None  # of the tokens of all results
    cheapest_lossless: Saving | None  # None if it saves nothing
    best_cut: Saving | None  # likewise
    spared_misses: dict[str, float]  # by policy, the dollars of cache misses that it saves
    filtering: Filtering | None = None  # None without a filter


class TimelinePoint(NamedTuple):
    call: int
    policy: str
    tokens: int  # of tool output so far


class Avoidable(NamedTuple):
    kind: Detour
    calls: int
    tokens: int
    usd: float | None
    mostly: str  # the command with the most such calls


class Hints(NamedTuple):
    results: int  # that gave hints
    tokens: int
    share: Share | None  # of tool output
    usd: Usd | None
    followed: int  # times that the next call ran a hinted command
    then_failed: int


class RoundTrips(NamedTuple):
    trips: int
    median_tokens: int  # by which the context grew
    median_usd: Usd | None
    assumed_tokens: int


class GroupRow(NamedTuple):
    """One condition's mean for each session, and its difference from the first condition, with 95% intervals."""

    measure: Measure
    condition: str
    sessions: int
    mean: float | None
    low: float | None
    high: float | None
    difference: float | None = None
    difference_low: float | None = None
    difference_high: float | None = None


class CostDifference(NamedTuple):
    """Dollars a session, against the first condition."""

    condition: str
    usd: float
    low: float
    high: float
    is_clear: bool  # whether the interval leaves out zero


class Groups(NamedTuple):
    rows: list[GroupRow]
    cost_differences: list[CostDifference]


class SimulatedHints(NamedTuple):
    follow_rate: Share
    hints: HintStrategy
    hint_tokens: int
    failed_calls: float  # the expected number
    tokens: int  # of the hints and of those calls


class TokenizerUse(NamedTuple):
    """A tokenizer, and how far its counts can be trusted for the session that it counted."""

    name: str
    accuracy: str
    source: str
    is_scaled: bool  # it stood in for the model's own, and its counts were scaled to the billed growth of the context
    is_assumed: bool  # the session's model is unknown, or newer than our tables


class Gaps(NamedTuple):
    """What the logs could not tell."""

    unbilled_sessions: int
    unbilled_requests: int  # in sessions whose other requests have usage
    totalled_sessions: int  # with one total, and no usage for each request
    uncounted_sessions: int  # with an unknown number of requests
    unpriced_models: list[str]
    undated_logs: int  # kept, although only the requests of a period were asked for


class SessionFindings(NamedTuple):
    harnesses: dict[str, int]  # the number of sessions from each
    tokenizers: set[TokenizerUse]
    price_source: PriceSource
    totals: Totals
    bill: BillFindings
    models: list[ModelRow]
    spend: Spend
    commands: list[CommandRow]  # dearest first
    calls: list[CallRow] | None  # None unless asked for
    savings: Savings
    timeline: list[TimelinePoint]
    avoidable: list[Avoidable]  # dearest first
    actions: list[RankedAction]  # the largest saving first
    hints: Hints | None  # None if no result gave any
    round_trips: RoundTrips | None  # None if none could be measured
    fixed_round_trip: int | None  # the tokens that each was priced at instead
    groups: Groups | None  # None with one condition
    stated_usd: float | None  # the logs' own total, if every session has one and none was left out
    gaps: Gaps
