"""check on 20 scenarios, against running their commands."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import dataset
from benchmarks.timing import AXIBENCH, once, output, race, took

PRINT = "import sys; sys.stdout.write(open(sys.argv[1]).read())"


def rows(folder: Path) -> Iterator[dict[str, str]]:
    shapes, domains = ("list", "wide-list", "nested", "ragged"), ("tasks", "pods", "runs", "packages")
    files = [dataset(folder, shapes[number % 4], 10 + number, domain=domains[number // 5]) for number in range(20)]
    commands = [[sys.executable, "-c", PRINT, str(path)] for path in files]
    config = folder / "axibench.toml"
    config.write_text("".join(f'[[scenario]]\nkind = "list"\ncommand = {json.dumps(argv)}\n' for argv in commands))
    output([AXIBENCH, "check", "--config", config, "--update"])
    for job, words in (("check", []), ("check --update", ["--update"])):
        alone = sorted(sum(map(once, commands)) for _ in range(5))[2]
        (ours,) = race([[AXIBENCH, "check", "--config", config, *words]], 5)
        yield {"Job": f"`{job}`", "The 20 commands": took(alone), "axibench": took(ours), "Added": took(ours - alone)}
