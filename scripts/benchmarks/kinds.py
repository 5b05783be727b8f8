"""Each kind of input other than JSON, through the CLI and the API, at three sizes."""

import json
import random
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from xml.etree import ElementTree

import axibench
from benchmarks.growth import Arguments, Case, measured, on_file
from benchmarks.inputs import SEED
from benchmarks.text import as_log, as_table, events, pods
from benchmarks.timing import ROOT, SHARED

HARNESSES = ("cline", "copilot-cli", "cursor", "gemini-cli", "opencode", "pi")
_OPENCODE = ROOT / "tests/readers/fixtures/opencode/export.json"  # the corpus has no whole log of it
_ID = re.compile(r'"(?!model|provider)\w*(?:_id|Id|ID|\bid)":\s*"[^"]+')


def table(size: int) -> str:
    return as_table(pods(random.Random(SEED), size))


def log(size: int) -> str:
    return as_log(events(random.Random(SEED), size))


def xml(size: int) -> str:
    root = ElementTree.Element("events")
    for event in events(random.Random(SEED), size):
        element = ElementTree.SubElement(root, "event", time=str(event["time"]), level=str(event["level"]))
        ElementTree.SubElement(element, "message").text = str(event["message"])
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode")


def tool_result(size: int) -> str:
    value = axibench.generate("list", rows=size, seed=SEED, domain="runs")
    return json.dumps({"content": [{"type": "text", "text": json.dumps(value)}], "structuredContent": value})


def tool_list(size: int) -> str:
    """The corpus's real tools, each under a new name."""
    replies = [json.loads(path.read_bytes()) for path in sorted(SHARED.glob("corpus/mcp/*.json"))]
    real = [tool for reply in replies for tool in reply.get("result", reply)["tools"]]
    random.Random(SEED).shuffle(real)
    tools = [tool | {"name": f"{tool['name']}_{number}"} for number, tool in enumerate(islice(cycle(real), size))]
    return json.dumps({"tools": tools})


def saved(write: Callable[[int], str], suffix: str) -> Callable[[Path, int], Arguments]:
    def make(folder: Path, size: int) -> Arguments:
        path = folder / f"{write.__name__}-{size}.{suffix}"
        path.write_text(write(size) + "\n", "utf-8")
        return on_file(path)

    return make


def harness_logs(harness: str, folder: Path, size: int) -> Arguments:
    """Copies of the corpus's logs, each with its own ids, so that none is taken for a duplicate."""
    originals = [_OPENCODE] if harness == "opencode" else sorted(SHARED.glob(f"corpus/harnesses/{harness}/*"))
    logs = folder / f"{harness}-{size}"
    logs.mkdir()
    for number, original in enumerate(islice(cycle(originals), size)):
        copy = _ID.sub(rf"\g<0>-{number}", original.read_text("utf-8"))
        (logs / f"{number}-{original.name}").write_text(copy, "utf-8")
    return Arguments([logs, "--no-cache"], f"{str(logs)!r}, cache=False")


CASES = [
    Case("compare", saved(table, "txt"), "lines", 15, 2000, "of a table"),
    Case("compare", saved(log, "log"), "lines", 15, 2000, "of a log"),
    Case("compare", saved(xml, "xml"), "elements", 15, 2000, "of XML"),
    Case("profile", saved(xml, "xml"), "elements", 15, 2000, "of XML"),
    Case("compare", saved(tool_result, "json"), "rows", 15, 2000, "of an MCP result"),
    Case("disclosure", saved(tool_list, "json"), "tools", 15, 100, "of an MCP tool list"),
    *(Case("session", partial(harness_logs, name), "logs", 1, 10, f"of {name}") for name in HARNESSES),
]


def rows(folder: Path) -> Iterator[dict[str, str]]:
    return (measured(case, folder) for case in CASES)
