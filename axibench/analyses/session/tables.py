"""The tables of a session report, from its ledger."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from math import fsum
from statistics import median
from typing import Any, TypeVar

from axibench.analyses import cost
from axibench.analyses.intervals import interval, mean, welch_interval
from axibench.analyses.session.ledger import Billed, Charged, Ledger
from axibench.analyses.session.patterns import AVOIDABLE
from axibench.formats import AS_GIVEN
from axibench.model.columns import change, share
from axibench.model.result import Table, table

Entry = TypeVar("Entry")
_KINDS = {
    **dict.fromkeys((AS_GIVEN, *"toon toon-tab toon-pipe json json-pretty yaml yaml-folded toml".split()), "lossless"),
    **dict.fromkeys(("fields", "truncate", "limit"), "cut"),
}


def dollars(amounts: Iterable[float | None]) -> float | None:
    """The sum of those that are known, or None if there are some and none is."""
    listed = list(amounts)
    known = [amount for amount in listed if amount is not None]
    return round(fsum(known), 6) if known or not listed else None


def carried(
    calls: Iterable[Charged], tokens: Callable[[Charged], float] = lambda each: each.call.tokens
) -> float | None:
    return dollars(None if each.carry is None else tokens(each) * each.carry for each in calls)


def bill(requests: Sequence[Billed]) -> tuple[int | float | None, ...]:
    """Tokens and dollars. With one model's price unknown, the dollars are unknown."""
    usages = [request.usage[:4] for request in requests if request.usage]
    if requests and not usages:
        return (None,) * 5
    priced = all(request.usd is not None for request in requests if request.usage)
    return (
        *(sum(usage[part] for usage in usages) for part in range(4)),
        dollars(each.usd for each in requests) if priced else None,
    )


def grouped(entries: Iterable[Entry], key: Callable[[Entry], str]) -> dict[str, list[Entry]]:
    groups: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        groups[key(entry)].append(entry)
    return groups


def totals(ledger: Ledger, calls: Sequence[Charged]) -> Table:
    *tokens, usd = bill(ledger.requests)
    billed = {request.session for request in ledger.requests if request.usage}
    comparable = [each for each in calls if each.session in billed]
    in_context = share(sum(each.call.tokens for each in comparable), ledger.context)
    row = [len(ledger.requests), sum(not each.call.orphan for each in calls), *tokens, usd]
    row += [sum(each.call.tokens for each in calls), carried(calls), in_context, share(carried(comparable), usd)]
    return table(
        "requests:int tool_calls:int input:int cache_write:int cache_read:int output:int usd:usd "
        "tool_tokens:int tool_usd:usd context_share:share bill_share:share",
        [row],
    )


def models(ledger: Ledger) -> Table:
    groups = grouped(ledger.requests, lambda request: request.model or "unknown")
    rows = ((name, len(requests), *bill(requests)) for name, requests in sorted(groups.items()))
    return table("model requests:int input:int cache_write:int cache_read:int output:int usd:usd", rows)


def commands(calls: Sequence[Charged]) -> Table:
    rows: list[tuple[Any, ...]] = []
    for name, group in grouped(calls, lambda each: each.call.command).items():
        sizes = [each.call.tokens for each in group]
        flags = (sum(getattr(each.call, flag) for each in group) for flag in ("piped", "several", "failed"))
        rows.append((name, len(group), sum(sizes), round(median(sizes)), max(sizes), carried(group), *flags))
    rows.sort(key=lambda row: (-(row[5] or 0), -row[2], row[0]))
    return table("command calls:int tokens:int median:int largest:int usd:usd piped:int several:int failed:int", rows)


def savings(
    calls: Sequence[Charged], policies: Sequence[str], baseline: str, bill_usd: float | None, trip: int
) -> Table:
    """`tokens` and `usd` are of all tool output under the policy. What is saved is against the baseline policy."""
    under = {AS_GIVEN: (sum(each.call.tokens for each in calls), carried(calls))}
    for index, name in enumerate(policies):

        def tokens(each: Charged, index: int = index) -> int:
            return each.call.tokens + (each.call.changes[index] if each.call.changes else 0)

        under[name] = (sum(map(tokens, calls)), carried(calls, tokens))
    rows, (before, before_usd) = [], under[baseline]
    for name, (after, usd) in sorted(under.items(), key=lambda pair: pair[1][0]):
        saved = None if usd is None or before_usd is None else round(before_usd - usd, 6)
        kind = _KINDS.get(name, "may lose")
        trips = round((before - after) / trip, 1) if trip else None
        rows.append(
            (name, kind, after, usd, change(after, before), before - after, saved, share(saved, bill_usd), trips)
        )
    return table(
        "policy kind tokens:int usd:usd change:change saved_tokens:int "
        "saved_usd:usd bill_share:share round_trips:float",
        rows,
    )


