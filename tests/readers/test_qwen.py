import json
from pathlib import Path

import pytest

import axibench
from axibench.model.session import Usage, Voice
from axibench.readers.transcripts.qwen import Qwen
from tests.logs import lines
from tests.readers.test_gemini import bill, session_of

FIXTURES = Path(__file__).parent / "fixtures" / "qwen"
(LOG,) = FIXTURES.glob("chats/*.jsonl")
(SUBAGENT,) = FIXTURES.glob("subagents/*/*.jsonl")


def served(*numbers):
    """What the server returned for these requests. Seven of each one's output tokens were reasoning."""
    cached = {n: 4000 if n > 1 else 0 for n in numbers}
    return [Usage(input=5000 + 500 * n - cached[n], cache_read=cached[n], output=27 + n) for n in numbers]


def row(uuid, kind, *parts, **more):
    return {"sessionId": "s", "uuid": uuid, "type": kind, "message": {"parts": list(parts)}} | more


def test_each_request_is_billed_as_the_server_said():
    main, side = session_of(LOG), session_of(SUBAGENT)
    assert [request.usage for request in main.requests] == served(1, 2, 3, 4, 8)
    assert [request.usage for request in side.requests] == served(5, 6)
    assert {(each.model, each.reasoning) for each in main.requests + side.requests} == {("qwen3-coder-plus", 7)}
    assert (side.id, side.harness) == (main.id, "Qwen Code")
    assert bill(LOG)[:2] == bill(LOG, SUBAGENT)[:2] == (7, 6)


def test_results_are_what_the_model_saw():
    echo, missing, long, unread, _ = session_of(LOG).calls
    assert echo.output.startswith("Directory: (root)")
    assert (echo.body, echo.failed, echo.cut) == ("hello", False, False)
    assert missing.failed and missing.body.endswith("No such file or directory")
    assert long.cut and long.body.endswith("(numbers removed)")
    assert unread.failed


def test_the_stream_is_refused_by_name():
    with pytest.raises(axibench.AxibenchError, match="Qwen Code's standard output"):
        axibench.session(FIXTURES / "stream.jsonl")


@pytest.mark.parametrize(("total", "output"), [(130, 30), (120, 20)])
def test_the_total_tells_whether_thoughts_are_among_the_output(write, total, output):
    usage = {"promptTokenCount": 100, "candidatesTokenCount": 20, "thoughtsTokenCount": 10, "totalTokenCount": total}
    session = session_of(write("log.jsonl", json.dumps(row("a", "assistant", usageMetadata=usage))))
    assert session.requests[0].usage.output == output


def test_compactions_rewinds_and_a_call_id_given_twice(write):
    call = {"functionCall": {"id": "c", "name": "glob", "args": {}}}
    result = {"functionResponse": {"id": "c", "name": "glob", "response": {"output": "x"}}}
    payload = {"compressedHistory": [{"parts": [{"text": "so far"}]}]}
    records = [
        row("1", "assistant", call),
        row("2", "tool_result", result),
        row("3", "system", subtype="rewind", parentUuid="2"),
        row("4", "assistant", call),
        row("5", "tool_result", result),
        row("6", "system", subtype="rewind", parentUuid="2"),
        row("7", "assistant"),
        row("8", "system", subtype="chat_compression", systemPayload=payload),
        row("9", "assistant"),
    ]
    session = session_of(write("log.jsonl", lines(records + records)))
    assert [request.epoch for request in session.requests] == [0, 0, 1, 2]
    assert len({call.key for call in session.calls}) == 2
    assert [(each.voice, each.text) for each in session.passages] == [(Voice.SUMMARY, "so far")]


def test_the_runtime_folder_is_searched(tmp_path, monkeypatch):
    (chats := tmp_path / "projects" / "work" / "chats").mkdir(parents=True)
    monkeypatch.setenv("QWEN_RUNTIME_DIR", str(tmp_path))
    assert Qwen.folders() == [str(chats)]
