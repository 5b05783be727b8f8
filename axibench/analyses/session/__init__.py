"""What did tool output cost over whole sessions, and what would a change have saved?"""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from axibench.analyses import cost
from axibench.analyses.session import tables as build
from axibench.analyses.session.ledger import Charged, Ledger, merge
from axibench.analyses.session.tally import Tally
from axibench.formats import AS_GIVEN
from axibench.model.columns import share
from axibench.model.result import Result, Row, Table, View, table
from axibench.model.text import plural


class Scope(NamedTuple):
    policies: Sequence[str]
    baseline: str = AS_GIVEN
    prices: cost.Prices | None = None
    since: str = ""
    commands: Sequence[str] = ()  # names, or their first words
    round_trip: int | None = None
    list_calls: bool = False

    def keeps(self, each: Charged) -> bool:
        return (
            not self.commands
            or any(f"{each.call.command} ".startswith(f"{name} ") for name in self.commands)
            or any(name.startswith("mcp__") and each.call.command.startswith(name) for name in self.commands)
        )


def session(
    conditions: dict[str, list[Tally]], scope: Scope, about: dict[str, Any], simulation: Table | None = None
) -> Result:
    """With several conditions, it also sets them side by side."""
    tallies = [tally for group in conditions.values() for tally in group]
    ledger = merge(tallies, scope.prices, scope.since)
    calls = list(filter(scope.keeps, ledger.calls))
    tables = {
        "totals": build.totals(ledger, calls),
        "commands": build.commands(calls),
        "round_trips": build.round_trips(ledger),
    }
    measured = [row["median_tokens"] for row in tables["round_trips"].rows]
    trip = scope.round_trip if scope.round_trip is not None else [*measured, cost.ASSUMED_ROUND_TRIP][0]
    tables |= {
        "savings": build.savings(calls, scope.policies, scope.baseline, tables["totals"].rows[0]["usd"], trip),
        "avoidable": build.avoidable(calls, scope.round_trip),
        "hints": build.hints(calls),
        "models": build.models(ledger),
        "timeline": build.timeline(calls, scope.policies),
    }
    shaped = ("piped", "several") * any(each.call.piped or each.call.several for each in calls)
    views = [
        View(
            "totals",
            ("requests", "tool_calls", "input", "cache_write", "cache_read", "output", "usd"),
            title="Modelled bill" if simulation else "Bill",
        ),
        View(
            "commands",
            ("command", "calls", "tokens", "median", "largest", "usd", *shaped),
            10,
            bar="tokens",
            title="By command, with later re-reads",
        ),
        View(
            "savings",
            ("policy", "kind", "tokens", "change", "saved_usd", "bill_share", "round_trips"),
            title=f"All tool output under each policy, against {scope.baseline}",
        ),
        View("avoidable", ("kind", "calls", "tokens", "usd", "principle"), title="Avoidable round trips"),
    ]
    if not any(each.call.parsed for each in calls):
        del views[2]
    if len(conditions) > 1:
        tables["groups"] = build.groups(
            {name: merge(group, scope.prices, scope.since) for name, group in conditions.items()}, scope.keeps
        )
        views.insert(
            0,
            View(
                "groups",
                ("measure", "condition", "sessions", "mean", "low", "high"),
                title="For each session, with 95% intervals",
            ),
        )
    if simulation:
        tables["hint_simulation"] = simulation
        title = "Simulation: tokens of hints and of the failed calls they cause"
        views.append(View("hint_simulation", ("follow_rate", "tokens"), across="hints", title=title))
    if scope.list_calls:
        rows = (
            (each.call.id, each.call.command, each.call.tokens, build.carried([each]), each.call.avoidable)
            for each in calls
            if not each.call.orphan
        )
        tables["calls"] = table("id command tokens:int usd:usd avoidable", rows)
        views.append(View("calls", ("id", "command", "tokens"), 100))
    counters = sorted(
        {label for tally in [each for each in tallies if each.calls] or tallies for label in tally.tokenizers}
    )
    provenance = {"tokenizers": {name: {"accuracy": accuracy, "source": source} for name, accuracy, source in counters}}
    harnesses = Counter(harness for _, harness in dict.fromkeys((tally.id, tally.harness) for tally in tallies))
    about = about | {"sessions": ", ".join(f"{number:,} {name}" for name, number in harnesses.items())}
    about["tokenizer"] = ", ".join(f"{name} ({accuracy})" for name, accuracy, _ in counters)
    return Result("session", provenance, tables, about, views, _findings(tables, ledger, calls, tallies, scope))


