import json
from pathlib import Path

import pytest

from axibench.model.session import Usage, Voice
from axibench.readers.transcripts.log import read_log
from tests.support import SHARED, needs_shared

FIXTURES = Path(__file__).parent / "fixtures" / "mini_swe_agent"
SERVED = [  # by the scripted model. The second reply has no command, and version 2 drops it from its messages
    Usage(input=700, output=40),
    Usage(input=90, cache_read=640, output=15),
    Usage(input=160, cache_read=704, output=30),
    Usage(input=5200, cache_read=832, output=25),
    Usage(input=60, cache_read=6016, output=20),
]


def read(tmp_path, messages):
    path = tmp_path / "run.traj.json"
    path.write_text(json.dumps({"trajectory_format": "mini-swe-agent-1", "messages": messages}))
    (session,) = read_log(str(path)).sessions
    return session


@pytest.mark.parametrize("name", ["v1.json", "chat.json", "responses.json"])
def test_a_recorded_run_has_what_the_model_served(name):
    log = read_log(str(FIXTURES / name))
    (session,) = log.sessions
    assert (log.skipped_lines, log.unpaired) == (0, None)
    assert [request.usage for request in session.requests] == SERVED
    assert session.requests[0].reasoning == 10
    assert all(each.model.endswith("gpt-5.1") and each.provider == "openai" and each.time for each in session.requests)

    listing, long, missing, submission = session.calls
    assert [call.request for call in session.calls] == [0, 2, 3, 4]
    assert listing.body == "a.py\nb.py\n"
    assert "returncode" in listing.output
    assert [call for call in session.calls if call.cut] == [long]
    numbers = "".join(f"{number}\n" for number in range(1, 2401))
    assert long.body == f"{numbers[:5000]}\n{numbers[-5000:]}"
    assert [call for call in session.calls if call.failed] == [missing]
    assert submission.output == ""
    assert session.passages[0].text == "List the files."
    assert not any("seq 1" in each.text for each in session.passages if each.voice is Voice.REPLY)


def test_anthropics_cache_writes_are_taken_out_of_litellms_prompt_count(tmp_path):
    usage = {
        "prompt_tokens": 1000,
        "completion_tokens": 5,
        "prompt_tokens_details": {"cached_tokens": 600},
        "cache_creation_input_tokens": 390,
    }
    session = read(tmp_path, [{"role": "assistant", "content": "Hi.", "extra": {"response": {"usage": usage}}}])
    assert session.requests[0].usage == Usage(input=10, cache_write=390, cache_read=600, output=5)


def test_a_command_in_an_unknown_markup_still_has_its_result(tmp_path):
    result = "<returncode>0</returncode>\n<output>\na.py\n</output>"
    session = read(tmp_path, [{"role": "assistant", "content": "RUN ls"}, {"role": "user", "content": result}])
    assert [(call.invocation.name, call.output) for call in session.calls] == [("bash", result)]
    assert session.requests[0].usage is None


@needs_shared
def test_a_trajectory_is_not_taken_for_a_message_array():
    (session,) = read_log(str(SHARED / "faults" / "logs" / "mini.json")).sessions
    (call,) = session.calls
    assert (session.harness, call.invocation.name, len(call.body.splitlines())) == ("mini-swe-agent", "cat", 300)
