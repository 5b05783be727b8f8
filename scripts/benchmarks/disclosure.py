"""A crawl against the same help commands run one after another, the price of confining it, and a large surface."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import axibench
from axibench.execution import sandbox
from benchmarks.timing import AXIBENCH, Argv, python, race, took

TOOL = """
import click
root = click.Group("tool")
for noun in "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi".split():
    verbs = [click.Command(verb, help="Does it.") for verb in "list show find diff stat info".split()]
    root.add_command(click.Group(noun, verbs))
root()
"""
CRAWL = """
import sys
from axibench.execution.workers import cores
from axibench.execution.probing import probing
from axibench.readers.surfaces.crawl import Crawl, Limits
with probing(15, cores() + 1, include_mutating=True) as prober:
    Crawl(sys.argv[1:], prober, Limits()).surface()
"""
SERIAL = """
import json, subprocess, sys
for command in json.load(open(sys.argv[1]))["commands"]:
    if command["page"] is not None:
        subprocess.run([*sys.argv[2:], *command["path"], "--help"], capture_output=True)
"""
COLUMNS = ("Job", "One after another", "The crawl alone", "The whole command", "A page, unconfined", "A page, confined")
RUNS = 3


def rows(folder: Path) -> Iterator[dict[str, str]]:
    if not sandbox.available():
        raise RuntimeError("nothing can confine a program here, so the crawl's figures would not be comparable")
    (folder / "tool.py").write_text(TOOL)
    yield _crawled("A click tool", [sys.executable, str(folder / "tool.py")], folder / "saved.json")
    yield _crawled("pip", [sys.executable, "-m", "pip"], folder / "saved.json")
    (folder / "large.json").write_text(json.dumps(axibench.generate("surface", resources=200, verbs=10)))
    (alone,) = race([[AXIBENCH, "disclosure", folder / "large.json"]], RUNS)
    yield dict.fromkeys(COLUMNS, "") | {"Job": "2,000 saved commands", "The whole command": took(alone)}


def _crawled(name: str, tool: list[str], saved: Path) -> dict[str, str]:
    pages = axibench.disclosure(command=tool, save=saved).tables["totals"][0]["pages_read"]
    crawl = python(CRAWL, *tool)
    # With the allow-list lifted, this reads the same pages as the confined crawl.
    crawl_unconfined: Argv = ["env", f"{sandbox.SWITCH}=unavailable", *crawl]
    serial, confined, unconfined, whole = race(
        [python(SERIAL, saved, *tool), crawl, crawl_unconfined, [AXIBENCH, "disclosure", "--", *tool]], RUNS
    )
    return {
        "Job": f"{name}, {pages} pages",
        "One after another": took(serial),
        "The crawl alone": f"{took(confined)}, {serial / confined:.1f}×",
        "The whole command": f"{took(whole)}, {serial / whole:.1f}×",
        "A page, unconfined": took(unconfined / pages),
        "A page, confined": f"{took(confined / pages)}, {confined / unconfined - 1:+.0%}",
    }
