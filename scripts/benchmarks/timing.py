"""Whole-process wall time and memory."""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
AXIBENCH = str(Path(sys.executable).with_name("axibench"))

Argv = list[str | Path]


def output(argv: Argv) -> str:
    return subprocess.run(argv, stdin=subprocess.DEVNULL, capture_output=True, text=True, check=True).stdout


def once(argv: Argv) -> float:
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    ended = subprocess.run(argv, stdin=quiet, stdout=quiet, stderr=subprocess.PIPE, text=True, check=False)
    if ended.returncode not in (0, 3):
        raise RuntimeError(f"{argv} exited {ended.returncode}\n{ended.stderr}")
    return time.perf_counter() - started


def race(commands: list[Argv], runs: int) -> list[float]:
    """Each command's median. They take turns, so that a busy moment slows them all."""
    return [median(times) for times in zip(*([once(argv) for argv in commands] for _ in range(runs)), strict=True)]


def memory(argv: Argv) -> tuple[int, int]:
    """Peaks in MB: of all its processes together, with shared pages counted once, and of the largest one."""
    together = largest = 0
    with psutil.Popen(argv, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            with suppress(psutil.Error):
                usage = [each.memory_full_info() for each in (process, *process.children(recursive=True))]
                together = max(together, sum(getattr(each, "pss", each.rss) for each in usage))
                largest = max(largest, *(each.rss for each in usage))
            time.sleep(0.01)
    return together >> 20, largest >> 20


def python(code: str, *arguments: str | Path) -> Argv:
    return [sys.executable, "-c", code, *arguments]


def took(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"
