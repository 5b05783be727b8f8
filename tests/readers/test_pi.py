import json
from pathlib import Path

import pytest

from axibench.model.session import Voice
from axibench.readers.transcripts.log import read_log
from tests.readers.billed import corpus_totals, served, totals
from tests.support import CORPUS, needs_shared

FIXTURES = Path(__file__).parent / "fixtures" / "pi"
SESSION = FIXTURES / "session.jsonl"


@pytest.fixture
def entries():
    return [json.loads(line) for line in SESSION.read_text().splitlines()]


@pytest.fixture
def saved(write):
    return lambda entries: str(write("session.jsonl", "\n".join(map(json.dumps, entries))))


def answer(id, parent, **fields):
    message = {"role": "assistant", "model": "gpt-5", "content": [{"type": "text", "text": id}], "usage": {"input": 9}}
    return {"type": "message", "id": id, "parentId": parent, "message": message | fields}


def test_the_bill_is_what_the_server_returned_though_a_fork_and_the_stream_repeat_it():
    assert totals(FIXTURES) == served(FIXTURES) | {"tool_calls": 4}


def test_the_stream_reads_as_the_file_does():
    assert read_log(str(FIXTURES / "stream.jsonl")) == read_log(str(SESSION))


def test_results_are_what_the_model_saw():
    (session,) = read_log(str(SESSION)).sessions
    fruit, missing, long, silent = session.calls
    assert (fruit.output, fruit.failed, fruit.cut) == ("apple\npear\n", False, False)
    assert missing.failed and missing.output == missing.body + "\n\nCommand exited with code 2"
    assert long.cut and "Full output" in long.output and long.body.isspace()
    assert (silent.output, silent.body) == ("(no output)", "")
    assert [each.voice for each in session.passages] == [Voice.PROMPT, Voice.REASONING, Voice.REPLY]


def test_every_branch_is_billed_and_holds_only_its_own_past(entries, saved):
    first_result = next(each for each in entries if each.get("message", {}).get("role") == "toolResult")
    path = saved([*entries, answer("other", first_result["id"])])
    trunk, branch = read_log(path).sessions
    assert (len(trunk.calls), len(branch.calls), len(branch.requests)) == (4, 1, 2)
    before = totals(SESSION)
    assert totals(path) == before | {"requests": before["requests"] + 1, "input": before["input"] + 9}


def test_version_1_is_a_line(entries, saved):
    header, *rest = entries
    del header["version"]
    for entry in rest:
        del entry["id"], entry["parentId"]
    assert read_log(saved([header, *rest])) == read_log(str(SESSION))


@pytest.mark.parametrize(("usage", "epochs"), [(None, [0, 0, 1]), ({"input": 7}, [0, 0, 0, 1])])
def test_a_compaction_ends_the_context_and_is_billed_where_pi_says(entries, saved, usage, epochs):
    compaction = {"type": "compaction", "id": "c", "parentId": "b", "summary": "So far", "usage": usage}
    refused = answer("d", "c", content=[], usage={"input": 0}, stopReason="error")
    log = [entries[0], answer("a", None), answer("b", "a"), compaction, refused, answer("e", "d")]
    (session,) = read_log(saved(log)).sessions
    assert [each.epoch for each in session.requests] == epochs
    assert {each.model for each in session.requests} == {"gpt-5"}
    assert [each.text for each in session.passages if each.voice is Voice.SUMMARY] == ["So far"]


@needs_shared
@pytest.mark.parametrize("file", ["harnesses/pi/long.jsonl", "harnesses/pi/retry.jsonl"])
def test_the_corpus_totals(file):
    assert totals(CORPUS / file) == corpus_totals(file)
