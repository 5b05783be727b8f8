"""The result of `disclosure` for one surface."""

from collections import Counter
from typing import Any, NamedTuple

from axibench.model.columns import change, share
from axibench.model.fields import ROOT
from axibench.model.findings import disclosure as found
from axibench.model.findings.disclosure import DisclosureFindings, StrategyCost
from axibench.model.findings.fixes import RankedChange
from axibench.model.findings.origin import Generated
from axibench.model.result import NextStep, Result, Table, View, table_of
from axibench.model.run import Confinement
from axibench.model.surface import Unread
from axibench.model.text import plural
from axibench.reports.kinds.disclosure import trim
from axibench.reports.kinds.disclosure.advice import other_small_changes, recommendation
from axibench.reports.kinds.disclosure.servers import with_servers
from axibench.reports.kinds.origin import opening_lines

_LARGEST_PAGES = 5
_PAGES_NAMED = 3
_BLOCKS_SHOWN = 3
_BREAK_EVEN_TITLE = "How many resources a task must use before listing everything (manifest) is cheaper"


class Setting(NamedTuple):
    """What was measured, and with what."""

    source: Generated | str  # built-in data, or the name of the user's surface
    confinement: Confinement | None  # None unless a CLI was crawled
    prices: str
    tokenizer: str
    trip_tokens: int
    trip_context: int | None  # that each round trip reads again; None if the user fixed its cost
    may_be_a_server: bool = False  # it was crawled as a CLI, and looks like a stdio MCP server


class PageRow(NamedTuple):
    path: str
    tokens: int | None
    depth: int
    children: int
    flags: int
    not_read: str
    reason: str
    unread_lines: int


class LargePage(NamedTuple):
    page: str
    tokens: int


def present(findings: DisclosureFindings, setting: Setting, provenance: dict[str, Any]) -> Result:
    result = Result(
        "disclosure",
        provenance,
        tables=_tables(findings),
        about=about_of(setting),
        views=_views(findings),
        findings=_closing_lines(findings),
        next_steps=_next_steps(findings, setting),
    )
    return with_servers(result, findings)


def about_of(setting: Setting) -> dict[str, Any]:
    about = opening_lines(setting.source) if isinstance(setting.source, Generated) else {"surface": setting.source}
    if setting.confinement is not None:
        about["ran"] = setting.confinement.value
    trip = f"{setting.trip_tokens:,} tokens"
    if setting.trip_context is not None:
        trip += f", and reading {setting.trip_context:,} tokens of context again"
    return {**about, "prices": setting.prices, "tokenizer": setting.tokenizer, "round_trip": trip}


def _tables(findings: DisclosureFindings) -> dict[str, Table]:
    counted = [LargePage(page.path or ROOT, page.tokens) for page in findings.pages if page.tokens]
    largest = sorted(counted, key=lambda page: -page.tokens)[:_LARGEST_PAGES]
    return {
        "pages": table_of(PageRow, map(_page_row, findings.pages)),
        "strategies": table_of(StrategyCost, findings.strategies),
        "totals": table_of(found.Totals, [findings.totals]),
        "largest": table_of(LargePage, largest),
        "boilerplate": table_of(found.RepeatedBlock, findings.boilerplate),
        "resources": table_of(found.ResourceSize, findings.resources),
        "typical": table_of(StrategyCost, findings.typical),
        "break_even": table_of(found.BreakEven, findings.break_even),
        "fold": table_of(found.FoldCost, findings.folds),
        **(trim.tables(findings.trim) if findings.trim else {}),
        "changes": table_of(RankedChange, findings.fixes.ranking if findings.fixes else []),
    }


def _page_row(page: found.PageSize) -> PageRow:
    reason = page.unread.value if page.unread else ""
    return PageRow(page.path, page.tokens, page.depth, page.children, page.flags, page.note, reason, page.unread_lines)


