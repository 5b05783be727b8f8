"""A model on localhost that says what a script tells it to, so that real agents and SDKs can run without a provider.

It speaks Anthropic messages, OpenAI chat completions and OpenAI responses, plain and streamed.

    with ScriptedModel(canned([Turn(calls=(ToolCall("bash", {"command": "ls"}),)), Turn("Done.")])) as model:
        ...  # point a client at model.url (Anthropic) or model.url + "/v1" (OpenAI)
    model.exchanges  # each request, its answer and the usage that was returned

As a program, it serves the turns in a JSON file for as long as a command runs, with its address in SCRIPTED_MODEL_URL:

    python tests/scripted_model.py turns.json --port 8099 --record served.jsonl -- agent ...

where turns.json is like [{"calls": [{"name": "bash", "arguments": {"command": "ls"}}]}, {"text": "Done."}].
"""

import argparse
import json
import os
import subprocess
import sys
import threading
import time
import uuid
from collections.abc import Callable
from enum import Enum
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import ClassVar, NamedTuple
from urllib.parse import urlsplit

CHARACTERS_PER_TOKEN = 4  # a rule of thumb: the counts only have to grow with the text


class ToolCall(NamedTuple):
    name: str
    arguments: dict
    id: str = ""  # the server makes one up if it is empty
    namespace: str = ""  # in OpenAI responses, the group of the tool, such as an MCP server


class Tokens(NamedTuple):
    input: int = 0  # neither read from the cache nor written to it
    cache_write: int = 0
    cache_read: int = 0
    output: int = 0  # with the reasoning
    reasoning: int = 0

    @property
    def context(self):
        return self.input + self.cache_write + self.cache_read


class Finish(Enum):
    """An early end of a plain Anthropic message or chat completion."""

    CUT_OFF = "cut-off"
    REFUSED = "refused"


class Turn(NamedTuple):
    """One answer of the model."""

    text: str = ""
    calls: tuple[ToolCall, ...] = ()
    usage: Tokens | None = None  # by default, estimated from the lengths of the request and the answer
    status: int = HTTPStatus.OK  # with any other, `text` is the message of an error
    finish: Finish | None = None
    headers: dict | None = None  # of the response, such as Retry-After
    raw: str | None = None  # a body to send in place of the protocol's
    reports_usage: bool = True
    hangs_up: bool = False  # closes the connection without a response


class Message(NamedTuple):
    role: str  # system, user, assistant or tool
    text: str
    calls: tuple[ToolCall, ...] = ()
    call_id: str = ""  # of the call that a tool's message answers


class Prompt(NamedTuple):
    """A request, in the same terms whatever its protocol."""

    protocol: str
    model: str
    messages: tuple[Message, ...]
    tools: tuple[str, ...]  # their names
    body: dict  # as it was sent
    headers: dict  # with names in lower case
    port: int  # the client's, which tells its connections apart

    @property
    def results(self):
        return [message.text for message in self.messages if message.role == "tool"]


class Exchange(NamedTuple):
    id: str  # of the response
    prompt: Prompt
    turn: Turn  # as it was sent, with its usage and the ids of its calls


def _new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:16]}"


def _text(content):
    if isinstance(content, list):
        return "\n".join(part["text"] for part in content if "text" in part)
    return content or ""


def _estimate(value):
    return 1 + len(json.dumps(value)) // CHARACTERS_PER_TOKEN


