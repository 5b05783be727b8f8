import json

import pytest

from axibench.model.session import Usage, Voice
from axibench.readers.transcripts.log import read_log
from tests.logs import lines

PROMPT = {"role": "user", "content": "List the tasks"}
CALL = {"type": "function_call", "call_id": "c1", "name": "shell", "arguments": '{"command": "git status"}'}
RESULT = {"type": "function_call_output", "call_id": "c1", "output": "clean"}
REPLY = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "None."}]}
ITEMS = [PROMPT, CALL, RESULT, REPLY]
USAGE = {
    "input_tokens": 1000,
    "input_tokens_details": {"cached_tokens": 600, "cache_write_tokens": 300},
    "output_tokens": 50,
    "output_tokens_details": {"reasoning_tokens": 20},
}


def response(id, *output):
    fields = {"model": "gpt-5.5", "created_at": 1796119200, "service_tier": "flex", "usage": USAGE}
    return {"object": "response", "id": id, "output": output, **fields}


FORMS = {
    "an array": json.dumps(ITEMS, indent=1),
    "lines": lines(ITEMS),
    "a request's body": json.dumps({"model": "gpt-5.5", "input": ITEMS}, indent=1),
    "bodies that repeat the history": lines(
        [{"input": [PROMPT, CALL, RESULT]}, {"input": ITEMS}],
    ),
    "responses among items": lines([PROMPT, response("r1", CALL), RESULT, response("r2", REPLY)]),
}


@pytest.mark.parametrize("text", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_conversation(write, text):
    log = read_log(str(write("a.json", text)))
    (session,) = log.sessions
    assert (session.harness, len(session.requests), log.skipped_lines) == ("Responses API", 2, 0)
    assert [(each.invocation.name, each.request, each.output) for each in session.calls] == [("git status", 0, "clean")]
    assert [(each.voice, each.request) for each in session.passages] == [(Voice.PROMPT, -1), (Voice.REPLY, 1)]


def test_a_response_brings_its_bill(write):
    searched = response("r1", {"type": "web_search_call", "action": {"type": "search"}}, REPLY)
    ((request,),) = [each.requests for each in read_log(str(write("a.json", lines([searched] * 2)))).sessions]
    assert request.usage == Usage(input=100, cache_write=300, cache_read=600, output=50)
    assert (request.reasoning, request.service_tier, request.web_searches) == (20, "flex", 1)
    assert request.time == "2026-12-01T10:00:00"


def test_the_built_in_shell(write):
    printed = [{"stdout": "", "stderr": "no such file", "outcome": {"type": "exit", "exit_code": 2}}]
    items = [
        {"type": "shell_call", "call_id": "c1", "action": {"commands": ["ls missing"]}},
        {"type": "shell_call_output", "call_id": "c1", "output": printed},
    ]
    ((call,),) = [each.calls for each in read_log(str(write("a.json", lines(items)))).sessions]
    assert (call.invocation.name, call.output, call.failed) == ("ls", "no such file", True)