def _views(findings: DisclosureFindings) -> list[View]:
    meaning = "groups of tools" if findings.is_mcp else "top-level commands"
    touching = f"Learning {findings.touched} of {plural(findings.totals.resources, 'resource')} ({meaning})"
    repeats = "Text repeated across pages"
    typical = View("typical", ("strategy", "tokens", "round_trips", "options", "usd"), bar="tokens", title=touching)
    if findings.trim:
        return [*trim.views(findings.trim), typical]
    if findings.fixes and findings.fixes.measured:
        typical = View("changes", ("change", "effort", "tokens", "round_trips", "usd"), bar="tokens", title=touching)
    views = [
        View("largest", LargePage._fields, bar="tokens", title="Largest pages"),
        View("boilerplate", ("longest_line", "pages", "repeated", "share"), _BLOCKS_SHOWN, title=repeats),
        typical,
        View("break_even", found.BreakEven._fields, title=_BREAK_EVEN_TITLE),
    ]
    if not findings.is_mcp:
        folding = "Printing a group's subcommands with its data (fold): tokens added, and help saved"
        views.append(View("fold", ("level", "tokens", "saves", "pays_for_visits"), title=folding))
    return views


def _closing_lines(findings: DisclosureFindings) -> dict[str, str]:
    lines = {} if findings.is_mcp else _help_tree(findings)
    if notes := Counter(page.note for page in findings.pages if page.tokens is None):
        lines["not_read"] = "; ".join(
            f"{plural(number, 'page')} left out of the totals ({note})" for note, number in notes.items()
        )
    if partly_read := [page for page in findings.pages if page.unread_lines]:
        lines["unread_lines"] = _unread_lines(partly_read)
    if assumed := findings.assumed_trip:
        lines[f"at_{assumed.tokens}_a_trip"] = (
            f"if each round trip cost {assumed.tokens} tokens, as the published study assumes, "
            f"manifest would be cheaper than slice from {assumed.break_even} resources"
        )
    if findings.trim and findings.recommendation:
        lines["recommendation"] = trim.recommendation(findings.trim, findings.recommendation)
    else:
        lines["recommendation"] = recommendation(findings)
    return lines | other_small_changes(findings)


def _help_tree(findings: DisclosureFindings) -> dict[str, str]:
    totals = findings.totals
    repeated = share(sum(each.repeated for each in findings.boilerplate), totals.tokens) or 0
    pages = plural(totals.pages_read, "page")
    commands, levels = plural(totals.commands, "command"), plural(totals.depth, "level")
    as_rows = change(totals.schema, totals.tokens) or 0
    return {
        "shape": f"{commands}, {levels} deep, at most {totals.breadth} listed on one page",
        "all_pages": f"{totals.tokens:,} tokens on {pages}, {repeated:.0f}% of it repeated",
        "as_schema_rows": f"{totals.schema:,} tokens with one row for each command, {as_rows:+.0f}% against the pages",
    }


def _unread_lines(pages: list[found.PageSize]) -> str:
    count = plural(sum(page.unread_lines for page in pages), "line")
    named = ", ".join(page.path or ROOT for page in pages[:_PAGES_NAMED])
    if len(pages) > _PAGES_NAMED:
        named += f" and {len(pages) - _PAGES_NAMED} more"
    return f"{count} under a heading of commands could not be read, so commands may be missing from: {named}"


def _next_steps(findings: DisclosureFindings, setting: Setting) -> list[NextStep]:
    if setting.may_be_a_server:
        return [NextStep("to count its tools, if it is an MCP server", ("disclosure", "--mcp"), same_source=True)]
    if setting.confinement is not None and any(page.unread is Unread.UNSAFE for page in findings.pages):
        purpose = "to read those too, if --help runs none of them"
        return [NextStep(purpose, ("disclosure", "--include-mutating"), same_source=True)]
    if isinstance(setting.source, Generated):
        return [NextStep("to crawl a real CLI's help", ("disclosure", "--", "<tool>"))]
    return []
