"""Inputs drawn afresh on each run, so that nothing can be tuned to them."""

import json
import random
import sysconfig
from pathlib import Path

import axibench
from benchmarks.timing import SHARED

SEED = random.randrange(10**6)


def dataset(folder: Path, name: str, rows: int, **options: str) -> Path:
    path = folder / f"{name}-{rows}-{'-'.join(options.values())}.json"
    path.write_text(json.dumps(axibench.generate(name, rows=rows, seed=SEED, **options), ensure_ascii=False), "utf-8")
    return path


def real_texts(size: int) -> list[str]:
    """Real text with no file twice: the corpus's payloads and help lists, then the standard library's source."""
    library = sorted(
        path for path in Path(sysconfig.get_path("stdlib")).rglob("*.py") if "site-packages" not in path.parts
    )
    random.Random(SEED).shuffle(library)
    texts = []
    for path in [*sorted(SHARED.glob("corpus/payloads/*")), *sorted(SHARED.glob("corpus/mcp/*")), *library]:
        texts.append(path.read_text("utf-8", "replace"))
        size -= len(texts[-1])
        if size <= 0:
            break
    return texts
