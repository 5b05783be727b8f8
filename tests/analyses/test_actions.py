"""Savings on small logs, against sums done by hand and against a second log in which the action was taken."""

import random
from datetime import datetime, timedelta

import pytest

import axibench
from axibench.model.errors import UsageError
from tests.logs import assistant, bash, claude_log, codex, codex_count, lines, result
from tests.support import cli_json

# Dollars a million tokens of claude-sonnet-4-6, from Anthropic's list.
WRITE, HOUR, READ, OUTPUT = 3.75, 6.0, 0.30, 15.0
SUMMARY, LEFT = 5_000, 20_000  # that an added compaction writes, and that it leaves above the start-up


def request(minute, read, written, hour=False, blocks=(), **extra):
    record = assistant(f"m{minute}", list(blocks), read, written, **extra)
    record["timestamp"] = (datetime(2026, 12, 1) + timedelta(minutes=minute)).isoformat() + "Z"
    if hour:
        record["message"]["usage"]["cache_creation"] = {"ephemeral_1h_input_tokens": written}
    return record


@pytest.fixture
def measure(tmp_path):
    def run(*logs, **options):
        paths = [tmp_path / f"{number}.jsonl" for number in range(len(logs))]
        for path, records in zip(paths, logs, strict=True):
            path.write_text(lines(records))
        return axibench.session(*paths, **({"tokenizers": "o200k"} | options))

    return run


def actions(report):
    return {row["kind"]: row for row in report.tables["actions"]}


def usd(millionths):
    return pytest.approx(millionths / 1e6, abs=2e-6)


LONG = [
    request(0, 0, 10_000),
    request(1, 10_000, 110_000),
    request(2, 120_000, 1_000),
    request(3, 121_000, 1_000),
    request(4, 122_000, 1_000),
]


def test_a_compaction_pays_for_its_summary_and_its_cache_and_may_lose(measure):
    summary = 120_000 * READ + SUMMARY * OUTPUT
    third = (120_000 * READ + 1_000 * WRITE) - (10_000 * READ + (LEFT + 1_000) * WRITE)
    later = 2 * (120_000 - 10_000 - LEFT) * READ
    row = actions(measure(LONG))["compact-at"]
    assert row["usd"] == usd(third + later - summary)
    assert row["usd"] < 0 and row["round_trips"] is None
    assert row["action"] == "compact at 100,000 tokens" and row["lossy"]


def test_the_best_size_is_shown_unless_one_is_asked_for(measure):
    log = [request(0, 0, 10_000), request(1, 10_000, 100_000), request(2, 110_000, 110_000)]
    log += [request(3 + each, 220_000, 0) for each in range(30)]
    by_size = {size: actions(measure(log, compact_at=size))["compact-at"] for size in (100_000, 150_000, 10**6)}
    assert actions(measure(log))["compact-at"] == by_size[150_000]
    assert by_size[150_000]["usd"] > by_size[100_000]["usd"] > by_size[10**6]["usd"] == 0


def test_a_real_compaction_ends_the_saving_of_an_added_one(measure):
    after = [request(5, 10_000, 5_000), request(6, 15_000, 1_000)]
    assert actions(measure(LONG + after))["compact-at"]["usd"] == actions(measure(LONG))["compact-at"]["usd"]


def test_a_smaller_context_leaves_the_long_context_prices(measure):
    sizes = [(0, 10_000), (10_000, 240_000), (250_000, 1_000)]
    log = [request(minute, *each, model="claude-sonnet-4-5") for minute, each in enumerate(sizes)]
    summary = 250_000 * 2 * READ + SUMMARY * 22.5
    paid = 250_000 * 2 * READ + 1_000 * 2 * WRITE + 10 * 22.5
    replayed = 10_000 * READ + (LEFT + 1_000) * WRITE + 10 * OUTPUT
    assert actions(measure(log))["compact-at"]["usd"] == usd(paid - replayed - summary)


def paused(minutes):
    return [*LONG[:2], request(1 + minutes, 0, 121_000), request(2 + minutes, 121_000, 1_000)]


def test_a_compaction_before_a_pause_shrinks_the_miss(measure):
    summary = 120_000 * READ + SUMMARY * OUTPUT
    dropped = 120_000 - 10_000 - LEFT
    report = measure(paused(90))
    assert actions(report)["compact-before-pause"]["usd"] == usd(dropped * WRITE + dropped * READ - summary)
    assert "compact-before-pause" not in actions(measure(paused(2)))  # that miss had another cause


@pytest.mark.parametrize(("minutes", "kept"), [(2, 0), (5, 0), (20, 120_000), (60, 120_000), (61, 0)])
def test_the_one_hour_cache_spares_only_the_misses_within_its_hour(measure, minutes, kept):
    writes = 10_000 + 110_000 + 121_000 + 1_000
    found = actions(measure(paused(minutes)))
    assert found["one-hour-cache"]["usd"] == usd(kept * (WRITE - READ) - (writes - kept) * (HOUR - WRITE))
    assert "five-minute-cache" not in found


def test_no_other_lifetime_is_offered_where_none_is_sold(measure):
    log = [request(0, 0, 10_000, model="gpt-5"), request(20, 0, 11_000, model="gpt-5")]
    assert set(actions(measure(log))) == {"start-up"}


def served(seed, life, compact_at=None):
    """The log of a seeded session, from a provider whose cache lasts `life` minutes."""
    draw, minute, context, cached = random.Random(seed), 0, 12_000, 0
    records = [request(0, 0, context, life == 60)]
    for _ in range(60):
        cached = context
        if compact_at and context >= compact_at:
            records.append(request(minute + 0.5, context, 0, output=SUMMARY))
            context, cached = 12_000 + LEFT, 12_000
        pause = draw.choice([1, 1, 1, 2, 4, 10, 45, 200])
        minute += pause
        context += draw.randrange(100, 9_000)
        read = cached if pause <= life else 0
        records.append(request(minute, read, context - read, life == 60))
    return records


