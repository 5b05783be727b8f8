"""Applies every rule to the evidence, and prices the faults."""

from collections.abc import Collection

from axibench.analyses.audit import RULES
from axibench.analyses.audit.rule import Count, Rule
from axibench.analyses.cost import Trips
from axibench.model.evidence import Evidence
from axibench.model.findings.audit import AuditFindings, Case, Finding, Price, PricedCase, Status


def judge(evidence: Evidence, count: Count, trips: Trips, waived: Collection[str] = ()) -> AuditFindings:
    findings = [_apply(rule, evidence, count, trips) for rule in RULES]
    findings = [_waive(each) if each.rule in waived else each for each in findings]
    return AuditFindings(
        findings=tuple(sorted(findings, key=_dearest_first)),
        did_not_run=tuple(each for each in evidence.samples if not each.worked),
        denied=tuple(each for each in evidence.hindered if each.run.denied),
    )


def _apply(rule: Rule, evidence: Evidence, count: Count, trips: Trips) -> Finding:
    priced = (_priced(case, trips) for case in rule.judge(evidence, count))
    cases = tuple(sorted(priced, key=lambda each: (each.case.kept, each.price.rank)))
    status = cases[0].status if cases else Status.NOT_CHECKED
    # A longer probe was made from a scenario, and no other scenario can stand in for it.
    hindered = tuple(each for each in evidence.hindered if each.kind is rule.probe and len(each.words) <= 1)
    return Finding(rule.principle, rule.name, status, cases, hindered)


def _waive(finding: Finding) -> Finding:
    cases = tuple(each if each.case.kept else each._replace(status=Status.WAIVED) for each in finding.cases)
    return finding._replace(status=Status.WAIVED, cases=cases)


def _dearest_first(finding: Finding) -> tuple[float, ...]:
    price = finding.cases[0].price if finding.cases else Price()
    return finding.status.rank, *price.rank, finding.principle


def _priced(case: Case[object], trips: Trips) -> PricedCase:
    if case.kept:
        return PricedCase(case, Status.PASS, Price())
    tokens, round_trips = case.tokens or 0, case.round_trips or 0
    usd = trips.usd(tokens, round_trips) if tokens or round_trips else None
    occupancy = tokens + round_trips * trips.overhead
    return PricedCase(case, Status.FAIL, Price(case.tokens, case.round_trips, occupancy, usd))
