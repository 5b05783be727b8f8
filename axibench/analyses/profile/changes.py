"""Which fields grew, shrank, came and went between two payloads."""

import re
from collections import Counter
from collections.abc import Mapping
from itertools import accumulate
from typing import NamedTuple

from axibench.model.fields import ROOT, STEP


class Change(NamedTuple):
    path: str
    status: str  # came, went, grew or shrank
    old: int
    new: int
    delta: int


def field_changes(old: Mapping[str, int], new: Mapping[str, int]) -> list[Change]:
    """From each path's own tokens, largest first. What came or went is named once, at its top. The deltas add up."""
    before: Counter[str] = Counter()
    after: Counter[str] = Counter()
    for side, other, totals in ((old, new, before), (new, old, after)):
        for path, tokens in side.items():
            above = [] if path in other or path == ROOT else accumulate(re.findall(STEP, path))
            totals[next((each for each in above if each not in other), path)] += tokens
    changes = []
    for path in {**before, **after}:
        delta = after[path] - before[path]
        status = "came" if path not in old else "went" if path not in new else "grew" if delta > 0 else "shrank"
        if delta or status in ("came", "went"):
            changes.append(Change(path, status, before[path], after[path], delta))
    return sorted(changes, key=lambda each: -abs(each.delta))


def aligned(own: Mapping[str, int], rows_at: str, like: str) -> dict[str, int]:
    """These paths with their rows moved to where the other payload keeps its own: `[].id` meets `issues[].id`."""
    moved: Counter[str] = Counter()
    for path, tokens in own.items():
        inside = path == rows_at or path.startswith(f"{rows_at}.")
        moved[like + path[len(rows_at) :] if inside else path] += tokens
    for above in accumulate(re.findall(STEP, like)):
        moved[above] += 0
    return dict(moved)
