import json
from pathlib import Path

import pytest

import axibench
from axibench.model.session import Voice
from axibench.readers.transcripts.log import read_log
from tests.logs import codex, codex_count, lines
from tests.support import CORPUS, by, needs_shared

FIXTURES = Path(__file__).parent / "fixtures" / "codex"
SERVED_INPUT, SERVED_OUTPUT = [8288, 8459, 8579, 8664], [25, 19, 8, 6]  # what the scripted model returned


def totals(*logs, **options):
    return axibench.session(*logs, **options).tables["totals"][0]


def call(id, tool, **arguments):
    return codex("response_item", type="function_call", name=tool, call_id=id, arguments=json.dumps(arguments))


def output(id, text):
    return codex("response_item", type="function_call_output", call_id=id, output=text)


def usage_record(id, tokens):
    return codex(
        "token_usage_record",
        response_id=id,
        usage=codex_count(0, tokens)["payload"]["info"]["last_token_usage"],
    )


def test_a_recorded_rollout_has_the_usage_that_was_served():
    (session,) = read_log(str(FIXTURES / "rollout.jsonl")).sessions
    assert [each.usage.input for each in session.requests] == SERVED_INPUT
    assert [each.usage.output for each in session.requests] == SERVED_OUTPUT
    assert [(each.invocation.name, each.request, each.failed) for each in session.calls] == [
        ("cat", 0, False),
        ("ls", 1, True),
    ]
    assert [each.text for each in session.passages if each.voice is Voice.PROMPT] == [
        "List the tasks",
        "Are they open?",
    ]
    assert [each.request for each in session.passages if each.voice is Voice.REPLY] == [0, 2, 3]


def test_a_recorded_stream_has_the_same_calls_and_a_running_total(write):
    first, resumed = FIXTURES / "exec.jsonl", FIXTURES / "exec-resumed.jsonl"
    (stream,), (rollout,) = read_log(str(first)).sessions, read_log(str(FIXTURES / "rollout.jsonl")).sessions
    assert [(each.body, each.failed) for each in stream.calls] == [(each.body, each.failed) for each in rollout.calls]
    assert (totals(first)["input"], totals(first)["usd"]) == (sum(SERVED_INPUT[:3]), None)

    joined = write("joined.jsonl", first.read_text() + resumed.read_text())
    assert totals(joined)["input"] == totals(first, resumed)["input"] == sum(SERVED_INPUT)
    assert totals(joined, model="gpt-5.5")["usd"] == pytest.approx(totals(FIXTURES / "rollout.jsonl")["usd"])


def test_a_stream_adds_nothing_to_its_own_rollout():
    assert totals(FIXTURES) == totals(FIXTURES / "rollout.jsonl")


def test_a_stream_is_cut_as_the_model_saw_it(write):
    item = {"type": "command_execution", "command": "seq", "aggregated_output": "a" * 50_000 + "z" * 50_000}
    log = write("a.jsonl", lines([{"type": "item.completed", "item": item}]))
    ((only,),) = [session.calls for session in read_log(str(log)).sessions]
    assert only.cut and only.output.count("z") == 20_000


def test_spawned_subagents_do_not_pay_for_their_parents_history(write):
    history = [call("c1", "exec_command", cmd="ls"), output("c1", "a"), codex_count(1000, 1000)]
    write("parent.jsonl", lines([codex("session_meta", id="p"), *history]))
    for name in "ab":
        meta = codex("session_meta", id=name, source={"subagent": {"thread_spawn": {"parent_thread_id": "p"}}})
        log = write(f"{name}.jsonl", lines([meta, *history, codex_count(3000, 2000)]))
    found = totals(log.parent)
    assert (found["requests"], found["tool_calls"], found["output"]) == (3, 1, 50)
    assert read_log(str(log)).sessions[0].id == "p"


def test_a_compaction_is_a_request_and_settings_reach_the_bill(write):
    records = [
        codex("session_meta", id="c", model_provider="openai"),
        codex("event_msg", type="thread_settings_applied", thread_settings={"service_tier": "priority"}),
        codex("response_item", type="web_search_call", action={"type": "search"}),
        codex("response_item", type="web_search_call", action={"type": "open_page"}),
        usage_record("first", 1000),
        codex_count(1000, 1000),
        usage_record("compaction", 1200),
        codex("compacted", message="So far: nothing."),
        codex_count(1000, 0),
        usage_record("last", 200),
        codex_count(1200, 200),
    ]
    (session,) = read_log(str(write("a.jsonl", lines(records)))).sessions
    found = [(each.usage.context, each.epoch, each.web_searches) for each in session.requests]
    assert found == [(1000, 0, 1), (1200, 0, 0), (200, 1, 0)]
    assert {(each.provider, each.service_tier) for each in session.requests} == {("openai", "priority")}


def test_a_poll_belongs_to_the_command_that_it_waits_for(write):
    running = "Wall time: 1 seconds\nProcess running with session ID 7\nOutput:\n"
    records = [call("c0", "exec_command", cmd="cargo test"), output("c0", running)]
    for id, session in [("c1", 7), ("c2", 8)]:
        records += [call(id, "write_stdin", session_id=session, chars=""), output(id, "ok")]
    report = axibench.session(write("a.jsonl", lines(records)))
    assert by(report, "commands", "command", "calls") == {"cargo test": 2, "write_stdin": 1}


@needs_shared
@pytest.mark.parametrize(
    ("name", "requests", "usd"), [("spawned-subagent", 5, 0.848), ("codex-compaction.jsonl", 3, 1.37)]
)
def test_logs_with_known_bills(name, requests, usd):
    found = totals(CORPUS.parent / "faults" / "logs" / name)
    assert (found["requests"], found["usd"]) == (requests, pytest.approx(usd))
