"""Which of AXI's ten principles does this CLI keep?"""

from collections import defaultdict
from typing import Any

from axibench.analyses.audit import error_rules, guidance_rules, output_rules, structure_rules
from axibench.analyses.audit.evidence import Evidence, worked
from axibench.analyses.cost import Trips
from axibench.model.result import Result, View, table
from axibench.tokenizers.base import Tokenizer, provenance

RULES = [*output_rules.RULES, *error_rules.RULES, *guidance_rules.RULES, *structure_rules.RULES]
_ORDER = ("fail", "not-checked", "pass")


def audit(seen: Evidence, tokenizer: Tokenizer, trips: Trips, about: dict[str, Any]) -> Result:
    rows: list[tuple[Any, ...]] = []
    unchecked: dict[str, list[str]] = defaultdict(list)
    for rule in RULES:
        verdicts = list(rule.judge(seen))
        for each in verdicts:
            tokens, round_trips = (None, None) if each.kept else (each.tokens, each.round_trips)
            usd = trips.usd(tokens or 0, round_trips or 0) if tokens or round_trips else None
            status, fix = ("pass", "") if each.kept else ("fail", rule.fix)
            rows.append((rule.principle, rule.name, status, each.command, each.evidence, fix, tokens, round_trips, usd))
        if not verdicts:
            unchecked[rule.needs].append(rule.name)
            rows.append(
                (
                    rule.principle,
                    rule.name,
                    "not-checked",
                    "",
                    "there was nothing to judge",
                    f"Needs {rule.needs}",
                    None,
                    None,
                    None,
                )
            )
    rows.sort(
        key=lambda row: (_ORDER.index(row[2]), -(row[8] or 0), -(row[6] or 0) - (row[7] or 0) * trips.overhead, row[0])
    )
    failed, _, passed = ({row[1] for row in rows if row[2] == status} for status in _ORDER)
    findings = {
        "did_not_run": [
            f"{each.command}: {each.run.stopped or f'exits {each.run.exit_code}, {each.first_line}'}"
            for each in seen.samples
            if not worked(each)
        ],
        "passed": ", ".join(rule.name for rule in RULES if rule.name in passed - failed),
        "not_checked": [f"{', '.join(names)} (needs {needs})" for needs, names in unchecked.items()],
        "result": f"of {len(RULES)} rules, {len(failed)} failed, {len(passed - failed)} passed and {sum(map(len, unchecked.values()))} were not checked",
    }
    columns = ("rule", "principle", "status", "command", "evidence", "fix", "tokens", "round_trips")
    return Result(
        "audit",
        {"tokenizers": provenance([tokenizer])},
        {"findings": table("principle:int rule status command evidence fix tokens:int round_trips:int usd:usd", rows)},
        {**about, "tokenizer": tokenizer.label},
        [View("findings", columns, sum(row[2] == "fail" for row in rows), title="Findings, dearest first", cards=True)],
        {key: line for key, line in findings.items() if line},
    )
