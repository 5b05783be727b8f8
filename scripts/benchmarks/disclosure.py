"""A crawl against the same help commands run one after another, and the analysis of a large surface."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

import axibench
from benchmarks.timing import AXIBENCH, python, race, took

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
with probing(15, cores() + 1) as prober:
    Crawl(sys.argv[1:], prober, Limits()).surface()
"""
SERIAL = """
import json, subprocess, sys
for command in json.load(open(sys.argv[1]))["commands"]:
    if command["page"] is not None:
        subprocess.run([*sys.argv[2:], *command["path"], "--help"], capture_output=True)
"""


def rows(folder: Path) -> Iterator[dict[str, str]]:
    (folder / "tool.py").write_text(TOOL)
    for name, tool in (("A click tool", [sys.executable, folder / "tool.py"]), ("pip", [sys.executable, "-m", "pip"])):
        pages = axibench.disclosure(command=tool, save=folder / "saved.json").tables["totals"][0]["pages_read"]
        serial, whole = python(SERIAL, folder / "saved.json", *tool), [AXIBENCH, "disclosure", "--", *tool]
        theirs, crawl, ours = race([serial, python(CRAWL, *tool), whole], 5)
        yield {
            "Job": f"{name}, {pages} pages",
            "One after another": took(theirs),
            "The crawl alone": f"{took(crawl)}, {theirs / crawl:.1f}×",
            "The whole command": f"{took(ours)}, {theirs / ours:.1f}×",
        }
    (folder / "large.json").write_text(json.dumps(axibench.generate("surface", resources=200, verbs=10)))
    (alone,) = race([[AXIBENCH, "disclosure", folder / "large.json"]], 5)
    yield {
        "Job": "2,000 saved commands",
        "One after another": "",
        "The crawl alone": "",
        "The whole command": took(alone),
    }