@pytest.mark.parametrize("seed", range(4))
def test_a_saving_is_the_difference_between_the_two_bills(measure, seed):
    short, long, compacted = (measure(served(seed, *each)) for each in [(5,), (60,), (5, 80_000)])
    bills = [report.tables["totals"][0]["usd"] for report in (short, long, compacted)]
    assert actions(short)["one-hour-cache"]["usd"] == pytest.approx(bills[0] - bills[1], abs=1e-5)
    assert actions(long)["five-minute-cache"]["usd"] == pytest.approx(bills[1] - bills[0], abs=1e-5)
    row = actions(measure(served(seed, 5), compact_at=80_000))["compact-at"]
    assert row["usd"] == pytest.approx(bills[0] - bills[2], abs=1e-5)
    assert row["share"] == pytest.approx(100 * row["usd"] / bills[0], abs=0.01)


def test_the_start_up_is_paid_by_every_request_and_again_on_a_miss(measure):
    assert actions(measure(paused(90)))["start-up"]["usd"] == usd(1_000 * (WRITE + READ + WRITE + READ))


def test_a_copy_of_a_log_saves_nothing_more(measure):
    assert measure(paused(20), paused(20)).tables["actions"] == measure(paused(20)).tables["actions"]


def listing(kind, **fields):
    return {"type": "attachment", "sessionId": "s1", "attachment": {"type": kind, **fields}}


def test_only_the_listings_of_what_went_unused_are_priced(measure, stock):
    idle = [
        "- deploy: Ship it\nTRIGGER when: asked to ship\n",
        "mcp__mail__send\nmcp__mail__read\n",
        "## mail\nBe brief\n",
    ]
    calls = [
        {"type": "tool_use", "id": "a", "name": "Skill", "input": {"skill": "review"}},
        {"type": "tool_use", "id": "b", "name": "mcp__my_db__query", "input": {}},
        bash("c", "cat ~/skills/lint/SKILL.md"),
    ]
    log = [
        listing("skill_listing", content=f"- kit:review: Review\n{idle[0]}- lint: Lint\n- typed: By the user"),
        listing("deferred_tools_delta", addedLines=["WebFetch", "mcp__my_db__drop", *idle[1].split()]),
        listing("mcp_instructions_delta", addedBlocks=["## my db\n## Rules\nQuote names", idle[2].strip()]),
        {"type": "user", "sessionId": "s1", "message": {"role": "user", "content": "/typed now"}},
        request(0, 0, 10_000, blocks=calls),
        *(result(id, "ok") for id in "abc"),
        request(1, 10_000, 500),
        request(2, 10_500, 500),
        request(90, 0, 11_500),  # a miss writes them again
        request(91, 0, 3_000),  # and a compaction drops them
    ]
    tokens = sum(len(stock["o200k"].encode(text)) for text in idle)
    report = measure(log)
    assert actions(report)["unused-listings"]["usd"] == usd(tokens * (2 * WRITE + 2 * READ))
    assert "deploy" not in report.to_json()


def test_the_rules_around_codex_skills_are_no_entries(measure, stock):
    idle = "- imagegen: Draw (file: /skills/imagegen/SKILL.md)\n"
    text = f"<skills_instructions>\n## Skills\n{idle}- docs: Read (file: r0/docs/SKILL.md)\n- Discovery: see above\n"

    def said(role, text):
        return codex("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])

    log = [codex("session_meta", id="c"), codex("turn_context", model="gpt-5"), said("developer", text)]
    log += [said("user", "Use $docs."), said("assistant", "Done"), codex_count(4_000, 4_000)]
    row = actions(measure(log, prices=(2, 2, 2, 10)))["unused-listings"]
    assert row["usd"] == usd(len(stock["o200k"].encode(idle)) * 2)


def test_the_avoidable_round_trips_are_one_action(measure):
    report = measure(claude_log([("gh pr --help", "Usage: gh pr"), ("gh pr list", "none")]))
    (avoidable,) = report.tables["avoidable"]
    assert actions(report)["round-trips"]["usd"] == avoidable["usd"] > 0


def test_a_lossy_saving_is_also_given_in_round_trips(measure):
    log = [request(0, 0, 10_000, blocks=[bash("a", "ls")]), result("a", "x"), request(1, 10_000, 400)]
    trip = 10_000 * READ + 10 * OUTPUT + 400 * WRITE
    found = actions(measure(log))
    assert found["start-up"]["round_trips"] == round(1_000 * (WRITE + READ) / trip, 1)
    assert found["one-hour-cache"]["round_trips"] is None


def test_a_model_with_no_price_has_no_actions(measure):
    assert actions(measure([request(0, 0, 150_000, model="mystery"), request(9, 0, 151_000, model="mystery")])) == {}


def test_the_command_ranks_actions_and_takes_a_size(tmp_path):
    (tmp_path / "log.jsonl").write_text(lines(paused(20)))
    rows = cli_json("session", tmp_path / "log.jsonl", "--compact-at", "50000", "-t", "o200k")["tables"]["actions"]
    assert [row["usd"] for row in rows] == sorted((row["usd"] for row in rows), reverse=True)
    assert "compact at 50,000 tokens" in [row["action"] for row in rows]
    assert all(row["assumes"] for row in rows)


@pytest.mark.parametrize("size", [0, -5, "soon"])
def test_a_size_must_be_a_positive_number(measure, size):
    with pytest.raises(UsageError, match="compact-at"):
        measure(LONG, compact_at=size)
