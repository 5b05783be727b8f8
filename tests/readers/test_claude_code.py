import json

import pytest

import axibench
from axibench.model.session import Usage, Voice
from axibench.readers.transcripts.claude_code import ClaudeCode
from axibench.readers.transcripts.codex import Codex
from axibench.readers.transcripts.log import read_log
from axibench.readers.transcripts.messages import Messages
from tests.logs import assistant, bash, lines, result
from tests.support import CORPUS, by, needs_shared


def user(text, **marks):
    return {"type": "user", "sessionId": "s1", "message": {"role": "user", "content": text}, **marks}


def attachment(kind, **fields):
    return {"type": "attachment", "sessionId": "s1", "attachment": {"type": kind, **fields}}


def sessions(write, records):
    return read_log(str(write("a.jsonl", lines(records)))).sessions


@needs_shared
def test_long_sessions_of_claude_code_and_codex_have_their_billed_totals():
    rows = [json.loads(line) for line in (CORPUS / "harness-totals.jsonl").read_text().splitlines()]
    long = [row for row in rows if row["file"].startswith("long-sessions/")]
    assert len(long) == 9
    for row in long:
        requests = [each for session in read_log(str(CORPUS / row["file"])).sessions for each in session.requests]
        assert len(requests) == row["requests"]
        for name in ("input", "cache_write", "cache_read", "output"):
            assert sum(getattr(each.usage, name) for each in requests) == row[name], row["file"]


def test_an_inline_subagent_is_billed_once_with_or_without_its_own_file(write):
    rows = [assistant("m2", [bash("t2", "ls")], written=700), result("t2", "a b"), assistant("m3", [], read=700)]
    progress = [
        {"type": "progress", "sessionId": "s1", "data": {"type": "agent_progress", "agentId": "a", "message": row}}
        for row in rows
    ]
    log = write("s1.jsonl", lines([assistant("m1", [], written=100), *progress]))
    assert [len(each.requests) for each in read_log(str(log)).sessions] == [1, 2]
    (inline,) = axibench.session(log).tables["totals"]
    assert (inline["requests"], inline["tool_calls"], inline["cache_write"]) == (3, 1, 800)

    write("s1/subagents/agent-a.jsonl", lines([{**row, "isSidechain": True, "agentId": "a"} for row in rows]))
    assert axibench.session(log).tables["totals"] == [inline]


def test_iterations_give_the_context_and_what_is_billed_beside_it(write):
    row = assistant("m1", [], read=2100, output=30)
    row["message"]["usage"] |= {
        "speed": "fast",
        "service_tier": "priority",
        "server_tool_use": {"web_search_requests": 2},
        "iterations": [
            {"type": "compaction", "input_tokens": 9000, "output_tokens": 400},
            {"type": "message", "cache_read_input_tokens": 1000, "output_tokens": 20},
            {"type": "advisor_message", "model": "claude-opus-4-8", "input_tokens": 1050, "output_tokens": 7},
            {"type": "message", "cache_read_input_tokens": 1100, "output_tokens": 10},
        ],
    }
    ((request,),) = [session.requests for session in sessions(write, [row, row])]
    assert request.usage == Usage(cache_read=1100, output=10)
    assert {charge.usage: charge.model for charge in request.extras} == {
        Usage(cache_read=1000, output=20): "claude-sonnet-4-6",
        Usage(input=9000, output=400): "claude-sonnet-4-6",
        Usage(input=1050, output=7): "claude-opus-4-8",
    }
    assert (request.speed, request.service_tier, request.web_searches, request.epoch) == ("fast", "priority", 2, 1)


def test_passages_are_only_what_the_model_saw(write):
    records = [
        attachment("hook_success", hookEvent="SessionStart", content="on branch main"),
        attachment("skill_listing", content="- review"),
        user("go", uuid="u1"),
        user("go", uuid="u1"),
        assistant("m1", [{"type": "thinking", "thinking": "hmm"}, {"type": "text", "text": "Done."}]),
        attachment("hook_success", hookEvent="PostToolUse", content="for the screen"),
        attachment("hook_system_message", content="for the screen"),
        attachment("hook_additional_context", content=["one", "two"]),
        user("<task-notification>ended</task-notification>"),
        user("So far: nothing.", isCompactSummary=True),
    ]
    (session,) = sessions(write, records)
    assert [(each.voice, each.text, each.request) for each in session.passages] == [
        (Voice.HOOK, "on branch main", -1),
        (Voice.LISTING, "- review", -1),
        (Voice.PROMPT, "go", -1),
        (Voice.REASONING, "hmm", 0),
        (Voice.REPLY, "Done.", 0),
        (Voice.HOOK, "one\ntwo", 0),
        (Voice.REMINDER, "<task-notification>ended</task-notification>", 0),
        (Voice.SUMMARY, "So far: nothing.", 0),
    ]


@pytest.mark.parametrize("marks", [{"isMeta": True, "sourceToolUseID": "t1"}, {"isSynthetic": True}])
def test_a_skill_costs_the_text_that_it_injected(write, marks):
    launched, body = "Launching skill: review", "Base directory for this skill: review\n" + "Check each line. " * 200
    call = {"type": "tool_use", "id": "t1", "name": "Skill", "input": {"skill": "review"}}
    log = write("a.jsonl", lines([assistant("m1", [call]), result("t1", launched), user(body, **marks)]))
    counts = [axibench.count(text=text, tokenizers=["claude"]).tables["counts"][0] for text in (launched, body)]
    report = axibench.session(log, tokenizers=["claude"])
    assert by(report, "commands", "command")["Skill"] == sum(row["tokens"] for row in counts)


SPOKEN = {"role": "user", "content": [{"type": "text", "text": "go"}]}
LOOK_ALIKES = {
    "Cursor's opening": {"type": "system", "subtype": "init", "session_id": "s", "model": "Auto"},
    "Cursor's prompt": {"type": "user", "message": SPOKEN, "session_id": "s"},
    "Qwen Code": {"type": "user", "sessionId": "s", "message": {"role": "user", "parts": [{"text": "go"}]}},
    "Cline": {"version": 1, "agent": "lead", "sessionId": "s", "messages": [SPOKEN]},
    "pi's stream": {"type": "agent_end", "messages": [SPOKEN]},
    "Gemini's stream": {"type": "message", "timestamp": "2026-12-01T10:00:00Z", "role": "user", "content": "go"},
    "mini-swe-agent": {"trajectory_format": "mini-swe-agent-1", "messages": [SPOKEN]},
    "a table with a column of that name": {"record_type": "invoice"},
}


@pytest.mark.parametrize("record", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_look_alikes_are_not_claimed(record):
    assert [reader for reader in (ClaudeCode, Codex, Messages) if reader.recognises(record)] == []


def test_requests_with_no_id_are_told_apart_in_logs_that_open_alike(write):
    opening = {"type": "user", "sessionId": "s1", "message": {"role": "user", "content": "go"}}
    for name, reply in [("a", "yes"), ("b", "no"), ("copy of b", "no")]:
        log = write(f"logs/{name}.jsonl", lines([opening, assistant("", [{"type": "text", "text": reply}], output=10)]))
    (totals,) = axibench.session(log.parent).tables["totals"]
    assert (totals["requests"], totals["output"]) == (2, 20)
