"""Logs as Claude Code or Codex does, by the name it is run under, and does what its last argument says."""

import itertools
import json
import os
import sys
import time

INPUT, OUTPUT = 1000, 50  # tokens of each request


def say(event, file=sys.stdout):
    print(json.dumps(event), file=file, flush=True)


class Claude:
    def __init__(self):
        status = "failed" if TASK == "dead-server" else "connected"
        servers = [{"name": "tasks", "status": status}]
        say({"type": "system", "subtype": "init", "claude_code_version": "2", "mcp_servers": servers})

    def reply(self, id, calls_a_tool):
        usage = {"input_tokens": INPUT, "output_tokens": 1}
        message = {"id": id, "model": "claude-sonnet-4-6", "content": [], "usage": usage}
        call = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": "ls"}}
        block = call if calls_a_tool else {"type": "text", "text": "Done."}
        stop = {"stop_reason": "tool_use" if calls_a_tool else "end_turn"}
        ending = {"type": "message_delta", "delta": stop, "usage": {"output_tokens": OUTPUT}}
        say({"type": "stream_event", "event": {"type": "message_start", "message": message}})
        say({"type": "assistant", "message": message | {"content": [block]}})
        say({"type": "stream_event", "event": ending})

    def retry(self, status):
        say({"type": "system", "subtype": "api_retry", "error_status": status, "error": "refused"})

    def finish(self, answer):
        say({"type": "result", "is_error": False, "result": answer})


class Codex:
    def __init__(self):
        self.total = 0
        os.makedirs(os.path.join(os.environ["CODEX_HOME"], "sessions", "2026"))
        self.log("session_meta", {"id": "thread"})

    def log(self, kind, payload):
        with open(os.path.join(os.environ["CODEX_HOME"], "sessions", "2026", "rollout.jsonl"), "a") as file:
            say({"timestamp": "2026-01-01T00:00:00Z", "type": kind, "payload": payload}, file)

    def reply(self, id, calls_a_tool):
        self.total += INPUT
        usage = {"input_tokens": INPUT, "output_tokens": OUTPUT}
        if calls_a_tool:
            call = {"name": "exec_command", "call_id": id, "arguments": '{"cmd": "ls"}'}
            self.log("response_item", {"type": "function_call"} | call)
        self.log("token_usage_record", {"response_id": id, "model": "gpt-5.5", "usage": usage})
        info = {"total_token_usage": {"input_tokens": self.total}, "last_token_usage": usage}
        self.log("event_msg", {"type": "token_count", "info": info})

    def retry(self, status):
        say({"type": "error", "message": f"unexpected status {status}"})

    def finish(self, answer):
        say({"type": "item.completed", "item": {"type": "agent_message", "text": answer}})
        say({"type": "turn.completed"})


TASK = sys.argv[-1]
agent = Claude() if os.path.basename(sys.argv[0]) == "claude" else Codex()
agent.reply("first", calls_a_tool=True)
if TASK == "loop":
    for number in itertools.count():
        time.sleep(0.15)
        agent.reply(str(number), calls_a_tool=True)
if TASK == "crash":
    sys.exit("out of memory")
if TASK.startswith("status"):
    agent.retry(int(TASK.split()[1]))
if TASK.startswith(("hang", "status")):
    time.sleep(60)
agent.reply("last", calls_a_tool=False)
agent.finish(json.dumps({"argv": sys.argv[1:], "env": dict(os.environ)}))
