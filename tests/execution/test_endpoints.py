import json
import os
import secrets
import socket
import subprocess
import sys
import threading
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from axibench.execution.endpoints import Endpoint, choose, output_limit
from axibench.model.chat import EndpointError, Fault, Message, Provider, Role, Stop, Tool
from axibench.model.errors import UsageError
from axibench.model.session import Usage
from tests.scripted_model import Finish, ScriptedModel, Tokens, ToolCall, Turn, canned

HELLO = [Message(Role.USER, "Hello")]
AT_ONCE = {"retry-after-ms": "1"}


@pytest.fixture(autouse=True)
def no_real_keys(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)


@pytest.fixture(params=list(Provider))
def provider(request):
    return request.param


@pytest.fixture
def key(monkeypatch):
    made_up = secrets.token_hex(12)
    monkeypatch.setenv("PAIRED", made_up)
    return made_up


def opened(server, provider, key_env=None, **options):
    return Endpoint(choose("m", provider, server.url + "/v1", key_env), **options)


def ask(provider, *turns, key_env=None, retries=0):
    with ScriptedModel(canned(turns)) as server, opened(server, provider, key_env, retries=retries) as endpoint:
        return endpoint.ask(HELLO, max_tokens=9)


def failure(provider, *turns, **options):
    with pytest.raises(EndpointError) as caught:
        ask(provider, *turns, **options)
    return caught.value


def test_a_reply_has_its_text_and_what_was_billed(provider):
    reply = ask(provider, Turn("Hi", usage=Tokens(input=5, cache_write=7, cache_read=11, output=3)))
    assert (reply.text, reply.stop, reply.usage) == ("Hi", Stop.FINISHED, Usage(5, 7, 11, 3))


def test_early_ends_and_a_missing_usage_are_told_apart(provider):
    assert ask(provider, Turn("", finish=Finish.CUT_OFF)).stop is Stop.CUT_OFF
    assert ask(provider, Turn("No", finish=Finish.REFUSED)).stop is Stop.REFUSED
    for turn in (Turn("Hi", reports_usage=False), Turn("Hi", usage=Tokens()), Turn("Hi", usage=Tokens(input=-1))):
        reply = ask(provider, turn)
        assert (reply.text, reply.usage) == ("Hi", None)


@pytest.mark.parametrize(
    "raw", ["", "<html>", '{"content": [', "[]", "null", '{"choices": [], "content": 1}', '{"error": {"message": "x"}}']
)
def test_a_success_without_a_reply_is_an_error(provider, raw):
    error = failure(provider, Turn(raw=raw))
    assert (error.fault, error.retryable) == (Fault.BROKEN_REPLY, True)


@pytest.mark.parametrize(
    ("status", "fault", "requests"),
    [
        (400, Fault.REJECTED, 1),
        (401, Fault.KEY, 1),
        (402, Fault.NO_CREDIT, 1),
        (404, Fault.NOT_FOUND, 1),
        (429, Fault.RATE_LIMIT, 3),
        (500, Fault.SERVER, 3),
        (529, Fault.SERVER, 3),
    ],
)
def test_only_what_can_pass_is_retried(provider, status, fault, requests):
    with (
        ScriptedModel(canned([Turn("no", status=status, headers=AT_ONCE)])) as server,
        opened(server, provider, retries=2) as endpoint,
        pytest.raises(EndpointError) as caught,
    ):
        endpoint.ask(HELLO, max_tokens=9)
    assert (caught.value.fault, len(server.exchanges)) == (fault, requests)
    assert caught.value.fatal == (status in (401, 402, 404))


def test_a_rate_limit_is_waited_out(provider):
    assert ask(provider, Turn(status=429, headers=AT_ONCE), Turn("Hi"), retries=1).text == "Hi"


