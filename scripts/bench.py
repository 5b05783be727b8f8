"""Times axibench against what a careful engineer would write instead. Every figure is a ratio within one run.

python scripts/bench.py [SECTION ...] [--write]

--write saves the figures to results/benchmark.json and puts their tables into docs/performance.md.
"""

import argparse
import compileall
import json
import os
import platform
import tempfile
from importlib import import_module
from pathlib import Path

from benchmarks.timing import ROOT, SHARED
from pages import filled, markdown

SECTIONS = (
    "compare",
    "claude",
    "profile",
    "text",
    "session",
    "disclosure",
    "check",
    "quiz",
    "trial",
    "memory",
    "scaling",
)
ON_REQUEST = ("session_memory",)  # too slow to run unless named, so the page has no table of it


def write(results: dict[str, list[dict[str, str]]]) -> None:
    saved, page = ROOT / "results" / "benchmark.json", ROOT / "docs" / "performance.md"
    earlier = json.loads(saved.read_text("utf-8"))["sections"] if saved.exists() else {}
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    saved.write_text(json.dumps({"machine": machine, "sections": earlier | results}, indent=1) + "\n", "utf-8")
    text = filled(page.read_text("utf-8"), "machine", f"Measured on {machine}.")
    for name, rows in results.items():
        if name in SECTIONS:
            text = filled(text, name, markdown(rows))
    page.write_text(text, "utf-8")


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
    results = {}
    for name in arguments.sections or SECTIONS:
        with tempfile.TemporaryDirectory() as folder:
            os.environ["XDG_CACHE_HOME"] = os.path.join(folder, "cache")  # so that the user's own is left alone
            results[name] = list(import_module(f"benchmarks.{name}").rows(Path(folder)))
        print(f"\n## {name}\n\n{markdown(results[name])}", flush=True)
    if arguments.write:
        write(results)


if __name__ == "__main__":
    main()
