"""Times axibench against what a careful engineer would write instead. Every figure is a ratio within one run.

python scripts/bench.py [SECTION ...] [--write]

--write saves the figures to results/benchmark.json and puts their tables into docs/performance.md.
"""

import argparse
import compileall
import json
import os
import platform
import sys
import tempfile
import time
from importlib import import_module
from pathlib import Path

from benchmarks.timing import ROOT, SHARED, took
from pages import filled, markdown

SECTIONS = (
    *("compare", "toon_stats", "claude", "profile", "text", "session"),
    *("disclosure", "check", "models", "trial", "scaling", "kinds"),
)
ON_REQUEST = ("memory", "session_memory")  # each takes minutes, so it runs only when named


def write(name: str, rows: list[dict[str, str]]) -> None:
    saved, page = ROOT / "results" / "benchmark.json", ROOT / "docs" / "performance.md"
    earlier = json.loads(saved.read_text("utf-8"))["sections"] if saved.exists() else {}
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    saved.write_text(json.dumps({"machine": machine, "sections": earlier | {name: rows}}, indent=1) + "\n", "utf-8")
    text = filled(page.read_text("utf-8"), "machine", f"Measured on {machine}.")
    page.write_text(filled(text, name, markdown(rows)), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS + ON_REQUEST))
    parser.add_argument("--write", action="store_true")
    arguments = parser.parse_args()
    if not SHARED.is_dir():
        parser.error("the baseline script and the corpus must be in ../shared")
    if unknown := set(arguments.sections) - set(SECTIONS + ON_REQUEST):
        parser.error(f"unknown section: {', '.join(unknown)}")
    os.environ["TIKTOKEN_CACHE_DIR"] = str(SHARED / "tiktoken-cache")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    compileall.compile_dir(ROOT / "axibench", quiet=1)
    for name in arguments.sections or SECTIONS:
        started = time.perf_counter()
        with tempfile.TemporaryDirectory() as folder:
            for variable in ("XDG_CACHE_HOME", "XDG_STATE_HOME"):
                os.environ[variable] = os.path.join(folder, variable)  # so that the user's own are left alone
            rows = []
            for row in import_module(f"benchmarks.{name}").rows(Path(folder)):
                rows.append(row)
                print(*row.values(), sep=" | ", file=sys.stderr, flush=True)
        print(f"\n## {name}, in {took(time.perf_counter() - started)}\n\n{markdown(rows)}", flush=True)
        if arguments.write:
            write(name, rows)  # now, so that a later section's failure loses nothing


if __name__ == "__main__":
    main()
