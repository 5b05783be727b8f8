import json
from http.client import HTTPConnection

import pytest

from axibench.model.session import Usage
from axibench.model.usage import api_usage
from tests.scripted_model import ScriptedModel, Tokens, ToolCall, Turn, canned

ANSWERED = {
    "messages": {
        "messages": [{"role": "user", "content": [{"type": "tool_result", "tool_use_id": "1", "content": "a"}]}]
    },
    "chat/completions": {"messages": [{"role": "tool", "tool_call_id": "1", "content": "a"}]},
    "responses": {"input": [{"type": "function_call_output", "call_id": "1", "output": "a"}]},
}


def post(model, path, **more):
    connection = HTTPConnection(*model.server_address)
    try:
        connection.request("POST", f"/v1/{path}", json.dumps({"model": "m", **ANSWERED[path], **more}))
        return connection.getresponse().read().decode()
    finally:
        connection.close()


@pytest.mark.parametrize("path", ANSWERED)
def test_each_protocol_gives_the_same_prompt_and_usage(path):
    turn = Turn(
        "Hello.", (ToolCall("bash", {"command": "ls"}),), Tokens(input=1, cache_write=2, cache_read=3, output=4)
    )
    with ScriptedModel(canned([turn])) as model:
        plain, streamed = post(model, path), post(model, path, stream=True)
    assert api_usage(json.loads(plain)["usage"]) == Usage(input=1, cache_write=2, cache_read=3, output=4)
    assert [exchange.prompt.results for exchange in model.exchanges] == [["a"], ["a"]]
    assert model.exchanges[1].turn.calls[0].id in streamed


def test_a_fault_in_the_script_fails_the_test():
    with pytest.raises(ZeroDivisionError), ScriptedModel(lambda prompt: 1 / 0) as model:
        post(model, "responses")
