"""quiz on 1,000 questions, against the time that a slow server alone would take."""

import json
import os
import threading
import time
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from math import ceil
from pathlib import Path

from benchmarks.inputs import dataset
from benchmarks.timing import AXIBENCH, Argv, once, took

QUESTIONS, FORMATS = 1000, ("json", "csv")
LATENCY = 0.1  # seconds that the server takes over each request
REPLY = json.dumps(
    {
        "choices": [{"index": 0, "message": {"role": "assistant", "content": "1"}, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 1000, "completion_tokens": 1, "total_tokens": 1001},
    }
).encode()


class _SlowServer(ThreadingHTTPServer):
    request_queue_size = 128  # the default of 5 would drop some of the connections that open together


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True  # or the body would wait 40 ms behind the headers

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        time.sleep(LATENCY)
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(REPLY)))
        self.end_headers()
        self.wfile.write(REPLY)

    def log_message(self, *_: object) -> None:
        pass


def rows(folder: Path) -> Iterator[dict[str, str]]:
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        del os.environ[name]  # nothing of the user's own may steer the requests
    requests = QUESTIONS * len(FORMATS)
    with _SlowServer(("127.0.0.1", 0), _Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        quiz: Argv = [AXIBENCH, "quiz", dataset(folder, "list", 400), "--formats", ",".join(FORMATS)]
        quiz += ["--model", "slow", "--base-url", f"http://127.0.0.1:{server.server_port}/v1"]
        quiz += ["--questions", str(QUESTIONS), "--max-requests", str(requests)]
        for concurrency in (8, 32):
            runs = folder / f"runs-{concurrency}.jsonl"
            seconds = once([*quiz, "--concurrency", str(concurrency), "--runs", runs])
            answers = sum("error" not in json.loads(line) for line in runs.read_bytes().splitlines())
            if answers != requests:
                raise RuntimeError(f"{answers} of {requests} requests were answered")
            ideal = ceil(requests / concurrency) * LATENCY
            yield {
                "Concurrency": str(concurrency),
                "Ideal": took(ideal),
                "axibench": took(seconds),
                "Ratio": f"{seconds / ideal:.2f}×",
            }
        server.shutdown()
