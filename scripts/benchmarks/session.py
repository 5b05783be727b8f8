"""session on 250 MB of Claude Code logs, against one process that parses them and calls ctok on each result."""

import json
import random
from collections.abc import Iterator
from pathlib import Path

import axibench
from benchmarks.inputs import SEED, real_texts
from benchmarks.timing import AXIBENCH, memory, once, python, took

BASELINE = """
import ctok, glob, json, sys
for path in sorted(glob.glob(sys.argv[1] + '/*.jsonl'))[::10]:
    for line in open(path, encoding='utf-8'):
        for block in json.loads(line)['message']['content']:
            if block['type'] == 'tool_result':
                ctok.token_count(block['content'])
"""


def write_logs(folder: Path, size: int, structured: float) -> Path:
    """Results are slices of real text and freshly generated payloads. As on disk, each is logged twice."""
    dice, text = random.Random(SEED), "".join(real_texts(30 * 10**6))
    folder.mkdir()
    for number in range(size // 2**20):
        with (folder / f"{number:04}.jsonl").open("w", encoding="utf-8") as file:
            context = 20_000
            while file.tell() < 2**20:
                id, length = f"{number}-{file.tell()}", min(int(dice.lognormvariate(7.3, 1.1)), 29_000)
                command, output = (
                    f"sed -n 1,99p file{id}.py",
                    text[(start := dice.randrange(len(text))) : start + length],
                )
                if dice.random() < structured:
                    shape, domain = dice.choice(["list", "nested", "wide-list"]), dice.choice(["tasks", "pods", "runs"])
                    value = axibench.generate(
                        shape,
                        rows=1 + length // {"list": 100, "nested": 600}.get(shape, 1600),
                        seed=dice.randrange(10**9),
                        domain=domain,
                    )
                    command, output = (
                        f"cd repo && {domain} list --json",
                        json.dumps(value, indent=dice.choice([None, 2])),
                    )
                usage = {
                    "input_tokens": 1,
                    "cache_creation_input_tokens": length // 3,
                    "cache_read_input_tokens": context,
                    "output_tokens": 90,
                }
                call = {"type": "tool_use", "id": id, "name": "Bash", "input": {"command": command}}
                common = {"sessionId": str(number), "timestamp": "2026-12-01T10:00:00Z"}
                for block in ({"type": "thinking", "signature": "x" * 900}, call):
                    message = {"id": id, "model": "claude-sonnet-4-6", "content": [block], "usage": usage}
                    print(json.dumps({"type": "assistant", "message": message, **common}), file=file)
                message = {"content": [{"type": "tool_result", "tool_use_id": id, "content": output}]}
                print(
                    json.dumps({"type": "user", "message": message, "toolUseResult": {"stdout": output}, **common}),
                    file=file,
                )
                context += length // 3
    return folder


def rows(folder: Path) -> Iterator[dict[str, str]]:
    for structured in (0.25, 1):
        logs = write_logs(folder / str(structured), 250 * 2**20, structured)
        theirs, ours = 10 * once(python(BASELINE, logs)), once([AXIBENCH, "session", logs])
        yield {
            "Results that are JSON": f"{structured:.0%}",
            "Baseline (a tenth, × 10)": took(theirs),
            "axibench": f"{took(ours)}, {theirs / ours:.1f}×",
            "Peak MB of a process": str(memory([AXIBENCH, "session", logs])[1]) if structured < 1 else "",
        }
