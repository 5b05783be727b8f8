"""Has the Claude Code and Codex on PATH each complete a trial against the scripted model, by CLI and by MCP.

    python scripts/try_agents.py [claude-code] [codex]

It runs itself again with no network but loopback, an emptied environment, a scratch home and a made-up key, so it needs
Linux with `unshare` and `ip`. It shows that the agents are wired up, and nothing about any model or interface.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[1]
sys.path.insert(0, str(ROOT))

from tests.scripted_model import Prompt, ScriptedModel, ToolCall, Turn  # noqa: E402

ISOLATED = "AXIBENCH_ISOLATED"
BY_MCP = "Use the tool of the tasks server."
SERVER = """\
import json, sys
for line in sys.stdin:
    request = json.loads(line)
    results = {
        "initialize": {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "tasks", "version": "1"},
        },
        "tools/list": {"tools": [{"name": "count", "inputSchema": {"type": "object"}}]},
        "tools/call": {"content": [{"type": "text", "text": open("open.txt").read()}]},
    }
    if "id" in request:
        method = request["method"]
        reply = {"result": results[method]} if method in results else {"error": {"code": -32601, "message": method}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
"""
PLAN = f"""
repeats = 1

[[condition]]
name = "cli"
instructions = "Use the tasks command."
path = ["bin"]

[[condition]]
name = "mcp"
instructions = "{BY_MCP}"
mcp = {{ tasks = {{ command = ["python", "server.py"] }} }}

[[task]]
name = "count-open"
prompt = "How many tasks are open?"
expect = "14"
workspace = "fixture"
"""


class Subject(NamedTuple):
    program: str
    model: str
    path: str  # of the API on the server
    shell_call: ToolCall
    mcp_call: ToolCall

    def script(self, prompt: Prompt) -> Turn:
        """It calls the tool that its instructions name, and answers only with what that gave."""
        if prompt.results:
            return Turn("14" if "open: 14" in prompt.results[-1] else "The tool did not work.")
        by_mcp = any(BY_MCP in message.text for message in prompt.messages)
        return Turn(calls=(self.mcp_call if by_mcp else self.shell_call,))


SUBJECTS = {
    "claude-code": Subject(
        "claude", "claude-sonnet-4-6", "", ToolCall("Bash", {"command": "tasks"}), ToolCall("mcp__tasks__count", {})
    ),
    "codex": Subject(
        "codex",
        "gpt-5.5",
        "/v1",
        ToolCall("exec_command", {"cmd": "tasks"}),
        ToolCall("count", {}, namespace="mcp__tasks"),
    ),
}


def write_trial(folder: Path, agent: str) -> None:
    files = {
        "trial.toml": f'agent = "{agent}"\nmodel = "{SUBJECTS[agent].model}"\n{PLAN}',
        "server.py": SERVER,
        "bin/tasks": "#!/bin/sh\ncat open.txt\n",
        "fixture/open.txt": "open: 14\n",
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    (folder / "bin/tasks").chmod(0o755)


def tables_of(folder: Path, *words: str) -> dict[str, list[dict[str, object]]]:
    command = [sys.executable, "-m", "axibench", *words, "--json"]
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    tables: dict[str, list[dict[str, object]]] = json.loads(done.stdout)["tables"]
    return tables


def completes(agent: str) -> bool:
    subject, folder = SUBJECTS[agent], Path.home() / agent
    write_trial(folder, agent)
    with ScriptedModel(subject.script) as model:
        server = ("--base-url", model.url + subject.path, "--key-env", "MADE_UP_KEY")
        conditions = tables_of(folder, "trial", "trial.toml", "--runs", "runs.jsonl", *server)["conditions"]
    (read,) = tables_of(folder, "session", "runs-transcripts")["totals"]
    served = [exchange.turn.usage for exchange in model.exchanges if exchange.turn.usage]
    checks = {
        "solves the task under both conditions": [row["success"] for row in conditions] == [100, 100],
        "takes two turns under each": [row["turns"] for row in conditions] == [2, 2],
        "session reads every request": read["requests"] == len(served),
        "session reads the input that was served": read["input"] == sum(usage.input for usage in served),
        "session reads the output that was served": read["output"] == sum(usage.output for usage in served),
    }
    print(subprocess.check_output([subject.program, "--version"], text=True, stderr=subprocess.DEVNULL).strip())
    for claim, holds in checks.items():
        print(f"  {'ok' if holds else 'FAILED'}: {claim}")
    return all(checks.values())


def isolated(agents: list[str]) -> int:
    for program in ("unshare", "ip", *(SUBJECTS[agent].program for agent in agents)):
        if shutil.which(program) is None:
            sys.exit(f"{program} is not on PATH")
    unshare = ["unshare", "--net"] if os.geteuid() == 0 else ["unshare", "--net", "--map-root-user"]
    with tempfile.TemporaryDirectory() as home:
        env = {"PATH": os.environ["PATH"], "HOME": home, "PYTHONPATH": str(ROOT), ISOLATED: "1"}
        env["MADE_UP_KEY"] = f"made-up-{os.urandom(8).hex()}"
        return subprocess.run([*unshare, sys.executable, __file__, *agents], env=env, check=False).returncode


def main() -> int:
    agents = sys.argv[1:] or list(SUBJECTS)
    if not set(agents) <= set(SUBJECTS):
        sys.exit(__doc__)
    if ISOLATED not in os.environ:
        return isolated(agents)
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    outcomes = [completes(agent) for agent in agents]
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
