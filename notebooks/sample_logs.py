"""Writes made-up agent logs for the session notebook. The tool output is real, and comes from datasets/captured/."""

import json
import random
from collections.abc import Iterator
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any

import axibench

CAPTURED = Path(__file__).parents[1] / "datasets" / "captured"
# For each command, the file that holds its output.
VERBOSE = {
    "git log --stat": "git-log.txt",
    "grep -rn cents src": "grep-n.txt",
    "mypy src": "mypy.txt",
    "pytest -v": "pytest-v.txt",
    "npm ls --all --json": "npm-ls.json",
    "ruff check --output-format json": "ruff-check.json",
}
TERSE = {
    "git log --stat": "git-log.txt",
    "grep -rn cents src": "grep-n.txt",
    "mypy src": "mypy.txt",
    "ruff check --output-format concise": "ruff-concise.txt",
}
SESSIONS = 8  # of each condition
START_UP, SUMMARY, COMPACT_AT = 18_000, 3_000, 120_000  # tokens
PAUSE_CHANCE = 0.04  # that the user steps away, for long enough that the cache expires


def write(folder: Path) -> Path:
    """Two conditions: `verbose`, whose commands print a lot, and `terse`."""
    for condition, commands in {"verbose": VERBOSE, "terse": TERSE}.items():
        (folder / condition).mkdir()
        outputs = {command: (CAPTURED / file).read_text("utf-8") for command, file in commands.items()}
        for number in range(SESSIONS):
            calls = session(outputs, random.Random(f"{condition} {number}"))
            lines = "".join(json.dumps(call) + "\n" for call in calls)
            (folder / condition / f"{number}.jsonl").write_text(lines, "utf-8")
    return folder


def session(outputs: dict[str, str], dice: random.Random) -> Iterator[dict[str, Any]]:
    """Calls in the JSON Lines form, with the usage that a provider would have billed."""
    tokens = {command: axibench.count(text=text).tables["counts"][0]["tokens"] for command, text in outputs.items()}
    time = datetime(2026, 12, dice.randint(1, 12), 9)
    context, cached = START_UP, 0
    for _ in range(dice.randint(20, 110)):
        command, written = dice.choice(list(outputs)), dice.randint(60, 500)
        yield {
            "command": command,
            "output": outputs[command],
            "model": "gpt-5",
            "timestamp": time.isoformat(),
            "usage": {"input": context - cached, "cache_read": cached, "output": written},
        }
        context, cached = context + written + tokens[command], context
        time += timedelta(seconds=20)
        if context > COMPACT_AT:
            context, cached = START_UP + SUMMARY, START_UP
        elif dice.random() < PAUSE_CHANCE:
            time, cached = time + timedelta(minutes=40), 0
