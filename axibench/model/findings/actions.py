"""What would have cut a bill. Each action is replayed alone, so two savings overlap and are never added."""

from enum import StrEnum
from typing import NamedTuple

SUMMARY_TOKENS = 5_000  # that an added compaction writes
RESTORED_TOKENS = 15_000  # that the harness then puts back, such as recent files and listings


class ActionKind(StrEnum):
    """The comments say what an action's `size`, `name` and `times` hold."""

    CAP = "cap"  # size: the tokens that a result may have
    REREADS = "re-reads"  # size: the tokens of a pointer
    TEXT_STEPS = "text-steps"
    LOSSY_TEXT_STEPS = "lossy-text-steps"
    FORMAT = "format"  # name: the format
    FIELDS = "fields"  # name: the cut
    THROUGH = "through"
    COMPACT_AT = "compact-at"  # size: of the context; times: the compactions added
    COMPACT_BEFORE_PAUSE = "compact-before-pause"  # size: the least context worth it; times: the compactions added
    HOUR_CACHE = "one-hour-cache"  # times: the misses avoided
    SHORT_CACHE = "five-minute-cache"  # times: the misses added
    START_UP = "start-up"  # size: the tokens taken off
    LISTINGS = "unused-listings"  # times: the entries
    ROUND_TRIPS = "round-trips"  # times: the calls


class Action(NamedTuple):
    kind: ActionKind
    usd: float  # saved; negative if it would have cost more
    is_lossy: bool  # whether the model would have been shown less than it was
    size: int = 0
    name: str = ""
    times: int = 0


class RankedAction(NamedTuple):
    action: Action
    share: float | None  # of the bill, in percent
    round_trips: float | None  # the extra ones that would cancel the saving; None unless it is lossy and saves
