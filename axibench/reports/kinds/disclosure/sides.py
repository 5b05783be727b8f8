"""The result of `disclosure` for two surfaces."""

from typing import Any

from axibench.model.findings.sides import UP_FRONT, Contest, Side, SideCost, SidesFindings, Turn
from axibench.model.result import Result, View, table_of
from axibench.model.surface import MCP
from axibench.model.text import plural
from axibench.reports.cells import money
from axibench.reports.kinds.disclosure.result import Setting, about_of


def present_sides(findings: SidesFindings, setting: Setting, provenance: dict[str, Any]) -> Result:
    costs = [cost for contest in findings.contests for cost in (contest.first, contest.second)]
    columns = ("touched", "surface", "tokens", "round_trips", "with_trips", "usd")
    return Result(
        "disclosure",
        provenance,
        tables={"side_by_side": table_of(SideCost, costs), "sides": table_of(Side, findings.sides)},
        about=about_of(setting._replace(source=" against ".join(side.surface for side in findings.sides))),
        views=[
            View("sides", ("surface", "kind", "strategy", "commands", "resources"), title="Each as it is shown today"),
            View(
                "side_by_side",
                columns,
                bar="with_trips",
                title="Cost by the number of resources that a task uses; 0 is what is paid up front",
            ),
        ],
        findings=_closing_lines(findings),
    )


def _closing_lines(findings: SidesFindings) -> dict[str, str]:
    lines = {_label(contest): _verdict(contest) for contest in findings.contests}
    turns = {"in tokens": findings.turn_in_tokens, "in dollars": findings.turn_in_dollars}
    if told := [_turn(turn, currency) for currency, turn in turns.items() if turn]:
        lines["break_even"] = "; ".join(told)
    widest = findings.contests[-1].touched
    if small := [side for side in findings.sides if side.resources < widest]:
        lines["fewer_resources"] = "; ".join(
            f"{side.surface} has {side.resources:,}, so a wider task costs it no more" for side in small
        )
    if unread := [side for side in findings.sides if side.not_read]:
        lines["not_read"] = "; ".join(
            f"{plural(side.not_read, 'page')} of {side.surface}, each counted as an average page" for side in unread
        )
    lines["counted"] = _counted(findings.sides)
    return lines


def _label(contest: Contest) -> str:
    if contest.touched == UP_FRONT:
        return "up_front"
    return "at_1_resource" if contest.touched == 1 else f"at_{contest.touched}_resources"


def _verdict(contest: Contest) -> str:
    first, second = contest.first, contest.second
    verdict = "both take as many tokens"
    if contest.fewer_tokens is not None:
        fewer, more = sorted([first.with_trips, second.with_trips])
        verdict = f"{contest.fewer_tokens} takes fewer tokens ({fewer:,} against {more:,})"
    if contest.fewer_dollars is None:
        return verdict
    cheaper, dearer = sorted([first.usd or 0, second.usd or 0])
    dollars = f"costs less ({money(cheaper)} against {money(dearer)})"
    if contest.fewer_dollars == contest.fewer_tokens:
        return f"{verdict} and {dollars}"
    return f"{verdict}, but {contest.fewer_dollars} {dollars}"


def _turn(turn: Turn, currency: str) -> str:
    return f"{currency}, {turn.cheaper} becomes the cheaper at {plural(turn.touched, 'resource')}"


def _counted(sides: list[Side]) -> str:
    parts = ["learning each tool, with round trips, and not the calls that do the work"]
    if any(side.kind != MCP for side in sides):
        parts.append("Up front, a CLI costs its root page, and only in a session that uses it")
    if any(side.kind == MCP for side in sides):
        parts.append("A server costs its instructions and its definitions as compact JSON, used or not; clients differ")
    return ". ".join(parts)
