"""session beside ccusage, which adds up the same logs' billed tokens and counts no text."""

import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from statistics import median
from tempfile import mkdtemp
from typing import NamedTuple

from benchmarks.peers import installed
from benchmarks.session_logs import write_logs
from benchmarks.timing import AXIBENCH, SHARED, Argv, once, output, took

SIZE = 400 * 10**6  # bytes
CCUSAGE = "ccusage@20.0.24"
_SMALL_LOG = SHARED / "corpus/transcripts/claude-code/v2.1.76-orphan-result.jsonl"
_QUICK_RUNS = 3
_ROWS_ADDED = 10  # to the log that grows, before each repeat
_TOTALS = {  # ccusage's name for each of ours
    "input": "inputTokens",
    "cache_write": "cacheCreationTokens",
    "cache_read": "cacheReadTokens",
    "output": "outputTokens",
}


class _Times(NamedTuple):
    theirs: float
    ours: float


def axibench(logs: Path, cache: Path | None = None) -> Argv:
    """With an empty cache folder, unless one is given."""
    return ["env", f"XDG_CACHE_HOME={cache or mkdtemp(dir=logs.parent)}", AXIBENCH, "session", logs]


def ccusage(program: Path, logs: Path) -> Argv:
    """It is shown nothing of the user's: no settings, no keys and no other logs."""
    settings = [f"PATH={os.environ['PATH']}", f"HOME={mkdtemp(dir=logs.parent)}", f"CLAUDE_CONFIG_DIR={logs.parent}"]
    return ["env", "-i", *settings, program, "claude", "daily", "--offline"]


def _require_equal_totals(theirs: Argv, ours: Argv) -> None:
    their_totals = json.loads(output([*theirs, "--json"]))["totals"]
    (our_totals,) = json.loads(output([*ours, "--json"]))["tables"]["totals"]
    for our_name, their_name in _TOTALS.items():
        if our_totals[our_name] != their_totals[their_name]:
            raise RuntimeError(f"{our_name}: {our_totals[our_name]}, but ccusage has {their_totals[their_name]}")


def _hold_back(log: Path, times: int) -> list[bytes]:
    """Takes the last rows off the log, and returns them in this many parts."""
    rows = log.read_bytes().splitlines(keepends=True)
    kept = len(rows) - times * _ROWS_ADDED
    log.write_bytes(b"".join(rows[:kept]))
    return [b"".join(rows[at : at + _ROWS_ADDED]) for at in range(kept, len(rows), _ROWS_ADDED)]


def _first_runs(program: Path, logs: Path, runs: int) -> list[_Times]:
    return [_Times(once(ccusage(program, logs)), once(axibench(logs))) for _ in range(runs)]


def _row(job: str, runs: list[_Times]) -> dict[str, str]:
    theirs, ours = median(run.theirs for run in runs), median(run.ours for run in runs)
    return {"Job": job, "ccusage": took(theirs), "axibench": took(ours), "axibench ÷ ccusage": f"{ours / theirs:.1f}"}


def rows(folder: Path) -> Iterator[dict[str, str]]:
    program = installed("ccusage", CCUSAGE, folder / "ccusage")
    logs = write_logs(folder / "many", SIZE)
    growing = min(logs.rglob("*.jsonl"))
    additions = _hold_back(growing, _QUICK_RUNS)
    theirs, ours = ccusage(program, logs), axibench(logs, folder / "cache")
    yield _row(
        f"First run on {SIZE // 10**6} MB of logs", [_Times(once(theirs), once(ours))]
    )  # which also fills the cache

    _require_equal_totals(theirs, ours)
    repeats = []
    for addition in additions:
        with growing.open("ab") as file:
            file.write(addition)
        repeats.append(_Times(once(theirs), once(ours)))
    _require_equal_totals(theirs, ours)
    yield _row("Repeat, after one log has grown", repeats)

    small = folder / "one" / "projects"
    (small / "project").mkdir(parents=True)
    shutil.copy(_SMALL_LOG, small / "project")
    yield _row("First run on one small log", _first_runs(program, small, _QUICK_RUNS))
