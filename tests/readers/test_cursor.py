import pytest

import axibench
from axibench.model.errors import AxibenchError
from axibench.model.session import Voice
from axibench.readers.transcripts.cursor import Cursor
from axibench.readers.transcripts.log import read_log
from tests.readers.billed import totals
from tests.readers.recorded import FIXTURES, TOKENS, assert_corpus_totals, records_of, saved, tokens
from tests.support import needs_shared

LOG = FIXTURES / "cursor" / "stream.jsonl"
*EVENTS, RESULT = records_of(LOG)
TOTAL = {"input": 900, "cache_write": 100, "cache_read": 4000, "output": 70}


@needs_shared
def test_the_corpus_totals():
    assert_corpus_totals("cursor")


def test_a_total_is_billed_and_the_number_of_requests_is_unknown():
    assert totals(LOG) == {"requests": None, "tool_calls": 4, **TOTAL}


def test_without_a_total_nothing_is_billed(tmp_path):
    assert tokens(saved(tmp_path / "a.jsonl", EVENTS)) == dict.fromkeys(TOKENS)


def test_a_resumed_run_adds_its_total_and_a_copy_does_not(tmp_path):
    resumed = saved(tmp_path / "resumed.jsonl", [*EVENTS, RESULT | {"request_id": "run-2"}])
    copy = saved(tmp_path / "copy.jsonl", [*EVENTS, RESULT])
    assert tokens(LOG, resumed, copy) == {name: 2 * count for name, count in TOTAL.items()}


def test_results_and_turns():
    (session,) = read_log(str(LOG)).sessions
    status, missing, read, glob = session.calls
    assert (status.invocation.name, status.arguments, status.output) == ("git status", ("git status",), "clean\n")
    assert (missing.output, missing.failed) == ("no such file\n", True)
    assert (read.output, read.cut) == ("alpha\n", True)
    assert "a.txt" in glob.output
    assert [call.request for call in session.calls] == [0, 0, 1, 1]
    replies = [(each.text, each.request) for each in session.passages if each.voice is Voice.REPLY]
    assert replies == [("Looking.", 0), ("Done.", 2)]


def test_claude_codes_stream_is_not_claimed():
    assert not Cursor.recognises({"type": "system", "subtype": "init", "apiKeySource": "none", "tools": ["Bash"]})


def test_a_saved_transcript_is_refused_with_the_reason(tmp_path):
    line = {"role": "user", "message": {"content": [{"type": "text", "text": "Run the checks."}]}}
    with pytest.raises(AxibenchError, match=r"Cursor.*no tool results and no usage"):
        axibench.session(saved(tmp_path / "a.jsonl", [line]))
