"""session's memory on the logs of the session section, and on ten times as many. It writes 4.4 GB."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.peers import installed
from benchmarks.session import CCUSAGE, SIZE, axibench, ccusage
from benchmarks.session_logs import write_logs
from benchmarks.timing import memory


def rows(folder: Path) -> Iterator[dict[str, str]]:
    program = installed("ccusage", CCUSAGE, folder / "ccusage")
    peaks = []
    for size in (SIZE, 10 * SIZE):
        logs = write_logs(folder / str(size), size)
        peaks.append(memory(axibench(logs))[1])
        yield {
            "MB of logs": f"{size // 10**6:,}",
            "Peak MB of a process": str(peaks[-1]),
            "Growth": f"{peaks[-1] / peaks[0]:.1f}×",
            "ccusage's peak MB": str(memory(ccusage(program, logs))[1]),
        }