class AnthropicMessages:
    name = "anthropic"
    path = "/messages"
    finishes: ClassVar = {Finish.CUT_OFF: "max_tokens", Finish.REFUSED: "refusal"}

    def messages(self, body):
        if body.get("system"):
            yield Message("system", _text(body["system"]))
        for message in body["messages"]:
            blocks = message["content"] if isinstance(message["content"], list) else []
            for block in blocks:
                if block["type"] == "tool_result":
                    yield Message("tool", _text(block.get("content")), call_id=block["tool_use_id"])
            calls = [ToolCall(each["name"], each["input"], each["id"]) for each in blocks if each["type"] == "tool_use"]
            if (text := _text(message["content"])) or calls:
                yield Message(message["role"], text, tuple(calls))

    def response(self, exchange):
        turn = exchange.turn
        content = [{"type": "text", "text": turn.text}] if turn.text else []
        content += [
            {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments} for call in turn.calls
        ]
        return {
            "id": exchange.id,
            "type": "message",
            "role": "assistant",
            "model": exchange.prompt.model,
            "content": content,
            "stop_reason": self.finishes.get(turn.finish, "tool_use" if turn.calls else "end_turn"),
            "stop_sequence": None,
            "usage": {
                "input_tokens": turn.usage.input,
                "cache_creation_input_tokens": turn.usage.cache_write,
                "cache_read_input_tokens": turn.usage.cache_read,
                "output_tokens": turn.usage.output,
            },
        }

    def events(self, response):
        usage = response["usage"]
        opening = response | {"content": [], "stop_reason": None, "usage": usage | {"output_tokens": 1}}
        yield {"type": "message_start", "message": opening}
        for index, block in enumerate(response["content"]):
            if block["type"] == "text":
                empty, delta = {"text": ""}, {"type": "text_delta", "text": block["text"]}
            else:
                empty, delta = {"input": {}}, {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
            yield {"type": "content_block_start", "index": index, "content_block": block | empty}
            yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        stop = {"stop_reason": response["stop_reason"], "stop_sequence": None}
        yield {"type": "message_delta", "delta": stop, "usage": usage}
        yield {"type": "message_stop"}

    def stream(self, response):
        return "".join(map(_named_event, self.events(response)))


class ChatCompletions:
    name = "chat"
    path = "/chat/completions"
    finishes: ClassVar = {Finish.CUT_OFF: "length", Finish.REFUSED: "content_filter"}

    def messages(self, body):
        for message in body["messages"]:
            calls = tuple(
                ToolCall(call["function"]["name"], json.loads(call["function"]["arguments"]), call["id"])
                for call in message.get("tool_calls") or ()
            )
            yield Message(_role(message), _text(message.get("content")), calls, message.get("tool_call_id", ""))

    def response(self, exchange):
        turn = exchange.turn
        message = {"role": "assistant", "content": turn.text or None}
        finish = self.finishes.get(turn.finish, "tool_calls" if turn.calls else "stop")
        if turn.calls:
            message["tool_calls"] = [
                {"id": call.id, "type": "function", "function": _function(call)} for call in turn.calls
            ]
        return {
            "id": exchange.id,
            "object": "chat.completion",
            "created": int(time.time()),
            "model": exchange.prompt.model,
            "choices": [{"index": 0, "message": message, "finish_reason": finish}],
            "usage": _openai_usage(turn.usage, "prompt_tokens", "completion_tokens"),
        }

    def stream(self, response):
        (choice,) = response["choices"]
        delta = dict(choice["message"])
        if "tool_calls" in delta:
            delta["tool_calls"] = [call | {"index": index} for index, call in enumerate(delta["tool_calls"])]
        chunk = response | {"object": "chat.completion.chunk", "usage": None}
        chunks = [
            chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
            chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": choice["finish_reason"]}]},
            chunk | {"choices": [], "usage": response["usage"]},
        ]
        return "".join(f"data: {json.dumps(each)}\n\n" for each in chunks) + "data: [DONE]\n\n"


class Responses:
    name = "responses"
    path = "/responses"

    def messages(self, body):
        if body.get("instructions"):
            yield Message("system", body["instructions"])
        if isinstance(body["input"], str):
            yield Message("user", body["input"])
            return
        for item in body["input"]:
            if item.get("type") == "function_call":
                yield Message(
                    "assistant", "", (ToolCall(item["name"], json.loads(item["arguments"]), item["call_id"]),)
                )
            elif item.get("type") == "function_call_output":
                yield Message("tool", _text(item["output"]), call_id=item["call_id"])
            elif "role" in item:
                yield Message(_role(item), _text(item.get("content")))

    def response(self, exchange):
        turn = exchange.turn
        items = []
        if turn.text:
            content = [{"type": "output_text", "text": turn.text, "annotations": []}]
            items.append({"id": _new_id("msg"), "type": "message", "role": "assistant", "content": content})
        for call in turn.calls:
            item = {"id": _new_id("fc"), "type": "function_call", "call_id": call.id} | _function(call)
            items.append(item | {"namespace": call.namespace} if call.namespace else item)
        return {
            "id": exchange.id,
            "object": "response",
            "created_at": int(time.time()),
            "status": "completed",
            "model": exchange.prompt.model,
            "output": [item | {"status": "completed"} for item in items],
            "usage": _openai_usage(turn.usage, "input_tokens", "output_tokens"),
        }

    def events(self, response):
        yield {
            "type": "response.created",
            "response": response | {"status": "in_progress", "output": [], "usage": None},
        }
        for index, item in enumerate(response["output"]):
            added = {"type": "response.output_item.added", "output_index": index}
            place = {"item_id": item["id"], "output_index": index}
            if item["type"] == "message":
                (part,) = item["content"]
                place["content_index"] = 0
                yield added | {"item": item | {"status": "in_progress", "content": []}}
                yield place | {"type": "response.content_part.added", "part": part | {"text": ""}}
                yield place | {"type": "response.output_text.delta", "delta": part["text"], "logprobs": []}
                yield place | {"type": "response.output_text.done", "text": part["text"], "logprobs": []}
                yield place | {"type": "response.content_part.done", "part": part}
            else:
                yield added | {"item": item | {"status": "in_progress", "arguments": ""}}
                yield place | {"type": "response.function_call_arguments.delta", "delta": item["arguments"]}
                yield place | {"type": "response.function_call_arguments.done", "arguments": item["arguments"]}
            yield {"type": "response.output_item.done", "output_index": index, "item": item}
        yield {"type": "response.completed", "response": response}

    def stream(self, response):
        events = enumerate(self.events(response))
        return "".join(_named_event(event | {"sequence_number": number}) for number, event in events)


PROTOCOLS = (AnthropicMessages(), ChatCompletions(), Responses())


def _named_event(event):
    return f"event: {event['type']}\ndata: {json.dumps(event)}\n\n"


def _role(message):
    return "system" if message["role"] == "developer" else message["role"]


def _function(call):
    return {"name": call.name, "arguments": json.dumps(call.arguments)}


def _openai_usage(tokens, input_name, output_name):
    cache = {"cached_tokens": tokens.cache_read}
    if tokens.cache_write:
        cache["cache_write_tokens"] = tokens.cache_write
    return {
        input_name: tokens.context,
        f"{input_name}_details": cache,
        output_name: tokens.output,
        f"{output_name}_details": {"reasoning_tokens": tokens.reasoning},
        "total_tokens": tokens.context + tokens.output,
    }


def _prompt(protocol, body, headers, port):
    tools = [tool.get("function", tool) for tool in body.get("tools") or ()]
    names = tuple(tool.get("name") or tool["type"] for tool in tools)  # a provider's own tool may have only a type
    return Prompt(protocol.name, body["model"], tuple(protocol.messages(body)), names, body, headers, port)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"  # keeps connections alive
    disable_nagle_algorithm = True  # or the body would wait 40 ms for the headers to be acknowledged

    def do_POST(self):
        headers = {name.lower(): value for name, value in self.headers.items()}
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        path = urlsplit(self.path).path
        protocol = next((each for each in PROTOCOLS if path.endswith(each.path)), None)
        if protocol is None:
            self._refuse(HTTPStatus.NOT_FOUND, f"nothing is served at {path}")
            return
        try:
            exchange = self.server.answer(_prompt(protocol, json.loads(sent), headers, self.client_address[1]))
        except Exception as error:  # a fault of the test. Clients do not retry a 400, and `__exit__` raises it
            self.server.faults.append(error)
            self._refuse(HTTPStatus.BAD_REQUEST, repr(error))
            return
        turn = exchange.turn
        if turn.hangs_up:
            self.close_connection = True
        elif turn.raw is not None:
            self._send(turn.status, "application/json", turn.raw, turn.headers)
        elif turn.status != HTTPStatus.OK:
            self._refuse(turn.status, turn.text, turn.headers)
        elif exchange.prompt.body.get("stream"):
            self._send(HTTPStatus.OK, "text/event-stream", protocol.stream(protocol.response(exchange)), turn.headers)
        else:
            response = protocol.response(exchange)
            if not turn.reports_usage:
                del response["usage"]
            self._send(HTTPStatus.OK, "application/json", json.dumps(response), turn.headers)

    def _refuse(self, status, message, headers=None):
        error = {"type": "error", "error": {"type": "api_error", "message": message}}
        self._send(status, "application/json", json.dumps(error), headers)

    def _send(self, status, content_type, text, headers):
        data = text.encode()
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(data)))
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, *_):
        """The record is `exchanges`."""


