"""The recommendation of `disclosure`, in words."""

from axibench.model.findings.disclosure import DisclosureFindings, Strategy, StrategyCost
from axibench.reports.cells import money

_ADVICE = {
    Strategy.MANIFEST: "print every command at once, as compact rows",
    Strategy.WALK: "keep help at each level",
    Strategy.SLICE: "print one resource's schema at a time",
    Strategy.FOLD: "let each bare node show its data and its verbs' signatures",
    Strategy.SEARCH: "list the names, and fetch definitions by search",
}
_FOLD_WITHOUT_GROUPS = "let the bare command show each command's signature"


def recommendation(findings: DisclosureFindings) -> str:
    if findings.recommendation is None:
        return "none: no subcommand was found on its help page, so there is one page to read"
    best, today = findings.recommendation.best, findings.recommendation.today
    if best.strategy is today.strategy:
        return f"{best.strategy}, as today: {_price(best)}, and nothing else is cheaper"
    advice = _ADVICE[best.strategy]
    if best.strategy is Strategy.FOLD and findings.totals.depth == 1:
        advice = _FOLD_WITHOUT_GROUPS
    return f"{best.strategy}: {advice}. It takes {_price(best)}, against {_price(today)} today"


def _price(cost: StrategyCost) -> str:
    trips = "round trip" if cost.round_trips == 1 else "round trips"
    text = f"{cost.tokens:,} tokens and {cost.round_trips:g} {trips}"
    return text if cost.usd is None else f"{text} ({money(cost.usd)})"
