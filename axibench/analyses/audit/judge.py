"""Applies every rule to the evidence, and prices the faults."""

from axibench.analyses.audit import RULES
from axibench.analyses.audit.rule import Count, Rule
from axibench.analyses.cost import Trips
from axibench.model.evidence import Evidence
from axibench.model.findings.audit import AuditFindings, Case, Finding, Price, PricedCase, Status


def judge(evidence: Evidence, count: Count, trips: Trips) -> AuditFindings:
    return AuditFindings(
        findings=tuple(_apply(rule, evidence, count, trips) for rule in RULES),
        did_not_run=tuple(each for each in evidence.samples if not each.worked),
        denied=tuple(each for each in evidence.hindered if each.run.denied),
    )


def _apply(rule: Rule, evidence: Evidence, count: Count, trips: Trips) -> Finding:
    cases = tuple(_priced(case, trips) for case in rule.judge(evidence, count))
    if not cases:
        status = Status.NOT_CHECKED
    elif any(each.status is Status.FAIL for each in cases):
        status = Status.FAIL
    else:
        status = Status.PASS
    # A longer probe was made from a scenario, and no other scenario can stand in for it.
    hindered = tuple(each for each in evidence.hindered if each.kind is rule.probe and len(each.words) <= 1)
    return Finding(rule.principle, rule.name, status, cases, hindered)


def _priced(case: Case[object], trips: Trips) -> PricedCase:
    if case.kept:
        return PricedCase(case, Status.PASS, Price())
    tokens, round_trips = case.tokens or 0, case.round_trips or 0
    usd = trips.usd(tokens, round_trips) if tokens or round_trips else None
    occupancy = tokens + round_trips * trips.overhead
    return PricedCase(case, Status.FAIL, Price(case.tokens, case.round_trips, occupancy, usd))