def avoidable(calls: Sequence[Charged], fixed: int | None) -> Table:
    def tokens(each: Charged) -> int:
        return each.call.tokens + cost.CALL + cost.FRAMING if fixed is None else fixed

    rows = []
    for kind, group in grouped(calls, lambda each: each.call.avoidable).items():
        if not kind:
            continue
        usd = dollars([carried(group, tokens), *(each.trip_usd for each in group if fixed is None)])
        worst = max(grouped(group, lambda each: each.call.command).items(), key=lambda pair: len(pair[1]))[0]
        rows.append((kind, len(group), sum(map(tokens, group)), usd, AVOIDABLE[kind], worst))
    return table(
        "kind calls:int tokens:int usd:usd principle mostly", sorted(rows, key=lambda row: (-(row[3] or 0), -row[2]))
    )


def hints(calls: Sequence[Charged]) -> Table:
    hinted = [each for each in calls if each.call.followed is not None]
    tokens = sum(each.call.hint_tokens for each in hinted)
    followed, failed = (
        sum(bool(getattr(each.call, flag)) for each in hinted) for flag in ("followed", "follower_failed")
    )
    usd = carried(hinted, lambda each: each.call.hint_tokens)
    row = (len(hinted), tokens, share(tokens, sum(each.call.tokens for each in calls)), usd, followed, failed)
    return table("results:int tokens:int share:share usd:usd followed:int then_failed:int", [row] if hinted else [])


def round_trips(ledger: Ledger) -> Table:
    prices = [usd for _, usd in ledger.trips if usd is not None]
    rows = []
    if ledger.trips:
        growth, price = median(tokens for tokens, _ in ledger.trips), round(median(prices), 6) if prices else None
        rows.append((len(ledger.trips), round(growth), price, cost.ASSUMED_ROUND_TRIP))
    return table("trips:int median_tokens:int median_usd:usd assumed_tokens:int", rows)


def timeline(calls: Sequence[Charged], policies: Sequence[str], points: int = 200) -> Table:
    """Tool output so far under each policy, at evenly spaced calls."""
    rows, running, step = [], dict.fromkeys((AS_GIVEN, *policies), 0), len(calls) // points + 1
    for number, each in enumerate(calls, 1):
        for name, added in zip(running, (0, *(each.call.changes or [0] * len(policies))), strict=True):
            running[name] += each.call.tokens + added
        if number % step == 0 or number == len(calls):
            rows += [(number, name, tokens) for name, tokens in running.items()]
    return table("call:int policy tokens:int", rows)


def groups(conditions: dict[str, Ledger], keep: Callable[[Charged], bool]) -> Table:
    """Means for each session, with its subagents. Differences are against the first condition."""
    samples: dict[str, dict[str, list[float]]] = defaultdict(dict)
    for name, ledger in conditions.items():
        sessions = grouped(ledger.requests, lambda request: request.session)
        calls = grouped(filter(keep, ledger.calls), lambda each: each.session)
        bills = [bill(requests) for requests in sessions.values()]
        samples["usd"][name] = [each[4] for each in bills if each[4] is not None]
        samples["requests"][name] = [len(requests) for requests in sessions.values()]
        samples["billed tokens"][name] = [sum(part or 0 for part in each[:4]) for each in bills if each[0] is not None]
        samples["tool output tokens"][name] = [sum(each.call.tokens for each in calls[id]) for id in sessions]
    rows = []
    for measure, by_name in samples.items():
        digits, first = 4 if measure == "usd" else 1, next(iter(by_name.values()))
        for name, values in by_name.items():
            difference: tuple[float | None, ...] = (None, None, None)
            if values and first and values is not first:
                difference = (round(mean(values) - mean(first), digits), *welch_interval(values, first, digits))
            middle = round(mean(values), digits) if values else None
            rows.append((measure, name, len(values), middle, *interval(values, digits), *difference))
    return table(
        "measure condition sessions:int mean:float low:float high:float "
        "difference:float difference_low:float difference_high:float",
        rows,
    )
