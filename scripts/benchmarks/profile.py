"""profile against a default compare of the same input."""

import json
import random
import string
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import SEED, dataset
from benchmarks.timing import AXIBENCH, SHARED, race, took


def rows(folder: Path) -> Iterator[dict[str, str]]:
    dice = random.Random(SEED)
    keys = folder / "keys.json"
    names = ("_".join("".join(dice.choices(string.ascii_lowercase, k=5)) for _ in "ab") for _ in range(10_000))
    keys.write_text(json.dumps({name: dice.choice([dice.randrange(999), "some text", True]) for name in names}))
    cases = [
        (f"{size:,} rows", dataset(folder, "list", size), runs)
        for size, runs in ((15, 11), (1000, 5), (3000, 3), (10_000, 3), (100_000, 1))
    ]
    cases += [
        ("1,000 wide rows", dataset(folder, "wide-list", 1000), 3),
        ("10,000 nested rows", dataset(folder, "nested", 10_000), 1),
        ("10,000 distinct keys", keys, 3),
        ("30 GitHub issues", SHARED / "corpus/payloads/gh-api-issues-list.json", 3),
        ("`npm ls`, nested deeply", SHARED / "corpus/payloads/npm-ls.json", 3),
    ]
    for case, path, runs in cases:
        compare, profile = race([[AXIBENCH, name, path] for name in ("compare", "profile")], runs)
        yield {"Input": case, "compare": took(compare), "profile": took(profile), "Ratio": f"{profile / compare:.1f}×"}
