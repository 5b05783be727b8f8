"""A model's server on this machine, which takes a fixed time over each request."""

import json
import os
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

LATENCY = 0.1  # seconds
ANSWER = "1"


class _Server(ThreadingHTTPServer):
    request_queue_size = 128  # the default of 5 would drop some of the connections that open together


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or the body would wait 40 ms behind the headers

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        usage = {"prompt_tokens": 1000, "completion_tokens": 1, "total_tokens": 1001}
        reply = json.dumps({"choices": [_choice(request)], "usage": usage}).encode()
        time.sleep(LATENCY)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_: object) -> None:
        pass


def _choice(request: dict[str, Any]) -> dict[str, Any]:
    """An agent runs one command, and then answers. A question without tools is answered at once."""
    if not request.get("tools") or request["messages"][-1]["role"] == "tool":
        return {"index": 0, "message": {"role": "assistant", "content": ANSWER}, "finish_reason": "stop"}
    shell = request["tools"][0]["function"]["name"]
    function = {"name": shell, "arguments": json.dumps({"command": f"echo {ANSWER}"})}
    message = {"role": "assistant", "tool_calls": [{"id": "call", "type": "function", "function": function}]}
    return {"index": 0, "message": message, "finish_reason": "tool_calls"}


@contextmanager
def serving() -> Iterator[str]:
    """Yields the base URL."""
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        del os.environ[name]  # nothing of the user's own may steer the requests
    with _Server(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1"
        finally:
            server.shutdown()
