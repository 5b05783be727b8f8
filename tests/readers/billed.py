"""A log's totals, and two oracles for them."""

import json

import axibench
from tests.support import CORPUS

COLUMNS = ("requests", "tool_calls", "input", "cache_write", "cache_read", "output")


def totals(*paths):
    (row,) = axibench.session(list(paths)).tables["totals"]
    return {name: row[name] for name in COLUMNS}


def served(folder):
    """What the scripted server returned while the folder's logs were recorded."""
    usages = [json.loads(line) for line in (folder / "served.txt").read_text().splitlines()]
    cached = sum(usage["prompt_tokens_details"]["cached_tokens"] for usage in usages)
    return {
        "requests": len(usages),
        "input": sum(usage["prompt_tokens"] for usage in usages) - cached,
        "cache_write": 0,
        "cache_read": cached,
        "output": sum(usage["completion_tokens"] for usage in usages),
    }


def corpus_totals(file):
    rows = map(json.loads, (CORPUS / "harness-totals.jsonl").read_text().splitlines())
    (row,) = [row for row in rows if row["file"] == file]
    return {name: row[name] for name in COLUMNS}
