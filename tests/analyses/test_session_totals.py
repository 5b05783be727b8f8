"""Harnesses that give only a session's total, or no usage, or no count of requests."""

import pytest

import axibench
from axibench.model.session import Call, Charge, Invocation, Request, Session, SessionTotal, Usage

CHARGES = (Charge("gpt-5", Usage(input=1_000_000, output=100_000)),)
PRICES = (1, 1, 0.1, 10)  # so that CHARGES cost $2


def session(id="s", **fields):
    requests = [Request(f"{id}{day}", "gpt-5", time=f"2026-12-0{day}T10:00:00") for day in (1, 2)]
    return Session(id, "Some", requests, [Call("c", id, Invocation("ls"), (), 0, "a b", "a b")], **fields)


@pytest.fixture
def measure(monkeypatch):
    def run(*sessions, **options):
        monkeypatch.setattr("axibench.api.logs.read_rows", lambda given: list(sessions))
        report = axibench.session([{}], prices=PRICES, **options)
        return report.tables["totals"][0], report.findings

    return run


@pytest.mark.parametrize(
    ("stated", "is_listed", "requests"), [(None, True, 2), (5, True, 5), (1, False, 1), (None, False, None)]
)
def test_a_total_is_billed_once_and_gives_no_share(measure, stated, is_listed, requests):
    log = session(total=SessionTotal(CHARGES, stated), knows_requests=is_listed)
    totals, findings = measure(log, log)
    assert (totals["requests"], totals["input"], totals["usd"]) == (requests, 1_000_000, 2)
    assert totals["bill_share"] is totals["context_share"] is None
    assert "session_total" in findings and "no_usage" not in findings and "partial_usage" not in findings
    assert ("no_request_count" in findings) == (requests is None)


def test_a_period_cannot_divide_a_total(measure):
    log = session(total=SessionTotal(CHARGES, 5))
    totals, findings = measure(log, until="2026-12-01")
    assert (totals["requests"], totals["usd"]) == (1, None) and "no_usage" in findings
    assert measure(log, until="2026-12-02")[0]["usd"] == 2


def test_what_is_unknown_is_left_out_beside_what_is_known(measure):
    unknown = session("u", knows_requests=False)
    for log in (unknown, unknown._replace(requests=[])):
        assert measure(log)[0]["requests"] is measure(log)[0]["usd"] is None
    totals, findings = measure(unknown, session(total=SessionTotal(CHARGES)))
    assert (totals["requests"], totals["usd"]) == (2, 2) and {"no_usage", "no_request_count"} <= findings.keys()