def _findings(
    tables: dict[str, Table], ledger: Ledger, calls: Sequence[Charged], tallies: Sequence[Tally], scope: Scope
) -> dict[str, Any]:
    (totals,) = tables["totals"].rows
    parts = [
        (totals["context_share"], "{:.1f}% of the context"),
        (totals["tool_usd"], "${:,.4f}"),
        (totals["bill_share"], "{:.1f}% of the bill"),
    ]
    findings = {
        "tool_output": ", ".join(
            [plural(totals["tool_tokens"], "token"), *(text.format(part) for part, text in parts if part is not None)]
        )
    }
    parsed = [each.call.parsed for each in calls if each.call.parsed]
    findings["re-encoded"] = (
        f"{len(parsed):,} of {plural(len(calls), 'result')}, "
        f"{share(sum(parsed), totals['tool_tokens']) or 0:.0f}% of those tokens"
        + "; the rest is plain text, piped, from several commands, or cut by the harness"
        * (len(parsed) < len(calls))
    )
    if parsed:
        findings |= _best(tables["savings"].rows)
    for row in tables["hints"].rows:
        findings["hints"] = (
            f"{row['tokens']:,} tokens ({row['share']:.0f}% of tool output) in {plural(row['results'], 'result')}; "
            f"the next call followed one {plural(row['followed'], 'time')}, "
            f"and failed {plural(row['then_failed'], 'time')}"
        )
    for row in tables["round_trips"].rows:
        price = "" if row["median_usd"] is None else f" and ${row['median_usd']:.4f}"
        fixed = "" if scope.round_trip is None else f"; priced here at {scope.round_trip:,}"
        findings["round_trip"] = (
            f"a median {row['median_tokens']:,} tokens{price}, beside the assumed {cost.ASSUMED_ROUND_TRIP}{fixed}"
        )
    for row in tables["groups"].rows if "groups" in tables else ():
        if row["measure"] == "usd" and row["difference_low"] is not None:
            verdict = (
                "no clear difference" if row["difference_low"] <= 0 <= row["difference_high"] else "a clear difference"
            )
            span = f"95% interval {row['difference_low']:+.4f} to {row['difference_high']:+.4f}"
            findings[f"cost_of_{row['condition']}"] = f"{row['difference']:+.4f} dollars a session ({span}), {verdict}"
    return findings | _caveats(ledger, tallies, scope)


def _best(savings: Sequence[Row]) -> dict[str, str]:
    findings = {}
    for key, kind in (("best_lossless_format", "lossless"), ("best_cut", "cut")):
        row = next(row for row in savings if row["kind"] == kind)
        of_bill = "" if row["bill_share"] is None else f", {row['bill_share']:.1f}% of the bill"
        of_output = f"{-(row['change'] or 0):.1f}% of tool output"
        saving = f"{row['policy']} saves {row['saved_tokens']:,} tokens ({of_output}{of_bill})"
        findings[key] = saving if row["saved_tokens"] > 0 else "none would have saved tokens"
    return findings


def _caveats(ledger: Ledger, tallies: Sequence[Tally], scope: Scope) -> dict[str, str]:
    caveats = {}
    billed = {request.session for request in ledger.requests if request.usage}
    if unbilled := {request.session for request in ledger.requests} - billed:
        caveats["no_usage"] = f"the bill of {plural(len(unbilled), 'session')} is unknown, and not in the totals"
    if unpriced := sorted(
        {request.model or "unknown" for request in ledger.requests if request.usage and request.usd is None}
    ):
        caveats["no_prices"] = f"for the model {', '.join(unpriced)}; --prices sets them"
    stated = {tally.id: tally.stated_usd for tally in tallies if tally.stated_usd is not None}
    if stated and len(stated) == len({tally.id for tally in tallies}) and not scope.since:
        why = "" if scope.prices else "; a harness may price one-hour cache writes at the five-minute rate"
        caveats["stated_in_the_logs"] = f"${sum(stated.values()):,.4f}{why}"
    if scope.since and (
        undated := sum(not any(each.time for each in tally.requests) for tally in tallies if tally.requests)
    ):
        caveats["undated"] = f"{plural(undated, 'log')} without timestamps kept in spite of --since"
    return caveats
