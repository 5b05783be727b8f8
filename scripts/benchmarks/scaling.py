"""Every command through the CLI and the API: on a small input, a large one, and one ten times that."""

import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import axibench
from benchmarks.growth import COLUMNS, Arguments, Case, measured, on_file, timed
from benchmarks.inputs import SEED, dataset
from benchmarks.session_logs import write_logs

TOOL = """
import sys
print("Usage: tool " + " ".join(sys.argv[2:-1]))
if sys.argv[2:] == ["--help"]:
    print("Commands:", *(f"  thing{number}  Shows it" for number in range(int(sys.argv[1]))), sep="\\n")
"""


def payload(folder: Path, size: int) -> Arguments:
    return on_file(dataset(folder, "nested", size, domain="packages"))


def generated(folder: Path, size: int) -> Arguments:
    return Arguments(
        ["nested", "--rows", str(size), "--seed", str(SEED), "--json"], f"'nested', rows={size}, seed={SEED}"
    )


def logs(folder: Path, size: int) -> Arguments:
    path = write_logs(folder / f"logs-{size}", size * 2**20)
    return Arguments([path, "--no-cache"], f"{str(path)!r}, cache=False")


def surface(folder: Path, size: int) -> Arguments:
    path = folder / f"surface-{size}.json"
    path.write_text(json.dumps(axibench.generate("surface", resources=size // 10, verbs=10, seed=SEED)))
    return on_file(path)


def tool(folder: Path, size: int) -> Arguments:
    (folder / "tool.py").write_text(TOOL)
    argv = [sys.executable, "-S", str(folder / "tool.py"), str(size)]
    return Arguments(["--", *argv], repr(argv))


def budgets(folder: Path, size: int) -> Arguments:
    files = [dataset(folder, "list", 10 + number % 50).name for number in range(size)]
    scenario = '[[scenario]]\nname = "{}"\nkind = "list"\nfile = "{}"\n'
    path = folder / f"budgets-{size}.toml"
    path.write_text("".join(scenario.format(*each) for each in enumerate(files)))
    axibench.check(path, update=True)
    return Arguments(["--config", path], repr(str(path)))


def saved(folder: Path, size: int) -> Arguments:
    path = folder / f"result-{size}.json"
    axibench.session(length=size, rows=1, calls=True, seed=SEED, formats="toon").save(path)
    return on_file(path)


def trial_runs(folder: Path, size: int) -> Arguments:
    dice, path = random.Random(SEED), folder / f"runs-{size}.jsonl"
    runs = (
        {
            "condition": f"condition-{number % 4}",
            "task": f"task-{number // 20}",
            "run": number // 4 % 5,
            "success": dice.random() < 0.8,
            "usd": dice.random() / 10,
            "turns": dice.randrange(2, 12),
            "seconds": dice.uniform(5, 60),
        }
        for number in range(size)
    )
    path.write_text("".join(json.dumps(run) + "\n" for run in runs))
    return Arguments(["--runs", path], f"runs={str(path)!r}")


def questions(folder: Path, size: int) -> Arguments:
    path = dataset(folder, "list", size, domain="packages")
    return Arguments([path, "--dry-run"], f"{str(path)!r}, dry_run=True")


CASES = [
    *(Case(command, payload, "nested rows", 15, 2000) for command in ("count", "encode", "compare", "profile")),
    Case("generate", generated, "nested rows", 15, 2000),
    Case("session", logs, "MB of logs", 1, 4),
    Case("disclosure", surface, "commands", 50, 2000),
    Case("audit", tool, "commands", 5, 20),
    Case("check", budgets, "scenarios", 2, 50),
    Case("quiz", questions, "rows", 15, 2000, "with `--dry-run`"),
    Case("trial", trial_runs, "runs", 40, 400, "of saved runs"),
    Case("report", saved, "calls", 40, 2000),
]


def rows(folder: Path) -> Iterator[dict[str, str]]:
    yield from (measured(case, folder) for case in CASES)
    study = timed("study", Arguments([], ""))
    yield dict.fromkeys(COLUMNS, "") | {"Job": "`study`", "Sizes": "fixed", "Small": str(study)}
