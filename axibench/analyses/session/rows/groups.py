"""Conditions side by side: means for each session, with its subagents, against the first condition."""

from collections.abc import Iterator, Mapping, Sequence

from axibench.analyses.intervals import mean, positive_interval, welch_interval
from axibench.analyses.session.books import Books
from axibench.analyses.session.sums import bill, grouped, request_count
from axibench.model.findings.session import CostDifference, GroupRow, Groups, Measure

_USD_DIGITS = 4  # a short session costs about a cent
_COUNT_DIGITS = 1


def groups(conditions: Mapping[str, Sequence[Books]]) -> Groups:
    samples = {name: _samples(books) for name, books in conditions.items()}
    first = next(iter(samples))
    rows = []
    for measure in Measure:
        for name, values in samples.items():
            reference = [] if name == first else samples[first][measure]
            rows.append(_row(measure, name, values[measure], reference))
    return Groups(rows, list(_cost_differences(rows)))


def _samples(books: Sequence[Books]) -> dict[Measure, Sequence[float]]:
    """A value for each session that has one."""
    sessions = grouped((line for each in books for line in each.lines), lambda line: line.session)
    tool_tokens = {session.id: session.tool_tokens for each in books for session in each.sessions}
    bills = [bill(requests) for requests in sessions.values()]
    counts = [request_count(requests) for requests in sessions.values()]
    return {
        Measure.USD: [each.usd for each in bills if each.usd is not None],
        Measure.REQUESTS: [count for count in counts if count is not None],
        Measure.BILLED_TOKENS: [each.tokens for each in bills if each.tokens is not None],
        Measure.TOOL_TOKENS: [tool_tokens[id] for id in sessions],
    }


def _row(measure: Measure, condition: str, values: Sequence[float], reference: Sequence[float]) -> GroupRow:
    digits = _USD_DIGITS if measure is Measure.USD else _COUNT_DIGITS
    low, high = positive_interval(values, digits)
    row = GroupRow(measure, condition, len(values), round(mean(values), digits) if values else None, low, high)
    if not values or not reference:
        return row
    low, high = welch_interval(values, reference, digits)
    difference = round(mean(values) - mean(reference), digits)
    return row._replace(difference=difference, difference_low=low, difference_high=high)


def _cost_differences(rows: Sequence[GroupRow]) -> Iterator[CostDifference]:
    for row in rows:
        usd, low, high = row.difference, row.difference_low, row.difference_high
        if row.measure is Measure.USD and usd is not None and low is not None and high is not None:
            yield CostDifference(row.condition, usd, low, high, is_clear=not low <= 0 <= high)
