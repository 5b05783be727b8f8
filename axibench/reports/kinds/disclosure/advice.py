"""The recommendation of `disclosure`, in words."""

from axibench.model.findings.disclosure import DisclosureFindings, Recommendation, Strategy, StrategyCost
from axibench.model.findings.fixes import Effort, Fix, MeasuredFix, RankedChange
from axibench.model.text import plural
from axibench.reports.cells import money

_ADVICE = {
    Strategy.MANIFEST: "print every command at once, as compact rows",
    Strategy.WALK: "keep help at each level",
    Strategy.SLICE: "print one resource's commands at a time, as compact rows",
    Strategy.FOLD: "when a group is run with no subcommand, print its data and its subcommands' usage",
    Strategy.SEARCH: "list the names, and fetch definitions by search",
}
_FOLD_WITHOUT_GROUPS = "when the tool is run with no arguments, print each command's usage"


def recommendation(findings: DisclosureFindings) -> str:
    if findings.recommendation is None:
        return "none: no subcommand was found on its help page, so there is one page to read"
    if findings.fixes and findings.fixes.first:
        return _small_change_first(findings.fixes.first, findings.recommendation, findings)
    best, today = findings.recommendation.best, findings.recommendation.today
    if best.strategy is today.strategy:
        return f"{best.strategy}, as today: {_price(best)}, and nothing else is cheaper"
    advice = _restructuring(best.strategy, findings)
    return f"{best.strategy}: {advice}. It takes {_price(best)}, against {_price(today)} today"


def other_small_changes(findings: DisclosureFindings) -> dict[str, str]:
    """A closing line for the fixes that the recommendation does not name."""
    if findings.fixes is None:
        return {}
    lines = [
        f"{each.fix}: {_small_change(each)}. It takes {_price(each.cost)}"
        for each in findings.fixes.measured
        if each is not findings.fixes.first
    ]
    label = "another_small_change" if findings.fixes.first else "small_change"
    return {label: "; ".join(lines)} if lines else {}


def _small_change_first(first: MeasuredFix, strategies: Recommendation, findings: DisclosureFindings) -> str:
    best, today = strategies.best, strategies.today
    text = f"{first.fix}, a small change: {_small_change(first)}"
    text += f". It takes {_price(first.cost)}, against {_price(today)} today"
    if findings.fixes and findings.fixes.ranking[0].effort is Effort.RESTRUCTURING:
        advice = _restructuring(best.strategy, findings)
        text += f". A larger change, {best.strategy}, saves more: {advice}. That takes {_price(best)}"
    return text


def _small_change(measured: MeasuredFix) -> str:
    pages = plural(measured.pages, "page")
    if measured.fix is Fix.STATE_ONCE:
        return f"move the text that {pages} repeat to the root page, which cuts all help by {measured.share:.0f}%"
    return f"tell agents to ask with -h, which costs {measured.share:.0f}% of --help on {pages} sampled"


def _restructuring(strategy: Strategy, findings: DisclosureFindings) -> str:
    if strategy is Strategy.FOLD and findings.totals.depth == 1:
        return _FOLD_WITHOUT_GROUPS
    return _ADVICE[strategy]


def _price(cost: StrategyCost | RankedChange) -> str:
    trips = "round trip" if cost.round_trips == 1 else "round trips"
    text = f"{cost.tokens:,} tokens and {cost.round_trips:g} {trips}"
    return text if cost.usd is None else f"{text} ({money(cost.usd)})"
