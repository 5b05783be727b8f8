"""`axibench trial` on a copy of the ready experiment, with the built-in agent and a scripted model on localhost."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from axibench.execution import supervised
from tests.scripted_model import ScriptedModel, ToolCall, Turn

VERBS = ["close", "start", "close"]  # the first is refused


def axibench(*words):
    env = {
        name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "ANTHROPIC_", "CLAUDE_"))
    }
    done = subprocess.run([sys.executable, "-m", "axibench", *words], env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def close_an_open_task(prompt):
    if "mcp__tracker__task_close" in prompt.tools:
        calls = [ToolCall(f"mcp__tracker__task_{verb}", {"id": 204}) for verb in VERBS]
    else:
        lines = ["tracker --help", *(f"tracker task {verb} 204" for verb in VERBS)]
        calls = [ToolCall("bash", {"command": "; ".join(lines)})]
    made = len(prompt.results)
    return Turn(calls=(calls[made],)) if made < len(calls) else Turn("Done.")


def test_a_copy_runs_under_every_condition_and_counts(tmp_path, monkeypatch):
    if not supervised.available():
        pytest.skip("nothing can confine the agent")
    monkeypatch.chdir(tmp_path)
    axibench("trial", "--init", "my copy")
    plan = Path("my copy/trial.toml")
    head, *tasks = re.split(r"(?=\[\[task\]\])", plan.read_text())
    plan.write_text(head + next(task for task in tasks if '"close-open"' in task))

    with ScriptedModel(close_an_open_task) as model:
        server = ["--model", "scripted", "--base-url", f"{model.url}/v1", "--prices", "1,1,1,1"]
        axibench("trial", str(plan), *server, "--repeats", "1", "--runs", "runs.jsonl")

    lines = [json.loads(line) for line in Path("runs.jsonl").read_text().splitlines()]
    runs = [line for line in lines if "condition" in line]
    assert [(run["success"], run["count.failed_changes"]) for run in runs] == [(True, 1)] * 5
    lookups = {run["condition"]: run["count.help_lookups"] for run in runs}
    assert lookups == {"json": 1, "axi": 1, "axi-folded": 1, "axi-pruned": 1, "mcp": 0}
