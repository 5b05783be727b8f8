import json
from pathlib import Path

import pytest

from axibench.model.errors import UnreadableLog
from axibench.model.session import Usage, Voice
from axibench.readers.transcripts.log import read_log

FIXTURE = Path(__file__).parent / "fixtures" / "atif" / "trajectory.json"


@pytest.fixture
def trajectory():
    return json.loads(FIXTURE.read_text())


def read(tmp_path, trajectory):
    path = tmp_path / "trajectory.json"
    path.write_text(json.dumps(trajectory))
    return read_log(str(path)).sessions


def test_requests_add_up_to_the_final_metrics(trajectory):
    main, subagent = read_log(str(FIXTURE)).sessions
    usages, totals = [request.usage for request in main.requests], trajectory["final_metrics"]
    assert sum(usage.context for usage in usages) == totals["total_prompt_tokens"]
    assert sum(usage.cache_read for usage in usages) == totals["total_cached_tokens"]
    assert sum(usage.output for usage in usages) == totals["total_completion_tokens"]
    assert usages[0] == Usage(input=100, cache_write=900, output=50)
    assert [request.epoch for request in main.requests] == [0, 0, 0, 1]
    assert (main.total, main.stated_usd, subagent.stated_usd) == (None, 0.02, None)
    assert (subagent.id, subagent.requests[0].model) == ("run-1", "claude-haiku-4-5")


def test_results_are_paired_within_their_step():
    main, _ = read_log(str(FIXTURE)).sessions
    assert [(call.arguments[0], call.output, call.failed) for call in main.calls] == [
        ("gh issue list", "7 Crash on start", False),
        ("cat notes.txt", "No such file", True),
        ("cd src\n", "", False),
        ("git status\n", "nothing to commit", False),
        ("Explain 7", "A null path.", False),
        ("date", "Sunday", False),
    ]
    assert main.calls[3].invocation.name == "git status"
    assert len({call.key for call in main.calls}) == len(main.calls)
    assert [each.voice for each in main.passages] == [Voice.PROMPT, Voice.REASONING, Voice.SUMMARY, Voice.REPLY]


def test_without_metrics_for_its_steps_it_has_only_a_total(tmp_path, trajectory):
    for step in trajectory["steps"]:
        step.pop("metrics", None)
    main, _ = read(tmp_path, trajectory)
    assert {request.usage for request in main.requests} == {None}
    assert [charge.usage for charge in main.total.charges] == [Usage(input=2100, cache_read=2000, output=125)]


def test_a_copy_has_the_same_ids_and_another_document_of_the_run_has_not(tmp_path, trajectory):
    def ids(sessions):
        return {request.id for request in sessions[0].requests}

    original = ids(read_log(str(FIXTURE)).sessions)
    assert ids(read(tmp_path, trajectory)) == original
    trajectory["steps"][1]["message"] = "Go on."
    assert ids(read(tmp_path, trajectory)).isdisjoint(original)


def test_copied_context_is_not_counted_again(tmp_path, trajectory):
    step = trajectory["steps"][2]
    step["is_copied_context"] = True
    del step["metrics"]
    main, _ = read(tmp_path, trajectory)
    assert [request.inherited for request in main.requests] == [True, False, False, False]
    assert len(main.calls) == 4


def test_sidechain_steps_are_a_context_of_their_own(tmp_path, trajectory):
    trajectory["steps"][3]["extra"] = {"is_sidechain": True, "agent_id": "a1"}
    assert [len(session.requests) for session in read(tmp_path, trajectory)] == [3, 1, 1]


def test_a_step_from_an_unknown_source_is_refused(tmp_path, trajectory):
    trajectory["steps"][2]["source"] = "assistant"
    with pytest.raises(UnreadableLog, match="step 3"):
        read(tmp_path, trajectory)


def test_a_stated_cost_that_is_no_amount_is_unknown(tmp_path, trajectory):
    trajectory["final_metrics"]["total_cost_usd"] = float("nan")
    assert read(tmp_path, trajectory)[0].stated_usd is None
