"""session's memory on the logs of the session section, and on ten times as many. It writes 4.4 GB."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.session import SIZE, axibench
from benchmarks.session_logs import write_logs
from benchmarks.timing import memory


def rows(folder: Path) -> Iterator[dict[str, str]]:
    peaks = []
    for size in (SIZE, 10 * SIZE):
        peaks.append(memory(axibench(write_logs(folder / str(size), size)))[1])
        yield {
            "MB of logs": f"{size // 10**6:,}",
            "Peak MB of a process": str(peaks[-1]),
            "Growth": f"{peaks[-1] / peaks[0]:.1f}×",
        }
