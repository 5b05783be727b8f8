"""The bill by part. Each expected figure is worked out by hand, in millionths of a dollar."""

import base64
import io
import random

import pytest
from PIL import Image

import axibench
from tests.logs import assistant, bash, codex, lines, result
from tests.support import CORPUS, by, needs_claude, needs_shared

INPUT, WRITE, READ, OUTPUT = 3, 4, 0.5, 15
PRICES = f"{INPUT},{WRITE},{READ},{OUTPUT}"
PARTS = [
    *("start-up", "prompts", "injected", "model output", "tool output"),
    *("summaries", "cache misses", "fees", "unexplained"),
]
COMPACTION = {"type": "system", "subtype": "compact_boundary"}


def words(tokens):
    return "a" + " a" * (tokens - 1)


def request(number, read, written, minute=0, command=None, output=100, model="gpt-5", **extra):
    blocks = [bash(f"t{number}", command)] if command else [{"type": "text", "text": "done"}]
    record = assistant(f"m{number}", blocks, read, written, output, model, **extra)
    return record | {"timestamp": f"2026-12-01T10:{minute:02}:00Z"}


def user(content, **marks):
    return {"type": "user", "sessionId": "s1", "message": {"role": "user", "content": content}, **marks}


def millionths(report, table, key):
    return {name: round(usd * 1e6) for name, usd in by(report, table, key, "usd").items() if usd}


def parts(report):
    return millionths(report, "bill", "part")


def details(report):
    return millionths(report, "bill_details", "detail")


def assert_adds_up(report):
    bill = by(report, "bill", "part", "usd")
    assert list(bill) == PARTS
    assert min(bill.values()) >= 0
    assert sum(bill.values()) == pytest.approx(report.tables["totals"][0]["usd"], abs=2e-6)
    commands = [row["usd"] or 0 for row in report.tables["commands"]]
    assert sum(commands) == pytest.approx(bill["tool output"], abs=1e-6 * (len(commands) + 5))


@pytest.fixture
def run(write):
    def report(*logs, **options):
        paths = [write(f"{number}.jsonl", lines(records)) for number, records in enumerate(logs)]
        found = axibench.session(paths, prices=PRICES, **options)
        assert_adds_up(found)
        return found

    return report


# A start-up of 10,000 tokens, then 100 of output and a file of 1,000.
OPENING = [request(1, 0, 10_000, command="cat a"), result("t1", words(1000)), request(2, 10_000, 1100, minute=1)]


def test_each_token_is_written_once_and_then_read(run):
    report = run([*OPENING, user(words(50)), request(3, 11_100, 650)])
    assert parts(report) == {
        "start-up": 10_000 * (WRITE + 2 * READ),
        "prompts": 50 * WRITE,
        "model output": 300 * OUTPUT + 100 * (WRITE + READ) + 100 * WRITE,
        "tool output": 1000 * (WRITE + READ),
        "unexplained": 500 * WRITE,
    }
    assert details(report)["file reads"] == 1000 * (WRITE + READ)


@pytest.mark.parametrize(("minute", "detail"), [(20, "after a pause"), (3, "other misses")])
def test_a_miss_is_charged_once_and_not_to_the_result(run, minute, detail):
    report = run([*OPENING, request(3, 2000, 9200, minute)])
    assert details(report)[detail] == parts(report)["cache misses"] == 9100 * (WRITE - READ)
    assert millionths(report, "commands", "command") == {"cat": 1000 * (WRITE + READ)}
    assert {row["request"] for row in report.tables["context"] if row["missed"]} == {3}


def test_a_pause_that_the_one_hour_cache_outlives_is_not_the_cause(run):
    first = request(1, 0, 10_000)
    first["message"]["usage"]["cache_creation"] = {"ephemeral_1h_input_tokens": 10_000}
    assert "after a pause" not in details(run([first, request(2, 0, 10_100, minute=20)]))


