"""What the lines of a plain text cost, by pattern."""

from typing import NamedTuple

from axibench.model.columns import Delta, Share
from axibench.model.findings.profile import ChangeStatus

# Rows that are no pattern.
BLANK = "(blank lines)"
OTHER = "(other lines)"  # of the patterns that are too cheap to list
SHARED = "(shared)"  # where token boundaries are unknown, what the whole costs beyond its patterns counted apart


class PatternCost(NamedTuple):
    pattern: str
    lines: int
    tokens: int  # with the line breaks that follow them
    share: Share | None

    @property
    def is_pattern(self) -> bool:
        return self.pattern not in (BLANK, OTHER, SHARED)


class PatternChange(NamedTuple):
    pattern: str
    status: ChangeStatus
    old_lines: int
    new_lines: int
    old: int
    new: int
    delta: Delta
