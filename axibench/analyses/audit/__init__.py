"""Which of AXI's ten principles does this CLI keep?"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

from axibench.analyses.audit import error_rules, guidance_rules, output_rules, structure_rules
from axibench.analyses.audit.evidence import Evidence, Rule, Sample, worked
from axibench.analyses.cost import Trips
from axibench.model.result import Result, View, table
from axibench.tokenizers.base import Tokenizer, provenance

RULES = [*output_rules.RULES, *error_rules.RULES, *guidance_rules.RULES, *structure_rules.RULES]
_ORDER = ("fail", "not-checked", "pass")


class Finding(NamedTuple):
    principle: int
    rule: str
    status: str
    command: str
    evidence: str
    fix: str = ""
    tokens: int | None = None
    round_trips: int | None = None
    usd: float | None = None


def audit(seen: Evidence, tokenizer: Tokenizer, trips: Trips, about: dict[str, Any]) -> Result:
    def dearest_first(each: Finding) -> tuple[float, ...]:
        tokens = (each.tokens or 0) + (each.round_trips or 0) * trips.overhead
        return _ORDER.index(each.status), -(each.usd or 0), -tokens, each.principle

    rows = sorted((each for rule in RULES for each in _apply(rule, seen, trips)), key=dearest_first)
    failures = sum(each.status == "fail" for each in rows)
    columns = ("rule", "principle", "status", "command", "evidence", "fix", "tokens", "round_trips")
    return Result(
        "audit",
        {"tokenizers": provenance([tokenizer])},
        {"findings": table("principle:int rule status command evidence fix tokens:int round_trips:int usd:usd", rows)},
        {**about, "tokenizer": tokenizer.label},
        [View("findings", columns, failures, title="Findings, dearest first", cards=True)],
        {key: line for key, line in _closing_lines(rows, seen).items() if line},
        failed=failures > 0,
    )


def _apply(rule: Rule, seen: Evidence, trips: Trips) -> Iterator[Finding]:
    verdicts = list(rule.judge(seen))
    if not verdicts:
        probes = _hindered(rule, seen)
        command = probes[0].command if probes else ""
        evidence = _hindrance(probes[0]) if probes else "there was nothing to judge"
        yield Finding(rule.principle, rule.name, "not-checked", command, evidence, f"Needs {_needs(rule, seen)}")
    for kept, command, evidence, tokens, round_trips in verdicts:
        if kept:
            yield Finding(rule.principle, rule.name, "pass", command, evidence)
        else:
            usd = trips.usd(tokens or 0, round_trips or 0) if tokens or round_trips else None
            yield Finding(rule.principle, rule.name, "fail", command, evidence, rule.fix, tokens, round_trips, usd)


def _hindered(rule: Rule, seen: Evidence) -> list[Sample]:
    """Those of the rule's probes that confinement kept from being judged, less the ones made from a scenario."""
    return [each for each in seen.hindered if each.kind in rule.probes and len(each.words) <= 1]


def _hindrance(probe: Sample) -> str:
    if probe.run.denied is None:
        return probe.ending
    return f"run confined, it was denied {probe.run.denied.value}, {probe.ending} and prints {probe.first_line}"


def _needs(rule: Rule, seen: Evidence) -> str:
    probes = _hindered(rule, seen)
    if not probes:
        return rule.needs
    if probes[0].kind == "home":
        return "a home scenario: --scenario home"
    if probes[0].kind == "version":
        return "a detail scenario for each flag: " + " ".join(f"--scenario detail={each.words[0]}" for each in probes)
    return f"an error scenario: --scenario error={probes[0].words[0]}"


def _closing_lines(rows: list[Finding], seen: Evidence) -> dict[str, Any]:
    failed, unchecked, passed = ({each.rule for each in rows if each.status == status} for status in _ORDER)
    passed -= failed
    needing: dict[str, list[str]] = defaultdict(list)
    for rule in RULES:
        if rule.name in unchecked:
            needing[_needs(rule, seen)].append(rule.name)
    return {
        "did_not_run": [
            f"{each.command}: {each.ending}"
            if each.run.stopped
            else f"{each.command}: {each.ending}, {each.first_line}"
            for each in seen.samples
            if not worked(each)
        ],
        "not_judged": [f"{each.command}: {_hindrance(each)}" for each in seen.hindered if each.run.denied],
        "passed": ", ".join(rule.name for rule in RULES if rule.name in passed),
        "not_checked": [f"{', '.join(names)} (needs {needs})" for needs, names in needing.items()],
        "result": f"of {len(RULES)} rules, {len(failed)} failed, {len(passed)} passed "
        f"and {len(unchecked)} were not checked",
    }
