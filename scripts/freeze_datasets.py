"""Writes datasets/generated: every payload dataset in every domain, at its default size and seed."""

import json
from pathlib import Path

import axibench
from axibench.generators.domains import DOMAINS
from axibench.generators.payloads import DATASETS

FOLDER = Path(__file__).parents[1] / "datasets" / "generated"


def frozen() -> dict[str, str]:
    return {
        f"{domain}-{name}.json": json.dumps(axibench.generate(name, domain=domain), indent=2) + "\n"
        for domain in DOMAINS
        for name in DATASETS
    }


if __name__ == "__main__":
    FOLDER.mkdir(parents=True, exist_ok=True)
    for name, text in frozen().items():
        (FOLDER / name).write_text(text, "utf-8", newline="\n")