def test_no_answer(provider):
    assert failure(provider, Turn(hangs_up=True)).fault is Fault.CONNECTION
    done = threading.Event()
    with ScriptedModel(lambda _: Turn(str(done.wait(5)))) as server:
        with opened(server, provider, timeout=0.1, retries=0) as endpoint, pytest.raises(EndpointError) as caught:
            endpoint.ask(HELLO, max_tokens=9)
        done.set()
    assert caught.value.fault is Fault.TIMEOUT
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        target = choose("m", provider, f"http://127.0.0.1:{silent.getsockname()[1]}")
        with Endpoint(target, retries=0) as endpoint, pytest.raises(EndpointError) as caught:
            endpoint.ask(HELLO, max_tokens=9)
    assert caught.value.fault is Fault.UNREACHABLE


@pytest.mark.parametrize("key_env", [None, "PAIRED"])
def test_a_base_url_gets_nothing_from_the_environment_but_its_own_key(provider, key, key_env, monkeypatch):
    private = secrets.token_hex(12)
    for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{provider.name}_{name}", private)
    monkeypatch.setenv(f"{provider.name}_CUSTOM_HEADERS", f"X-Team: {private}\nAuthorization: {private}")
    with ScriptedModel(canned([Turn("Hi")])) as server, opened(server, provider, key_env) as endpoint:
        endpoint.ask(HELLO, max_tokens=9)
    headers = server.exchanges[0].prompt.headers
    assert private not in str(headers)
    assert headers.get("authorization") == (f"Bearer {key}" if key_env else None)


@pytest.mark.parametrize("has_key", [True, False])
def test_the_sdks_own_pair_of_variables(provider, key, has_key, monkeypatch):
    with ScriptedModel(canned([Turn("Hi")])) as server:
        monkeypatch.setenv(f"{provider.name}_BASE_URL", server.url)
        if has_key:
            monkeypatch.setenv(f"{provider.name}_API_KEY", f"{key}\r\n")
        with Endpoint(choose("m", provider)) as endpoint:
            endpoint.ask(HELLO, max_tokens=9)
    assert server.exchanges[0].prompt.headers.get("authorization") == (f"Bearer {key}" if has_key else None)


def test_neither_a_redirect_nor_a_proxy_takes_a_local_request_elsewhere(provider, key, monkeypatch):
    with ScriptedModel(canned([Turn("Hi")])) as other:
        monkeypatch.setenv("http_proxy", other.url)
        monkeypatch.setenv("no_proxy", "")
        moved = Turn(status=307, headers={"Location": other.url + "/v1/messages"})
        assert failure(provider, moved, key_env="PAIRED").fault is Fault.REDIRECT
    assert other.exchanges == []


def test_an_echoed_key_is_masked(provider, key):
    for turn in (Turn(key, status=401), Turn(f"bad {key}", status=400), Turn(raw="x" * 290 + key)):
        error = failure(provider, turn, key_env="PAIRED")
        assert key[:8] not in "".join(traceback.format_exception(error))
        assert error.__context__ is None
    assert key not in repr(ask(provider, Turn(key, (ToolCall("run", {key: [key]}),)), key_env="PAIRED"))


def test_a_placeholder_key_does_not_change_an_answer(provider, monkeypatch):
    monkeypatch.setenv("PAIRED", "ollama")
    assert ask(provider, Turn("ollama"), key_env="PAIRED").text == "ollama"


def test_rejected_parameters_are_changed_once():
    def script(prompt):
        for name in ("max_tokens", "temperature"):
            if name in prompt.body:
                return Turn(status=400, raw=json.dumps({"error": {"message": "Unsupported", "param": name}}))
        return Turn(str(prompt.body["max_completion_tokens"]))

    with ScriptedModel(script) as server, opened(server, "openai") as endpoint:
        assert [endpoint.ask(HELLO, max_tokens=9, temperature=0).text for _ in range(2)] == ["9", "9"]
    assert [each.turn.status for each in server.exchanges] == [400, 400, 200, 200]


