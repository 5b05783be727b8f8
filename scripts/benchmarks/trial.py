"""What trial itself adds to a run, with a model and tools that take no time."""

import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import AXIBENCH, ROOT, Argv, once, took

FEW, MANY = 2, 42  # runs; the difference between the two times leaves start-up out
LIMIT = 0.3  # seconds a run
SERVER = r"""about='"serverInfo":{"name":"tasks","version":"1"}}'
while read -r line; do
  id=${line#*'"id":'}; id=${id%%[,\}]*}
  case $line in
    *'"initialize"'*) body='"result":{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},'$about ;;
    *'"tools/list"'*) body='"result":{"tools":[{"name":"count","inputSchema":{"type":"object"}}]}' ;;
    *'"tools/call"'*) body='"result":{"content":[{"type":"text","text":"14"}]}' ;;
    *'"id":'*) body='"error":{"code":-32601,"message":"no such method"}' ;;
    *) continue ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",\"id\":$id,$body}"
done"""
CONDITIONS = {"CLI": 'path = ["bin"]', "MCP": 'mcp = ["./server"]'}
TASK = '[[task]]\nname = "count"\nprompt = "How many?"\nexpect = "14"\ncheck = ["true"]\nworkspace = "fixture"\n'


def rows(folder: Path) -> Iterator[dict[str, str]]:
    sys.path.insert(0, str(ROOT))
    from tests.scripted_model import Prompt, ScriptedModel, ToolCall, Turn

    def script(prompt: Prompt) -> Turn:
        if prompt.results:
            return Turn(prompt.results[-1])
        if prompt.tools[-1].endswith("count"):
            return Turn(calls=(ToolCall(prompt.tools[-1], {}),))
        return Turn(calls=(ToolCall(prompt.tools[0], {"command": "tasks"}),))

    for name in [name for name in os.environ if name.startswith(("OPENAI_", "ANTHROPIC_"))]:
        del os.environ[name]  # nothing of the user's own may steer the requests
    _write_tools(folder)
    with ScriptedModel(script) as model:
        for name, tools in CONDITIONS.items():
            configuration = folder / f"{name}.toml"
            configuration.write_text(f'[[condition]]\nname = "{name}"\n{tools}\n{TASK}', "utf-8")
            few, many = (_seconds(configuration, model.url, runs) for runs in (FEW, MANY))
            each = (many - few) / (MANY - FEW)
            yield {"Condition": name, "Each run": took(each), "Limit": took(LIMIT), "Each call": took(few - FEW * each)}


def _write_tools(folder: Path) -> None:
    for name, text in {"bin/tasks": "cat open", "server": SERVER}.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(f"#!/bin/sh\n{text}\n", "utf-8")
        (folder / name).chmod(0o755)
    (folder / "fixture").mkdir()
    (folder / "fixture" / "open").write_text("14", "utf-8")


def _seconds(configuration: Path, url: str, runs: int) -> float:
    saved = configuration.with_name(f"{configuration.stem}-{runs}.jsonl")
    trial: Argv = [AXIBENCH, "trial", configuration, "--model", "instant", "--base-url", f"{url}/v1"]
    seconds = once([*trial, "--repeats", str(runs), "--concurrency", "1", "--runs", saved])
    passed = sum(json.loads(line).get("success", False) for line in saved.read_bytes().splitlines())
    if passed != runs:
        raise RuntimeError(f"{passed} of {runs} runs passed")
    return seconds
