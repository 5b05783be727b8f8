"""Each request is billed as its provider bills it. Expected dollars are worked out from list prices."""

import datetime

import genai_prices
import pytest

import axibench
from axibench.analyses.prices import Terms, prices_for
from axibench.analyses.session.ledger import merge
from axibench.analyses.session.scope import Scope, Selection
from axibench.analyses.session.tally import Tally
from axibench.model.session import Charge, Request, SessionTotal, Usage
from tests.logs import assistant, bash, claude_log, lines
from tests.support import SHARED, needs_shared

DAY = "2026-12-01T10:00:00"
BEDROCK = "us.anthropic.claude-sonnet-4-5-20250929-v1:0"
ARN = f"arn:aws:bedrock:us-east-1:123456789012:inference-profile/{BEDROCK}"


def request(model, blocks=(), output=1000, id="m", **usage):
    record = assistant(id, list(blocks), output=output, model=model)
    record["message"]["usage"] |= {"input_tokens": 10_000, **usage}
    return record


def sampling(type, input, output, **more):
    return {"type": type, "input_tokens": input, "output_tokens": output, **more}


@pytest.fixture
def run(write):
    return lambda *records, **options: axibench.session(write("a.jsonl", lines(records)), **options)


def ledger_of(*requests, total=None, copies=1):
    tally = Tally("s", "any", set(), False, list(requests), [], None, {}, total, True)
    return merge([tally] * copies, Scope(Selection())).requests


ADVISED = [sampling("advisor_message", 20_000, 400, model="claude-opus-4-8"), sampling("message", 10_000, 1000)]
COMPACTED = [sampling("compaction", 50_000, 2000), sampling("message", 10_000, 1000)]


@pytest.mark.parametrize(
    ("model", "usage", "usd"),
    [
        ("claude-haiku-4.5", {}, 0.015),
        ("claude-opus-4-6[1m]", {"speed": "standard", "service_tier": "standard"}, 0.075),
        ("claude-opus-4-6", {"speed": "fast"}, 6 * 0.075),
        ("claude-opus-4-8", {"speed": "fast"}, 2 * 0.075),
        ("claude-opus-4.7-fast", {}, 6 * 0.075),
        ("anthropic/claude-opus-4.6-fast", {}, 6 * 0.075),
        ("anthropic/claude-opus-4.8-fast", {"speed": "fast"}, 2 * 0.075),
        ("claude-sonnet-4-6", {"service_tier": "batch"}, 0.045 / 2),
        (BEDROCK, {}, 0.045 * 1.1),
        (ARN, {}, 0.045 * 1.1),
        (BEDROCK.replace("us.", "global."), {}, 0.045),
        ("claude-sonnet-4-6", {"server_tool_use": {"web_search_requests": 3}}, 0.045 + 0.03),
        ("claude-sonnet-4-6", {"iterations": ADVISED}, 0.045 + 0.11),
        ("claude-sonnet-4-6", {"iterations": COMPACTED}, 0.045 + 0.18),
    ],
)
def test_a_request_is_billed_on_its_terms(run, model, usage, usd):
    totals = run(request(model, **usage)).tables["totals"][0]
    assert (totals["requests"], totals["usd"]) == (1, pytest.approx(usd))


def test_an_openai_cache_write_has_its_own_price(run):
    usage = {"input_tokens": 40_000, "input_tokens_details": {"cache_write_tokens": 30_000}, "output_tokens": 100}
    report = run({"command": "ls", "output": "a", "model": "gpt-6-sol", "usage": usage})
    assert report.tables["totals"][0]["usd"] == pytest.approx(0.02 + 0.075 + 0.001)


def test_only_the_shown_name_loses_its_account_number(run):
    report = run(request(ARN))
    assert report.tables["models"][0]["model"] == BEDROCK
    assert "123456789012" not in repr(report.result)


@pytest.mark.parametrize(
    ("terms", "price"),
    [
        (Terms("gpt-5.5", DAY, "openai", service_tier="priority"), 12.5),
        (Terms("gpt-5.5", DAY, service_tier="flex"), 2.5),
        (Terms("gpt-5.5", DAY, "a-company-gateway"), 5),
        (Terms("claude-sonnet-4-5-20250929", DAY, "amazon-bedrock"), 3.3),
        (Terms("claude-sonnet-4-5", "2026-01-05", service_tier="batch"), 1.5),
    ],
)
def test_the_provider_and_tier_choose_the_price(terms, price):
    assert prices_for(terms).input == price