def test_reasoning_gets_room_and_is_not_the_answer():
    assert output_limit(choose("gpt-4o"), 50) == 50
    assert all(output_limit(choose(name), 50) > 1000 for name in ("o3", "openai/gpt-5-mini", "Qwen3:8b"))
    assert ask("openai", Turn("<think>3 or 4?</think>\n4")).text == "4"


def test_a_conversation_with_tools(provider):
    calls = (ToolCall("run", {"line": "ls"}), ToolCall("run", {"line": "pwd"}))
    tools = [Tool("run", "Runs a line.", {"type": "object"})]
    messages = [Message(Role.SYSTEM, "Be brief."), *HELLO]
    with ScriptedModel(canned([Turn(calls=calls), Turn("Done")])) as server, opened(server, provider) as endpoint:
        reply = endpoint.ask(messages, tools, max_tokens=9)
        results = [Message(Role.TOOL, call.arguments["line"], call_id=call.id) for call in reply.calls]
        assert endpoint.ask([*messages, reply.message, *results], tools, max_tokens=9).text == "Done"
    first, second = server.exchanges
    assert reply.stop is Stop.TOOL_USE
    assert [each.role for each in second.prompt.messages] == ["system", "user", "assistant", "tool", "tool"]
    assert second.prompt.messages[2].calls == first.turn.calls
    assert (second.prompt.tools, second.prompt.results) == (("run",), ["ls", "pwd"])
    assert "cache_control" not in str(second.prompt.body)


def test_anthropic_gets_the_last_four_cache_points():
    with ScriptedModel(canned([Turn("Hi")])) as server, opened(server, "anthropic") as endpoint:
        endpoint.ask([Message(Role.USER, text, cache=text != "f") for text in "abcdef"], max_tokens=9)
    (message,) = server.exchanges[0].prompt.body["messages"]
    assert [block["text"] for block in message["content"] if "cache_control" in block] == list("bcde")


def test_threads_ask_at_once_and_keep_their_connections(provider):
    together = threading.Barrier(8, timeout=10)

    def echo(prompt):
        together.wait()
        return Turn(prompt.messages[0].text)

    texts = [str(number) for number in range(48)]
    with (
        ScriptedModel(echo) as server,
        opened(server, provider, concurrency=12) as model,
        ThreadPoolExecutor(12) as pool,
    ):
        assert list(pool.map(lambda text: model.ask([Message(Role.USER, text)], max_tokens=9).text, texts)) == texts
    assert len({each.prompt.port for each in server.exchanges}) < len(texts) / 2


def test_the_name_chooses_the_provider():
    assert choose("claude-sonnet-4-6").address == "https://api.anthropic.com"
    assert choose("o3").address == "https://api.openai.com/v1"
    assert choose("anthropic/claude-sonnet-4.6", base_url="http://localhost/v1").provider is Provider.OPENAI
    with pytest.raises(UsageError, match="who serves"):
        Endpoint(choose("llama3"))
    with pytest.raises(EndpointError, match="OPENAI_API_KEY is not set"):
        Endpoint(choose("gpt-4o"))


@pytest.mark.parametrize(
    "options",
    [
        {"base_url": "localhost:80/hidden"},
        {"base_url": "http://localhost:hidden"},
        {"base_url": "http://me:hidden@localhost"},
        {"base_url": "http://localhost?key=hidden"},
        {"base_url": "http://localhost", "key_env": "a-hidden-key"},
        {"key_env": "hidden"},
        {"provider": "other"},
    ],
)
def test_bad_options_are_refused_without_repeating_a_secret(options):
    with pytest.raises(UsageError) as caught:
        choose("m", **options)
    assert "hidden" not in str(caught.value)


def test_choosing_imports_no_sdk():
    code = "import sys; from axibench.execution.endpoints import choose; choose('o3'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {"openai", "anthropic", "httpx2"}.isdisjoint(loaded)
