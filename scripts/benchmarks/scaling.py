"""Every command through the CLI and the API: on a small input, a large one, and one ten times that."""

import json
import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import axibench
from benchmarks.inputs import SEED, dataset
from benchmarks.session_logs import write_logs
from benchmarks.timing import AXIBENCH, Argv, memory, python, race, took

Job = tuple[Argv, str]  # the CLI's arguments, and the API's
TOOL = """
import sys
print("Usage: tool " + " ".join(sys.argv[2:-1]))
if sys.argv[2:] == ["--help"]:
    print("Commands:", *(f"  thing{number}  Shows it" for number in range(int(sys.argv[1]))), sep="\\n")
"""


def on_file(path: Path) -> Job:
    return [path], repr(str(path))


def payload(folder: Path, size: int) -> Job:
    return on_file(dataset(folder, "nested", size, domain="packages"))


def generated(folder: Path, size: int) -> Job:
    return ["nested", "--rows", str(size), "--seed", str(SEED), "--json"], f"'nested', rows={size}, seed={SEED}"


def logs(folder: Path, size: int) -> Job:
    path = write_logs(folder / f"logs-{size}", size * 2**20)
    return [path, "--no-cache"], f"{str(path)!r}, cache=False"


def surface(folder: Path, size: int) -> Job:
    path = folder / f"surface-{size}.json"
    path.write_text(json.dumps(axibench.generate("surface", resources=size // 10, verbs=10, seed=SEED)))
    return on_file(path)


def tool(folder: Path, size: int) -> Job:
    (folder / "tool.py").write_text(TOOL)
    argv = [sys.executable, "-S", str(folder / "tool.py"), str(size)]
    return ["--", *argv], repr(argv)


def budgets(folder: Path, size: int) -> Job:
    files = [dataset(folder, "list", 10 + number % 50).name for number in range(size)]
    scenario = '[[scenario]]\nname = "{}"\nkind = "list"\nfile = "{}"\n'
    path = folder / f"budgets-{size}.toml"
    path.write_text("".join(scenario.format(*each) for each in enumerate(files)))
    axibench.check(path, update=True)
    return ["--config", path], repr(str(path))


def saved(folder: Path, size: int) -> Job:
    path = folder / f"result-{size}.json"
    axibench.session(length=size, rows=1, calls=True, seed=SEED, formats="toon").save(path)
    return on_file(path)


# command -> its input, the unit of size, and the small and large sizes
CASES: dict[str, tuple[Callable[[Path, int], Job], str, int, int]] = {
    **dict.fromkeys(("count", "encode", "compare", "profile"), (payload, "nested rows", 15, 5000)),
    "generate": (generated, "nested rows", 15, 5000),
    "session": (logs, "MB of logs", 1, 10),
    "disclosure": (surface, "commands", 50, 2000),
    "audit": (tool, "commands", 5, 50),
    "check": (budgets, "scenarios", 2, 50),
    "report": (saved, "calls", 40, 2000),
}


def both(name: str, job: Job) -> list[Argv]:
    return [[AXIBENCH, name, *job[0]], python(f"import axibench; axibench.{name}({job[1]})")]


def rows(folder: Path) -> Iterator[dict[str, str]]:
    for name, (make, unit, small, large) in CASES.items():
        times, peaks = [], []
        for size in (small, large, 10 * large):
            commands = both(name, make(folder, size))
            times.append(race(commands, 1 if size > large else 3))
            peaks.append(memory(commands[0])[0] if size > small else 0)
        yield row(name, f"{small}, {large:,} and {10 * large:,} {unit}", times, f"{peaks[1]} → {peaks[2]}")
    yield row("study", "fixed", [race(both("study", ([], "")), 1)], "")


def row(name: str, sizes: str, times: list[list[float]], peaks: str) -> dict[str, str]:
    cells = [" / ".join(map(took, pair)) for pair in times] + [""] * (3 - len(times))
    growth = f"{times[2][0] / times[1][0]:.1f}×" if times[1:] else ""
    timed = dict(zip(("Small", "Large", "10 × large"), cells, strict=True))
    return {"Command": f"`{name}`", "Sizes": sizes, **timed, "Time grows": growth, "Peak MB grows": peaks}
