"""`compare` on 8 MB of each shape that is hard on memory."""

import json
from collections.abc import Iterator
from pathlib import Path

from axibench.model.memory import MODEST_PAYLOAD
from benchmarks.shapes import SHAPES
from benchmarks.timing import AXIBENCH, memory


def rows(folder: Path) -> Iterator[dict[str, str]]:
    for name, make in SHAPES.items():
        payload, result = folder / name, folder / f"result-of-{name}.json"
        payload.write_text(make(MODEST_PAYLOAD), "utf-8")
        together, largest = memory([AXIBENCH, "compare", payload, "--output", result])
        measured = json.loads(result.read_text("utf-8"))["tables"]["formats"]
        refused = [row["format"] for row in measured if "memory" in (row["loses"] or "")]
        yield {
            "Payload": f"`{name}`",
            "Peak MB, all processes": str(together),
            "Largest process": str(largest),
            "Refused for memory": ", ".join(refused) or "none",
        }
