import json

import pytest

import axibench
from axibench.model.errors import AxibenchError
from axibench.readers.transcripts.log import read_log
from tests.readers.billed import totals
from tests.readers.recorded import FIXTURES, assert_corpus_totals, saved, served, tokens_served
from tests.support import SHARED, needs_shared

LOG = FIXTURES / "cline" / "session.messages.json"
USAGES = served("cline")["usage"]
WHOLE = {"requests": 4, "tool_calls": 4, **tokens_served(USAGES)}


def document():
    return json.loads(LOG.read_text("utf-8"))


@needs_shared
def test_the_corpus_totals():
    assert_corpus_totals("cline")


@needs_shared
def test_a_result_that_is_a_list_is_counted():
    (session,) = read_log(str(SHARED / "faults" / "logs" / "cline.json")).sessions
    (call,) = session.calls
    assert call.invocation.program == "cat"
    assert call.body.endswith("line number 299 of the file")


def test_the_bill_is_what_was_served(tmp_path):
    assert totals(LOG) == totals(LOG, saved(tmp_path / "copy.json", [document()])) == WHOLE


def test_results_are_what_the_model_was_sent():
    (session,) = read_log(str(LOG)).sessions
    echo, both, long, _ = session.calls
    assert {call.id: len(call.output) for call in (echo, both, long)} == served("cline")["result_lengths"]
    assert echo.body == "alpha\nbeta\n"
    assert both.invocation.commands == (("seq", "3"), ("ls", "missing"))
    assert [call for call in session.calls if call.failed] == [both]
    assert [call for call in session.calls if call.cut] == [long]


def test_a_turn_with_one_sum_is_a_total_and_a_subagent_adds_its_own(tmp_path):
    logs = []
    for agent in ("lead", "subagent"):
        file = document() | {"agent": agent}
        replies = [message for message in file["messages"] if message["role"] == "assistant"]
        metrics = [reply.pop("metrics") for reply in replies]
        replies[-1]["metrics"] = {name: sum(each[name] for each in metrics) for name in metrics[0]}
        for reply in replies:
            reply["id"] += agent
        logs.append(saved(tmp_path / f"{agent}.json", [file]))
    (session,) = read_log(str(logs[0])).sessions
    assert not any(request.usage for request in session.requests)
    assert totals(logs[0]) == WHOLE
    assert totals(*logs) == {name: 2 * count for name, count in WHOLE.items()}


def test_a_file_that_was_cut_off_keeps_its_whole_messages(tmp_path):
    log = tmp_path / "cut.json"
    log.write_text(LOG.read_text("utf-8")[:20_000], "utf-8")
    assert totals(log) == {"requests": 3, "tool_calls": 3, **tokens_served(USAGES[:3])}


def test_a_later_version_is_refused(tmp_path):
    with pytest.raises(AxibenchError, match="only version 1"):
        axibench.session(saved(tmp_path / "a.json", [document() | {"version": 2}]))


@pytest.mark.parametrize(
    "entry",
    [
        {"ts": 1, "type": "say", "say": "api_req_started", "text": '{"tokensIn":5}'},
        {"role": "user", "content": [{"type": "text", "text": "<environment_details>\n</environment_details>"}]},
    ],
)
def test_a_task_folder_is_refused_by_name(tmp_path, entry):
    with pytest.raises(AxibenchError, match="Roo Code"):
        axibench.session(saved(tmp_path / "task.json", [[entry]]))