class ScriptedModel(ThreadingHTTPServer):
    """Serves inside a `with` block. `script` is called for each request, on that request's thread."""

    request_queue_size = 256  # with the default of 5, clients that connect together wait a second

    def __init__(self, script: Callable[[Prompt], Turn], port=0):
        super().__init__(("127.0.0.1", port), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.exchanges: list[Exchange] = []
        self.faults: list[Exception] = []
        self._script = script

    def __enter__(self):
        threading.Thread(target=self.serve_forever, kwargs={"poll_interval": 0.01}, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()
        if self.faults:
            raise self.faults[0]

    def handle_error(self, request, client_address):
        if not isinstance(sys.exception(), ConnectionError):  # a client may time out or be killed
            super().handle_error(request, client_address)

    def answer(self, prompt):
        turn = self._script(prompt)
        calls = tuple(call._replace(id=call.id or _new_id("call")) for call in turn.calls)
        if turn.status != HTTPStatus.OK:
            usage = Tokens()
        else:
            usage = turn.usage or Tokens(input=_estimate(prompt.body), output=_estimate([turn.text, calls]))
        exchange = Exchange(_new_id(prompt.protocol), prompt, turn._replace(calls=calls, usage=usage))
        self.exchanges.append(exchange)
        return exchange


def canned(turns):
    """A script that gives these turns in order, and then the last one again."""
    waiting, last = iter(turns), turns[-1]
    return lambda prompt: next(waiting, last)


def _turn_from(fields):
    calls = tuple(ToolCall(**call) for call in fields.get("calls", ()))
    usage = Tokens(**fields["usage"]) if "usage" in fields else None
    return Turn(**fields | {"calls": calls, "usage": usage})


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("turns", help="a JSON list of {text, calls, usage, status}; each member is optional")
    parser.add_argument("--port", type=int, default=0, help="by default, any free one")
    parser.add_argument("--record", default=os.devnull, help="where to write each {id, usage, request}, a line each")
    parser.add_argument("command", nargs="+", help="the client to run, after --")
    options = parser.parse_args()
    with open(options.turns, encoding="utf-8") as file:
        turns = [_turn_from(fields) for fields in json.load(file)]
    with ScriptedModel(canned(turns), options.port) as model:
        client = subprocess.run(options.command, env=os.environ | {"SCRIPTED_MODEL_URL": model.url}, check=False)
    with open(options.record, "w", encoding="utf-8") as file:
        for exchange in model.exchanges:
            row = {"id": exchange.id, "usage": exchange.turn.usage._asdict(), "request": exchange.prompt.body}
            print(json.dumps(row), file=file)
    return client.returncode


if __name__ == "__main__":
    sys.exit(main())
