"""What to trim from an MCP server's definitions, in tables and words."""

from typing import NamedTuple

from axibench.model.columns import Share, Usd
from axibench.model.findings import trim as found
from axibench.model.findings.disclosure import Recommendation, Strategy
from axibench.model.findings.trim import Saving, Trim, TrimFindings
from axibench.model.result import Table, View, table_of
from axibench.model.text import plural
from axibench.reports.cells import money

_TOOLS_SHOWN = 5
_ROWS_SHOWN = 3
_LOSSES = {
    Trim.LABELS: "display labels and the dialect's name",
    Trim.DESCRIPTIONS: "all but their first sentences",
    Trim.ENUMS: "the list of allowed values",
    Trim.REPEATS: "which tools a sentence is about",
    Trim.TOGETHER: "all of the above",
    Trim.DEFERRED: "a round trip for each search",
}
_STEPS = {
    Trim.LABELS: "take `$schema` and titles out of the schemas",
    Trim.DESCRIPTIONS: "cut the longest descriptions",
    Trim.ENUMS: "take out the longest enums",
    Trim.REPEATS: "say repeated text once, in the server's instructions",
}


class WhatIfRow(NamedTuple):
    change: Trim
    tokens: int
    saved: int
    share: Share | None
    places: int
    usd: Usd | None
    loses: str


def tables(trim: TrimFindings) -> dict[str, Table]:
    what_ifs = [WhatIfRow(**each._asdict(), loses=_LOSSES[each.change]) for each in trim.savings]
    return {
        "what_if": table_of(WhatIfRow, what_ifs),
        "tools": table_of(found.ToolSize, trim.tools),
        "keywords": table_of(found.KeywordSize, trim.keywords),
        "parts": table_of(found.PartSize, trim.parts),
        "repeated": table_of(found.RepeatedText, trim.repeated),
        "longest": table_of(found.LongText, trim.longest),
    }


def views(trim: TrimFindings) -> list[View]:
    what_if = f"What to trim from the {trim.tokens:,} tokens paid up front"
    return [
        View("what_if", ("change", "saved", "share", "loses"), title=what_if),
        View("tools", found.ToolSize._fields, _TOOLS_SHOWN, bar="tokens", title="Largest tools"),
        View("parts", found.PartSize._fields, _TOOLS_SHOWN, bar="tokens", title="Largest parts, over all tools"),
        View("longest", found.LongText._fields, _ROWS_SHOWN, title="Longest descriptions and enums"),
        View("repeated", found.RepeatedText._fields, _ROWS_SHOWN, title="Text repeated across tools"),
    ]


def recommendation(trim: TrimFindings, strategies: Recommendation) -> str:
    advice, best, today = trim.advice, strategies.best, strategies.today
    sentences = []
    if advice.free:
        sentences.append(f"{_STEPS[advice.free.change]}: {_saves(advice.free)}")
    if advice.largest:
        change = advice.largest.change
        sentences.append(f"{_STEPS[change]}: {_saves(advice.largest)}, and loses {_LOSSES[change]}")
    if advice.together:
        sentences.append(f"with every edit, {advice.together.tokens:,} of {trim.tokens:,} tokens are left")
    if not sentences:
        sentences.append(f"no edit shortens its {plural(len(trim.tools), 'definition')}")
    if advice.deferred:
        price = _against(advice.deferred.usd, today.usd)
        sentences.append(f"deferred loading leaves {advice.deferred.tokens:,} tokens up front{price}")
    elif best.strategy is Strategy.MANIFEST:
        sentences.append("keep the tools loaded up front, as fetching them costs a typical task more")
    if best.strategy is Strategy.SLICE:
        price = _against(best.usd, today.usd)
        sentences.append(f"loading one resource's tools at a time is the cheapest strategy{price}")
    first, *others = sentences
    return ". ".join([first, *(each[0].upper() + each[1:] for each in others)])


def _saves(saving: Saving) -> str:
    return f"it saves {plural(saving.saved, 'token')} ({saving.share or 0:.0f}%)"


def _against(usd: float | None, today: float | None) -> str:
    if usd is None or today is None:
        return ""
    return f" ({money(usd)} a task, against {money(today)})"
