from axibench.readers.transcripts.copilot import Copilot
from axibench.readers.transcripts.log import read_log
from tests.readers.billed import totals
from tests.readers.recorded import (
    FIXTURES,
    TOKENS,
    assert_corpus_totals,
    records_of,
    saved,
    served,
    tokens_served,
)
from tests.support import cli, needs_shared

LOG = FIXTURES / "copilot" / "events.jsonl"
EVENTS = records_of(LOG)
USAGES = served("copilot")["usage"]
WHOLE = {"requests": 7, "tool_calls": 5, **tokens_served(USAGES)}


def without(*kinds, events=EVENTS):
    return [event for event in events if event["type"] not in kinds]


@needs_shared
def test_the_corpus_totals():
    assert_corpus_totals("copilot-cli")


def test_each_request_has_the_usage_that_was_served():
    main, subagent = read_log(str(LOG)).sessions
    assert main.id == subagent.id
    assert [request.usage.context for request in main.requests] == [1000, 1200, 1400, 2000, 2200]
    assert [request.usage.context for request in subagent.requests] == [1600, 1800]
    assert totals(LOG) == WHOLE


def test_results_are_what_the_model_was_sent():
    calls = [call for session in read_log(str(LOG)).sessions for call in session.calls]
    assert {call.id: len(call.output) for call in calls} == served("copilot")["result_lengths"]
    assert calls[0].body == "alpha\nbeta\n"
    assert [call.invocation.program for call in calls if call.failed] == ["ls"]
    assert [call.invocation.program for call in calls if call.cut] == ["seq"]


def test_an_older_log_is_billed_by_its_last_shutdown(tmp_path):
    older = without("session.usage_record")
    log = saved(tmp_path / "a.jsonl", older)
    assert totals(log) == totals(log, saved(tmp_path / "twice.jsonl", older * 2)) == WHOLE


def test_with_no_shutdown_only_recorded_usage_is_known(tmp_path):
    assert totals(saved(tmp_path / "new.jsonl", without("session.shutdown"))) == WHOLE
    older = saved(tmp_path / "old.jsonl", without("session.shutdown", "session.usage_record"))
    assert totals(older) == WHOLE | dict.fromkeys(TOKENS)


def test_an_older_session_resumed_by_a_newer_version_and_killed(tmp_path):
    resume = [event["type"] for event in EVENTS].index("session.resume")
    events = without("session.usage_record", events=EVENTS[:resume]) + without(
        "session.shutdown", events=EVENTS[resume:]
    )
    assert totals(saved(tmp_path / "a.jsonl", events)) == WHOLE


def test_requests_after_the_last_total_are_said_to_be_unbilled(tmp_path):
    *killed, last_shutdown = without("session.usage_record")
    assert "the bill of 1 request in billed" in cli("session", saved(tmp_path / "a.jsonl", killed)).stdout
    assert "partial_usage" not in cli("session", saved(tmp_path / "b.jsonl", [*killed, last_shutdown])).stdout


def test_a_provider_that_repeats_its_response_id(tmp_path):
    events = records_of(LOG)
    for event in events:
        for holder in (event["data"], event["data"].get("usage", {})):
            if "apiCallId" in holder:
                holder["apiCallId"] = "same"
    assert totals(saved(tmp_path / "a.jsonl", events)) == WHOLE


def test_a_response_in_two_messages_is_one_request(tmp_path):
    at = [event["type"] for event in EVENTS].index("assistant.message")
    opening = EVENTS[at] | {"id": "opening", "data": EVENTS[at]["data"] | {"content": "First.", "toolRequests": []}}
    assert totals(saved(tmp_path / "a.jsonl", [*EVENTS[:at], opening, *EVENTS[at:]])) == WHOLE


def test_usage_with_no_message_is_billed(tmp_path):
    usage = {"model": "gpt-4.1", "inputTokens": 500, "outputTokens": 9, "apiCallId": "aside"}
    log = saved(tmp_path / "a.jsonl", [*EVENTS, {"type": "session.usage_record", "id": "x", "data": {"usage": usage}}])
    assert totals(log) == WHOLE | {"requests": 8, "input": WHOLE["input"] + 500, "output": WHOLE["output"] + 9}


def test_the_folder_follows_copilot_home(monkeypatch, tmp_path):
    monkeypatch.setenv("COPILOT_HOME", str(tmp_path))
    assert Copilot.folders() == [str(tmp_path / "session-state")]