def test_an_off_peak_hour_costs_what_genai_prices_says():
    found = []
    for time in ("2025-06-01T00:29:59", "2025-06-01T00:30:00"):
        when = datetime.datetime.fromisoformat(time).replace(tzinfo=datetime.UTC)
        million = genai_prices.Usage(input_tokens=10**6)
        expected = genai_prices.calc_price(million, "deepseek-chat", genai_request_timestamp=when)
        found.append(prices_for(Terms("deepseek-chat", time)).input)
        assert found[-1] == float(expected.total_price)
    assert found[0] < found[1]


def test_fees_stand_apart_from_tokens():
    (line,) = ledger_of(Request("r", "claude-sonnet-4-6", Usage(input=1000), web_searches=2))
    assert (line.token_usd, line.fee_usd) == pytest.approx((0.003, 0.02))


def test_a_total_is_paid_once_and_not_as_one_long_request():
    total = SessionTotal((Charge("claude-sonnet-4-5", Usage(input=10**6)),), requests=20)
    billed = ledger_of(Request("r", "claude-sonnet-4-5"), total=total, copies=2)
    assert [line.usd for line in billed if line.usage] == [3]


def test_output_that_the_text_proves_stands_beside_a_placeholder(run, o200k):
    thought, reply, command = "Let me think. " * 50, "Here is the plan. " * 40, "tasks add " + "milk " * 30
    blocks = [{"type": "thinking", "thinking": thought}, {"type": "text", "text": reply}, bash("t", command)]
    report = run(request("gpt-5", blocks, output=2))
    totals, proven = report.tables["totals"][0], sum(map(o200k, (thought, reply, command)))
    assert (totals["output"], totals["output_at_least"]) == (2, proven)
    assert totals["usd_at_least"] - totals["usd"] == pytest.approx((proven - 2) * 10 / 1e6)
    assert str(proven) in report.findings["output_at_least"]
    assert "output_at_least" not in run(request("gpt-5", blocks, output=proven)).findings


def test_a_model_whose_tokenizer_we_lack_is_scaled_to_its_own_growth(run, o200k):
    text = "word " * 2000
    steps, size = [("ls", text)] * 4, o200k(text)
    report = run(
        *claude_log(steps, "a", "gemini-2.5-pro", growth=round(1.4 * size)),
        *claude_log(steps[:2], "b", "qwen3-coder", growth=round(1.1 * size)),
        *claude_log(steps, "c", "gpt-5", growth=2 * size),
        calls=True,
    )
    scales = sorted(round(row["tokens"] / size, 1) for row in report.tables["calls"])
    assert scales == [1.0] * 4 + [1.1] * 2 + [1.4] * 4
    assert "estimate" in report.result.about["tokenizer"]


def test_a_newer_model_gets_its_familys_tokenizer_and_says_so(run, o200k):
    counted = axibench.count(text="some words", tokenizers="gpt-6-sol")
    assert counted.tables["counts"][0]["tokens"] == o200k("some words")
    compared = axibench.compare([{"a": 1}], tokenizers="gpt-6-sol")
    for report in (counted, compared, run(*claude_log([("ls", "a")], model="gpt-6-sol"))):
        assert "assumed" in report.result.about["tokenizer"]
    assert "assumed" not in axibench.count(text="a", tokenizers="gpt-5").result.about["tokenizer"]


@needs_shared
@pytest.mark.parametrize(
    ("name", "usd"),
    {
        "spawned-subagent": 0.848,
        "codex-compaction": 1.37,
        "advisor": 1.11725,
        "compaction-iteration": 0.6675,
        "fast": 1.4625,
        "openrouter-fast": 3.15,
        "bedrock": 0.3465,
        "web-search": 0.0545,
        "openai-cache-write": 0.25,
    }.items(),
)
def test_the_outside_logs_are_billed_right(name, usd):
    report = axibench.session(list((SHARED / "faults" / "logs").glob(f"{name}*")), tokenizers="o200k")
    assert report.tables["totals"][0]["usd"] == pytest.approx(usd)
