"""Every reader takes a token count in quotes as its number, and a null one as unknown."""

import json

import pytest

from axibench.model.findings.logs import Fault
from axibench.readers.transcripts.log import read_log

TIME = "2026-05-01T10:00:00Z"


def claude_code(input, output):
    call = {"type": "tool_use", "id": "t", "name": "Bash", "input": {"command": "ls"}}
    result = {"type": "tool_result", "tool_use_id": "t", "content": "a"}
    usage = {"input_tokens": input, "output_tokens": output, "cache_read_input_tokens": None}
    return [
        {"type": "assistant", "sessionId": "s", "message": {"id": "m", "content": [call], "usage": usage}},
        {"type": "user", "sessionId": "s", "message": {"content": [result]}},
    ]


def codex(input, output):
    usage = {"input_tokens": input, "cached_input_tokens": 0, "output_tokens": output}
    count = {"type": "token_count", "info": {"total_token_usage": usage, "last_token_usage": usage}}
    return [
        {"timestamp": TIME, "type": "session_meta", "payload": {"id": "s"}},
        {"timestamp": TIME, "type": "event_msg", "payload": count},
    ]


def codex_exec(input, output):
    usage = {"input_tokens": input, "cached_input_tokens": 0, "output_tokens": output}
    return [{"type": "thread.started", "thread_id": "s"}, {"type": "turn.completed", "usage": usage}]


def gemini(input, output):
    reply = {"id": "m", "timestamp": TIME, "type": "gemini", "content": "hi"}
    return [{"sessionId": "s", "projectHash": "p"}, reply | {"tokens": {"input": input, "output": output}}]


def pi(input, output):
    reply = {"role": "assistant", "content": [{"type": "text", "text": "hi"}]}
    message = reply | {"usage": {"input": input, "output": output}}
    return [
        {"type": "session", "version": 3, "id": "s", "cwd": "/", "timestamp": TIME},
        {"type": "message", "id": "m", "parentId": None, "timestamp": TIME, "message": message},
    ]


def cline(input, output):
    reply = {"id": "m", "role": "assistant", "content": [{"type": "text", "text": "hi"}], "modelInfo": {"id": "x"}}
    messages = [reply | {"metrics": {"inputTokens": input, "outputTokens": output}}]
    return [{"version": 1, "agent": "lead", "sessionId": "s", "messages": messages}]


def copilot(input, output):
    metrics = {"x": {"requests": {"count": 1}, "usage": {"inputTokens": input, "outputTokens": output}}}
    events = {
        "session.start": {"producer": "copilot-agent", "sessionId": "s"},
        "assistant.message": {"messageId": "m", "model": "x", "content": "hi"},
        "session.shutdown": {"modelMetrics": metrics},
    }
    return [{"type": kind, "id": kind, "timestamp": TIME, "data": data} for kind, data in events.items()]


def chat(input, output):
    return [{"role": "assistant", "content": "hi", "usage": {"prompt_tokens": input, "completion_tokens": output}}]


def own_form(input, output):
    return [{"command": "ls", "output": "a", "usage": {"input": input, "output": output}}]


every_form = pytest.mark.parametrize(
    "form", [claude_code, codex, codex_exec, gemini, pi, cline, copilot, chat, own_form]
)


def read(tmp_path, text):
    (tmp_path / "log.json").write_text(text)
    return read_log(str(tmp_path / "log.json"))


def lines(records):
    return "\n".join(map(json.dumps, records))


def counts(log):
    usages = [request.usage for session in log.sessions for request in session.requests if request.usage]
    usages += [charge.usage for session in log.sessions if session.total for charge in session.total.charges]
    return [(usage.input, usage.output) for usage in usages]


@every_form
def test_a_count_in_quotes_is_its_number(tmp_path, form):
    log = read(tmp_path, lines(form("120", "7")))
    assert (counts(log), log.skipped_lines, log.unpaired) == ([(120, 7)], 0, None)


@every_form
@pytest.mark.parametrize("given", [(None, 7), (120, None), (None, None)])
def test_a_null_count_is_unknown(tmp_path, form, given):
    log = read(tmp_path, lines(form(*given)))
    assert log.sessions and (counts(log), log.skipped_lines) == ([], 0)


def test_a_count_that_is_no_number_is_not_blamed_on_the_pairing(tmp_path):
    assert read(tmp_path, lines(claude_code("many", 7))).unread.fault is Fault.MISSHAPEN


@pytest.mark.parametrize("indent", [None, 2])
def test_a_trajectory_that_was_cut_off_keeps_its_harness_and_its_usage(tmp_path, indent):
    response = {"model": "gpt-5", "usage": {"prompt_tokens": 120, "completion_tokens": 7}}
    turn = [
        {"role": "assistant", "content": "```bash\nls\n```", "extra": {"response": response}},
        {"role": "user", "content": "<returncode>0</returncode>\n<output>\na\n</output>"},
    ]
    info = {"mini_version": "1.17.0", "exit_status": "Submitted"}
    text = json.dumps({"info": info, "messages": turn * 3, "trajectory_format": "mini-swe-agent-1"}, indent=indent)
    log = read(tmp_path, text[: text.rindex("prompt_tokens")])
    (session,) = log.sessions
    assert (session.harness, counts(log), log.skipped_lines) == ("mini-swe-agent", [(120, 7)] * 2, 1)
    assert [call.body for call in session.calls] == ["a\n"] * 2
