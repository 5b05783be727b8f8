"""The closing lines of a session report: what follows from the figures, and what the logs could not tell."""

from axibench.model.findings.session import (
    CostDifference,
    Filtering,
    Gaps,
    Hints,
    PriceSource,
    RoundTrips,
    Saving,
    Savings,
    SessionFindings,
    Totals,
)
from axibench.model.text import plural
from axibench.reports.cells import money

BEST_LOSSLESS = "best_lossless_format"  # the line that a plot quotes as its title


def closing_lines(findings: SessionFindings, with_formats: bool) -> dict[str, str]:
    savings = findings.savings
    lines = {"tool_output": _tool_output(findings.totals)}
    if with_formats:
        lines["re-encoded"] = _reencoded(savings)
    if with_formats and savings.reencoded_results:
        lines[BEST_LOSSLESS] = _best(savings.cheapest_lossless)
        lines["best_cut"] = _best(savings.best_cut)
    if savings.filtering:
        lines["through"] = _filtering(savings.filtering, savings.results)
    if findings.hints:
        lines["hints"] = _hints(findings.hints)
    if findings.round_trips:
        lines["round_trip"] = _round_trip(findings.round_trips, findings.fixed_round_trip)
    if findings.groups:
        lines |= {f"cost_of_{each.condition}": _difference(each) for each in findings.groups.cost_differences}
    return lines | _caveats(findings)


def _tool_output(totals: Totals) -> str:
    parts = [plural(totals.tool_tokens, "token")]
    if totals.context_share is not None:
        parts.append(f"{totals.context_share:.1f}% of the context")
    if totals.tool_usd is not None:
        parts.append(money(totals.tool_usd))
    if totals.bill_share is not None:
        parts.append(f"{totals.bill_share:.1f}% of the bill")
    return ", ".join(parts)


def _reencoded(savings: Savings) -> str:
    line = f"{savings.reencoded_results:,} of {plural(savings.results, 'result')}"
    line += f", {savings.reencoded_share or 0:.0f}% of those tokens"
    if savings.reencoded_results < savings.results:
        line += "; the rest is plain text, piped, from several commands, or cut by the harness"
    return line


def _best(saving: Saving | None) -> str:
    if saving is None:
        return "none would have saved tokens"
    shares = f"{-(saving.change or 0):.1f}% of tool output"
    if saving.bill_share is not None:
        shares += f", {saving.bill_share:.1f}% of the bill"
    return f"{saving.policy} saves {saving.saved_tokens:,} tokens ({shares})"


def _filtering(filtering: Filtering, results: int) -> str:
    line = f"the filter was given {filtering.results:,} of {plural(results, 'result')}"
    if filtering.results < results:
        line += " (the rest are empty, or cut by the harness)"
    if filtering.failed:
        line += f"; it failed on {filtering.failed:,}, mostly with {filtering.failure}, and those count as they were"
    return line


def _hints(hints: Hints) -> str:
    return (
        f"{hints.tokens:,} tokens ({hints.share or 0:.0f}% of tool output) in {plural(hints.results, 'result')}; "
        f"the next call followed one {plural(hints.followed, 'time')}, and failed {plural(hints.then_failed, 'time')}"
    )


def _round_trip(trips: RoundTrips, fixed_tokens: int | None) -> str:
    line = f"a tool call and its result add a median of {trips.median_tokens:,} tokens"
    if trips.median_usd is not None:
        line += f" and cost {money(trips.median_usd)}"
    line += f" (the published study assumes {trips.assumed_tokens} tokens)"
    if fixed_tokens is not None:
        line += f"; --round-trip prices each at {fixed_tokens:,}"
    return line


def _difference(cost: CostDifference) -> str:
    verdict = "a clear difference" if cost.is_clear else "no clear difference"
    return f"{cost.usd:+.4f} dollars a session (95% interval {cost.low:+.4f} to {cost.high:+.4f}), {verdict}"


def _proven_output(totals: Totals) -> str:
    line = f"{totals.output_at_least:,} tokens of model output are in the logs, which report only {totals.output:,}"
    if totals.usd_at_least is not None:
        line += f"; the bill is then at least {money(totals.usd_at_least)}"
    return line


def _missing_usage(gaps: Gaps) -> dict[str, str]:
    lines = {}
    if gaps.unbilled_sessions:
        lines["no_usage"] = f"the bill of {plural(gaps.unbilled_sessions, 'session')} is unknown, and not in the totals"
    if gaps.unbilled_requests:
        requests = plural(gaps.unbilled_requests, "request")
        lines["partial_usage"] = f"the bill of {requests} in billed sessions is unknown, and not in the totals"
    if gaps.totalled_sessions:
        lines["session_total"] = (
            f"the bill of {plural(gaps.totalled_sessions, 'session')} is known only as a total, "
            "so it counts as unexplained, and any dollars for its commands are estimates"
        )
    if gaps.uncounted_sessions:
        sessions = plural(gaps.uncounted_sessions, "session")
        lines["no_request_count"] = f"the number of requests in {sessions} is unknown, and not in the totals"
    return lines


def _caveats(findings: SessionFindings) -> dict[str, str]:
    gaps = findings.gaps
    lines = _missing_usage(gaps)
    if findings.totals.output_at_least != findings.totals.output:
        lines["output_at_least"] = _proven_output(findings.totals)
    if gaps.unpriced_models:
        lines["no_prices"] = f"for the model {', '.join(gaps.unpriced_models)}; --prices sets them"
        if findings.totals.tool_usd is not None:
            lines["no_prices"] += ". Until then the bill is unknown, and other dollars cover only the other models"
    if findings.stated_usd is not None:
        stated = money(findings.stated_usd)
        is_lower = findings.stated_usd < (findings.totals.usd or 0)
        if findings.price_source is PriceSource.LISTED and findings.totals.cache_write and is_lower:
            stated += "; a harness may price one-hour cache writes at the five-minute rate"
        lines["stated_in_the_logs"] = stated
    if gaps.undated_logs:
        lines["undated"] = f"{plural(gaps.undated_logs, 'log')} without timestamps kept in spite of --since or --until"
    return lines