def test_a_compaction_keeps_the_start_up_and_leaves_a_summary(run):
    report = run([*OPENING, COMPACTION, request(3, 10_000, 700), request(4, 10_700, 100)])
    assert parts(report) == {
        "start-up": 10_000 * (WRITE + 3 * READ),
        "model output": 400 * OUTPUT + 2 * 100 * WRITE,
        "tool output": 1000 * WRITE,
        "summaries": 700 * (WRITE + READ),
    }
    after = {row["part"]: row["tokens"] for row in report.tables["context"] if row["compacted"] and row["tokens"]}
    assert after == {"start-up": 10_000, "summaries": 700}


def picture(width, height, form="PNG", **options):
    saved = io.BytesIO()
    Image.new("RGB", (width, height)).save(saved, form, **options)
    data = base64.b64encode(saved.getvalue()).decode()
    return {"type": "image", "source": {"type": "base64", "media_type": f"image/{form.lower()}", "data": data}}


def image_log(block, model, tokens):
    return [
        request(1, 0, 10_000, command="shot", model=model),
        result("t1", [block]),
        user([block]),
        request(2, 10_000, 100 + 2 * tokens, model=model),
    ]


@pytest.mark.parametrize(
    ("model", "size", "tokens"),
    [
        ("claude-sonnet-4-6", (1000, 750), 1000 * 750 // 750),
        ("claude-sonnet-4-6", (3000, 2000), 1568),
        ("claude-opus-4-7", (960, 540), 35 * 20),
        ("gpt-4o", (1024, 1024), 85 + 4 * 170),
        ("gpt-5", (1024, 2048), 70 + 6 * 140),
    ],
)
def test_an_image_is_counted_by_its_providers_rule(run, model, size, tokens):
    report = run(image_log(picture(*size), model, tokens), tokenizers=["o200k_base"])
    assert by(report, "commands", "command") == {"shot": tokens}
    assert details(report)["images"] == parts(report)["tool output"] == tokens * WRITE


@pytest.mark.parametrize(
    ("form", "options"),
    [
        ("GIF", {}),
        ("JPEG", {"comment": "x" * 5000, "progressive": True}),
        ("WEBP", {}),
        ("WEBP", {"lossless": True}),
        ("WEBP", {"xmp": b"x"}),
    ],
)
def test_the_size_is_read_from_each_kind_of_header(run, form, options):
    report = run(image_log(picture(600, 100, form, **options), "gpt-5", 350))
    assert by(report, "commands", "command") == {"shot": 70 + 2 * 140}


@pytest.mark.parametrize("data", ["", "iVBORw0KGgo=", "/9j/", "é" * 60, None])
def test_an_image_of_unknown_size_is_unexplained(run, data):
    report = run(image_log({"type": "image", "source": {"type": "base64", "data": data}}, "gpt-5", 500))
    assert parts(report)["unexplained"] > 950 * WRITE


def test_reasoning_that_is_dropped_at_the_users_turn_is_read_no_more(run):
    def count(context, cached, output, reasoning):
        usage = {"input_tokens": context, "cached_input_tokens": cached, "output_tokens": output}
        usage["reasoning_output_tokens"] = reasoning
        return codex("event_msg", type="token_count", info={"total_token_usage": usage, "last_token_usage": usage})

    report = run(
        [
            codex("turn_context", model="gpt-5"),
            count(10_000, 0, 900, 800),
            count(10_900, 10_000, 100, 0),
            codex("response_item", type="message", role="user", content=[{"type": "input_text", "text": words(50)}]),
            count(10_250, 10_100, 100, 0),
        ]
    )
    assert details(report)["reasoning"] == 800 * (OUTPUT + INPUT)
    assert parts(report)["prompts"] == 50 * INPUT
    assert parts(report).keys() == {"start-up", "prompts", "model output"}


def test_a_placeholder_for_the_output_leaves_nothing_unexplained(run):
    first = assistant("m1", [{"type": "text", "text": words(400)}], 0, 10_000, output=1, model="gpt-5")
    report = run([first, request(2, 10_000, 400)])
    assert parts(report) == {"start-up": 10_000 * (WRITE + READ), "model output": 101 * OUTPUT + 400 * WRITE}


def test_another_models_larger_count_of_the_same_context_is_explained(run):
    assert "unexplained" not in parts(run([*OPENING, request(3, 0, 14_000, model="gpt-4o")]))


def test_a_fork_pays_only_for_its_own_requests_and_a_subagent_for_its_own_start_up(run):
    fork = [*OPENING, request(3, 11_100, 100), request(4, 0, 2000, isSidechain=True, agentId="a")]
    report = run(OPENING, fork)
    assert parts(report)["start-up"] == 10_000 * (WRITE + 2 * READ) + 2000 * WRITE
    assert parts(report)["tool output"] == 1000 * (WRITE + READ)


def test_a_result_that_only_the_resumed_log_holds_is_priced(run):
    assert parts(run(OPENING[:1], OPENING))["tool output"] == 1000 * WRITE


def test_what_a_period_inherits_is_part_of_its_start_up(run):
    report = run([*OPENING, request(3, 11_100, 100, minute=4)], since="2026-12-01T10:03:00Z")
    assert details(report)["context from before the period"] == 1100 * READ + 100 * WRITE
    assert parts(report).keys() == {"start-up", "model output"}


@pytest.mark.parametrize("seed", range(15))
def test_the_parts_add_up_whatever_the_context_does(run, seed):
    dice, records, context = random.Random(seed), [], 5000
    for number in range(25):
        context = max(context + dice.randint(-1500, 2000), 10)
        read = dice.randint(0, context)
        model = dice.choice(["gpt-5"] * 5 + ["gpt-4o"])
        records.append(request(number, read, context - read, number * 2, "ls", dice.randint(0, 300), model))
        records[-1]["message"]["content"] += dice.choice([[], [{"type": "thinking", "thinking": ""}]])
        if dice.random() < 0.1:
            del records[-1]["message"]["usage"]
        records.append(result(f"t{number}", words(dice.randint(1, 900))))
        records += dice.choice([[], [], [], [], [user(words(20))], [COMPACTION]])
    run(records, since=dice.choice([None, "2026-12-01T10:15:00Z"]))


def test_modelled_dollars_are_not_added_to_billed_ones(run):
    unbilled = [assistant("u1", [bash("u", "cat b")], session="s2"), result("u", words(500), session="s2")]
    unbilled.append(assistant("u2", [], session="s2"))
    for record in unbilled:
        record["message"].pop("usage", None)
    report = run(OPENING, unbilled)
    assert (
        report.tables["totals"][0]["tool_usd"] == by(report, "commands", "command", "usd")["cat"] == 1000 * WRITE / 1e6
    )


def test_the_generated_trace_has_a_bill():
    report = axibench.session()
    assert_adds_up(report)
    assert parts(report).keys() == {"start-up", "injected", "model output", "tool output"}


def test_a_session_with_only_a_total_is_unexplained(write):
    usage = {"input_tokens": 1000, "cached_input_tokens": 0, "output_tokens": 10}
    records = [{"type": "thread.started", "thread_id": "t"}, {"type": "turn.completed", "usage": usage}]
    report = axibench.session(write("a.jsonl", lines(records)), prices=PRICES)
    assert parts(report) == {"unexplained": 1000 * INPUT + 10 * OUTPUT}


@needs_shared
@pytest.mark.parametrize("harness", [pytest.param("claude-code", marks=needs_claude), "codex"])
def test_little_of_a_real_bill_is_unexplained(harness):
    report = axibench.session(sorted((CORPUS / "long-sessions").glob(f"{harness}-*")))
    assert_adds_up(report)
    assert by(report, "bill", "part", "share")["unexplained"] <= 5
