import json
import shutil
from pathlib import Path

import pytest

import axibench
from axibench.model.errors import AxibenchError
from axibench.model.session import Usage, Voice
from axibench.readers.transcripts.gemini import Gemini
from axibench.readers.transcripts.log import read_log
from tests.logs import lines
from tests.support import CORPUS, needs_shared

FIXTURES = Path(__file__).parent / "fixtures" / "gemini"
(LOG,) = FIXTURES.glob("chats/*.jsonl")
(SUBAGENT,) = FIXTURES.glob("chats/*/*.jsonl")
BILL = ("requests", "tool_calls", "input", "cache_write", "cache_read", "output")
HEADER = {"sessionId": "s", "projectHash": "p"}


def bill(*logs):
    (totals,) = axibench.session(*logs).tables["totals"]
    return tuple(totals[name] for name in BILL)


def session_of(path):
    log = read_log(str(path))
    assert log.skipped_lines == 0
    (session,) = log.sessions
    return session


def prompt(id, text="go"):
    return {"id": id, "type": "user", "content": [{"text": text}]}


def reply(id, response=None, **more):
    message = {
        "id": id,
        "type": "gemini",
        "model": "gemini-2.5-pro",
        "content": "",
        "tokens": {"input": 9, "output": 1},
    }
    if response is not None:
        result = [{"functionResponse": {"id": "c", "response": response}}]
        message["toolCalls"] = [{"id": "c", "name": "run_shell_command", "args": {"command": "ls"}, "result": result}]
    return message | more


def test_the_bill_is_what_the_server_returned_with_the_subagent():
    # The server's nth answer had 5000 + 500n of prompt, 4000 cached after the first, 20 + n candidates and 7 thoughts.
    assert bill(LOG) == bill(LOG, SUBAGENT, LOG) == (10, 7, 77500 - 36000, 0, 36000, 255 + 70)
    assert session_of(SUBAGENT).id == session_of(LOG).id


def test_results_are_what_the_model_saw():
    echo, missing, long, unread, _ = session_of(LOG).calls
    assert echo.output.startswith("<untrusted_context>\nOutput: hello\n")
    assert (echo.invocation.name, echo.body, echo.failed, echo.cut) == ("echo", "hello", False, False)
    assert missing.failed and missing.body.endswith("No such file or directory")
    assert long.cut and long.body.startswith("1\n")
    assert unread.failed and unread.output.startswith("File not found")


def test_passages_are_read_once():
    spoken = [(each.voice, each.request) for each in session_of(LOG).passages if each.voice != Voice.REASONING]
    assert spoken == [(Voice.REMINDER, -1), (Voice.PROMPT, -1), (Voice.REPLY, 4), (Voice.PROMPT, 4), (Voice.REPLY, 5)]


@pytest.mark.parametrize("indent", [None, 2])
def test_the_older_single_object_reads_the_same(write, indent):
    header, *records = map(json.loads, LOG.read_text().splitlines())
    messages = {record["id"]: record for record in records if "id" in record}
    older = write("older.json", json.dumps(header | {"messages": list(messages.values())}, indent=indent))
    assert session_of(older) == session_of(LOG)


@pytest.mark.parametrize(
    ("change", "epoch"),
    [
        ([{"$rewindTo": "u1"}], 1),
        ([{"$rewindTo": "u2"}], 0),
        ([{"$set": {"messages": [prompt("u1"), reply("a", {"output": "masked"})]}}], 0),
        (
            [{"$set": {"messages": [prompt("s", "<state_snapshot>"), {"id": "k", "type": "gemini", "content": "ok"}]}}],
            1,
        ),
        ([prompt("s", "<state_snapshot>"), {"$patch": {"removeIds": ["u1", "a"]}}], 1),
    ],
)
def test_what_leaves_the_context_stays_on_the_bill(write, change, epoch):
    records = [HEADER, prompt("u1"), reply("a", {"output": "seen"}), prompt("u2"), reply("b"), *change, reply("c")]
    session = session_of(write("log.jsonl", lines(records)))
    assert [request.epoch for request in session.requests] == [0, 0, epoch]
    assert [call.output for call in session.calls] == ["seen"]


def test_a_result_of_another_shape_and_usage_that_comes_late_or_never(write):
    records = [HEADER, reply("a", tokens=None), reply("a", {"rows": [1]}), reply("b", tokens=None, content="hi")]
    session = session_of(write("log.jsonl", lines(records)))
    assert [request.usage for request in session.requests] == [Usage(input=9, output=1), None]
    assert json.loads(session.calls[0].output) == {"rows": [1]}


def test_a_result_whose_call_is_missing_is_kept(write):
    lost = {"id": "u", "type": "user", "content": [{"functionResponse": {"id": "x", "response": {"output": "kept"}}}]}
    (call,) = session_of(write("log.jsonl", lines([HEADER, reply("a"), lost]))).calls
    assert (call.orphan, call.output) == (True, "kept")


def test_a_commands_own_words_are_not_its_status(write):
    output = "Output: Exit Code: 3\nError: mine\nProcess Group PGID: 7"
    (call,) = session_of(write("log.jsonl", lines([HEADER, reply("a", {"output": output})]))).calls
    assert (call.body, call.failed) == ("Exit Code: 3\nError: mine", False)


def test_standard_output_is_refused_by_name():
    with pytest.raises(AxibenchError, match="Gemini CLI's standard output"):
        axibench.session(FIXTURES / "stream.jsonl")


def test_only_chats_are_searched(tmp_path, monkeypatch):
    chats = shutil.copytree(LOG.parent, tmp_path / ".gemini" / "tmp" / "work" / "chats")
    monkeypatch.setenv("GEMINI_CLI_HOME", str(tmp_path))
    assert Gemini.folders() == [str(chats)]


@needs_shared
def test_the_corpus_totals():
    rows = map(json.loads, (CORPUS / "harness-totals.jsonl").read_text().splitlines())
    expected = {row["file"]: tuple(row[name] for name in BILL) for row in rows if "gemini" in row["file"]}
    assert expected and {file: bill(CORPUS / file) for file in expected} == expected
