"""Reading the harnesses' fixtures, and the totals that they are held to."""

import json
from pathlib import Path

from tests.readers.billed import COLUMNS, totals
from tests.support import CORPUS

FIXTURES = Path(__file__).parent / "fixtures"
TOKENS = ("input", "cache_write", "cache_read", "output")


def tokens(*logs):
    row = totals(*logs)
    return {name: row[name] for name in TOKENS}


def served(harness):
    """What the scripted model returned, and the length of each result that it was sent."""
    return json.loads((FIXTURES / harness / "served.json").read_text("utf-8"))


def tokens_served(usages):
    cached = sum(usage["prompt_tokens_details"]["cached_tokens"] for usage in usages)
    return {
        "input": sum(usage["prompt_tokens"] for usage in usages) - cached,
        "cache_write": 0,
        "cache_read": cached,
        "output": sum(usage["completion_tokens"] for usage in usages),
    }


def records_of(path):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()]


def saved(path, records):
    path.write_text("".join(json.dumps(record) + "\n" for record in records), "utf-8")
    return path


def assert_corpus_totals(folder):
    rows = [row for row in records_of(CORPUS / "harness-totals.jsonl") if f"/{folder}/" in row["file"]]
    assert rows
    for row in rows:
        assert totals(CORPUS / row["file"]) == {name: row[name] for name in COLUMNS}, row["file"]
