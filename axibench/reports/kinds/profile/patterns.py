"""The line patterns of a plain text, put first in its profile."""

from collections.abc import Sequence

from axibench.model.findings.patterns import PatternChange, PatternCost
from axibench.model.result import Result, View, table_of
from axibench.model.text import plural

_SHOWN = 12  # so that the other views fit the same screen
_CHANGES_SHOWN = 20  # the only view, so it has more room
_BY_PATTERN = View(
    "patterns",
    ("pattern", "lines", "tokens", "share"),
    _SHOWN,
    bar="tokens",
    title="Tokens by line pattern (lines that differ only in numbers, paths and the like)",
)
_CHANGES = View(
    "pattern_changes",
    ("pattern", "status", "old_lines", "new_lines", "delta"),
    _CHANGES_SHOWN,
    bar="delta",
    title="Line patterns that changed",
)


def with_patterns(result: Result, costs: Sequence[PatternCost]) -> Result:
    findings = dict(result.findings)
    if costliest := next((each for each in costs if each.is_pattern), None):
        words = f"{plural(costliest.lines, 'line')} like `{costliest.pattern}`: {costliest.share or 0:.0f}%"
        findings = {"costliest_pattern": words, **findings}
    tables = {"patterns": table_of(PatternCost, costs), **result.tables}
    return result._replace(tables=tables, views=[_BY_PATTERN, *result.views], findings=findings)


def with_pattern_changes(result: Result, changes: Sequence[PatternChange], new: Sequence[PatternCost]) -> Result:
    tables = {"pattern_changes": table_of(PatternChange, changes), "patterns": table_of(PatternCost, new)}
    return result._replace(tables={**tables, **result.tables}, views=[_CHANGES])
