import json
import random
from pathlib import Path

import pytest

from axibench.model.errors import UnreadableLog
from axibench.model.session import Usage, Voice
from axibench.readers.transcripts.log import read_log

FIXTURES = Path(__file__).parent / "fixtures" / "opentelemetry"


def span(number, attributes, parent=None, trace="a", events=()):
    """It starts `number` seconds in. Each attribute is under `gen_ai.`."""
    return {
        "traceId": trace,
        "spanId": str(number),
        "parentSpanId": str(parent or ""),
        "startTimeUnixNano": str((1_770_000_000 + number) * 10**9),
        "attributes": pairs({f"gen_ai.{name}": value for name, value in attributes.items()}),
        "events": [{"name": name, "attributes": pairs(members)} for name, members in events],
    }


def pairs(members):
    return [{"key": name, "value": any_value(value)} for name, value in members.items()]


def any_value(value):
    if isinstance(value, list):
        return {"arrayValue": {"values": [any_value(each) for each in value]}}
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    return {"intValue" if isinstance(value, int) else "stringValue": str(value)}


def read(tmp_path, spans):
    path = tmp_path / "spans.jsonl"
    path.write_text("\n".join(json.dumps({"resourceSpans": [{"scopeSpans": [{"spans": [each]}]}]}) for each in spans))
    return read_log(str(path)).sessions


def operation(name, tokens):
    return {"operation.name": name, "request.model": "gpt-5.1", "usage.input_tokens": tokens}


def outputs(session):
    return [(call.invocation.name, call.output) for call in session.calls]


@pytest.mark.parametrize("name", ["otlp.json", "console.json"])
def test_the_sdks_spans_are_counted_once(name):
    log = read_log(str(FIXTURES / name))
    main, subagent = log.sessions
    assert (log.skipped_lines, main.id, subagent.id, main.total, subagent.total) == (0, "conv-1", "conv-1", None, None)
    assert [request.usage for request in main.requests] == [
        Usage(input=100, cache_write=900, output=50),
        Usage(input=100, cache_write=200, cache_read=900, output=30),
        Usage(input=300, cache_read=1100, output=20),
    ]
    assert [request.usage for request in subagent.requests] == [Usage(input=300, output=10)]
    # The first tool returned two lines, and the model was sent one.
    assert outputs(main) == [
        ("gh issue list", "7 Crash on start"),
        ("cat", "No such file"),
        ("delegate", "A null path."),
    ]
    assert [call.failed for call in main.calls] == [False, True, False]
    assert [each.voice for each in main.passages] == [Voice.PROMPT, Voice.REASONING, Voice.REPLY]


def test_order_repeats_and_the_exporter_make_no_difference(tmp_path):
    expected = read_log(str(FIXTURES / "console.json")).sessions
    spans = json.loads((FIXTURES / "otlp.json").read_text())["resourceSpans"][0]["scopeSpans"][0]["spans"]
    for seed in range(10):
        shuffled = [*spans, spans[seed % len(spans)]]
        random.Random(seed).shuffle(shuffled)
        assert read(tmp_path, shuffled) == expected


def test_numbered_attributes_in_a_trace_for_each_request(tmp_path):
    old = {"system": "az.ai.openai", "usage.prompt_tokens": "70", "usage.completion_tokens": 5}
    call = {"id": "c1", "name": "bash", "arguments": '{"command": "ls"}'}
    asks = {f"completion.0.tool_calls.0.{name}": value for name, value in call.items()}
    answers = {"prompt.10.role": "tool", "prompt.10.tool_call_id": "c1", "prompt.10.content": "a.py"}
    (session,) = read(
        tmp_path, [span(1, old | asks), span(2, old | answers | {"prompt.9.role": "assistant"}, trace="b")]
    )
    assert outputs(session) == [("ls", "a.py")]
    assert {(each.usage, each.provider) for each in session.requests} == {(Usage(input=70, output=5), "azure")}


def test_messages_as_events(tmp_path):
    reply = {"tool_calls": [{"id": "c1", "function": {"name": "bash", "arguments": '{"command": "ls"}'}}]}
    first = span(1, operation("chat", 10), events=[("gen_ai.choice", {"message": json.dumps(reply)})])
    second = span(2, operation("chat", 20), events=[("gen_ai.tool.message", {"id": "c1", "content": "a.py"})])
    assert outputs(read(tmp_path, [first, second])[0]) == [("ls", "a.py")]


def test_structured_messages_without_ids_are_paired_in_order(tmp_path):
    calls = [{"role": "assistant", "parts": [{"type": "tool_call", "name": name} for name in ("find", "count")]}]
    results = [{"role": "tool", "parts": [{"type": "tool_call_response", "response": each} for each in ("x", [1])]}]
    spans = [
        span(1, operation("chat", 10) | {"output.messages": calls}),
        span(2, {"operation.name": "execute_tool", "tool.name": "count"}),
        span(3, operation("chat", 20) | {"input.messages": calls + results}),
    ]
    assert outputs(read(tmp_path, spans)[0]) == [("find", "x"), ("count", "[1]")]


def test_a_result_that_was_not_captured_is_unknown(tmp_path):
    spans = [span(1, operation("chat", 10)), span(2, {"operation.name": "execute_tool", "tool.name": "find"})]
    assert outputs(read(tmp_path, spans)[0]) == [("find", None)]


def test_a_request_that_two_layers_describe_is_one(tmp_path):
    spans = [span(1, operation("chat", 10)), span(2, {}, parent=1), span(3, operation("chat", 10), parent=2)]
    assert [request.usage for request in read(tmp_path, spans)[0].requests] == [Usage(input=10)]


@pytest.mark.parametrize("inside", [[], [span(2, {"operation.name": "chat"}, parent=1)]])
def test_an_agent_whose_requests_have_no_usage_gives_a_total(tmp_path, inside):
    (session,) = read(tmp_path, [span(1, operation("invoke_agent", 500)), *inside])
    assert [charge.usage for charge in session.total.charges] == [Usage(input=500)]
    assert [request.usage for request in session.requests] == [None]
    assert session.knows_requests == bool(inside)


def test_an_input_count_below_the_caches_does_not_include_it(tmp_path):
    (session,) = read(tmp_path, [span(1, operation("chat", 4) | {"usage.cache_read_input_tokens": 900})])
    assert session.requests[0].usage == Usage(input=4, cache_read=900)


def test_spans_that_are_each_others_parents_are_still_read(tmp_path):
    (session,) = read(tmp_path, [span(1, {}, parent=2), span(2, operation("chat", 10), parent=1)])
    assert len(session.requests) == 1


@pytest.mark.parametrize("attributes", [{}, operation("chat", "many")])
def test_a_trace_that_cannot_be_measured_is_refused(tmp_path, attributes):
    with pytest.raises(UnreadableLog, match="OpenTelemetry"):
        read(tmp_path, [span(1, attributes)])
