"""Which fields grew, shrank, came and went between two payloads."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import accumulate

from axibench.model.fields import ROOT, STEP
from axibench.model.findings.profile import ChangeStatus, FieldChange


def field_changes(old: Mapping[str, int], new: Mapping[str, int]) -> list[FieldChange]:
    """From each path's own tokens, largest first. What came or went is named once, at its top. The deltas add up."""
    before, after = _folded(old, other=new), _folded(new, other=old)
    changes = []
    for path in {**before, **after}:
        delta = after[path] - before[path]
        if path not in old:
            status = ChangeStatus.CAME
        elif path not in new:
            status = ChangeStatus.WENT
        elif delta > 0:
            status = ChangeStatus.GREW
        elif delta < 0:
            status = ChangeStatus.SHRANK
        else:
            continue
        changes.append(FieldChange(path, status, before[path], after[path], delta))
    return sorted(changes, key=lambda each: -abs(each.delta))


def _folded(own: Mapping[str, int], other: Mapping[str, int]) -> Counter[str]:
    """The tokens of each path that the other payload lacks go to the topmost field that it lacks."""
    totals: Counter[str] = Counter()
    for path, tokens in own.items():
        top = path
        if path not in other and path != ROOT:
            top = next((each for each in _from_the_top(path) if each not in other), path)
        totals[top] += tokens
    return totals


def _from_the_top(path: str) -> Iterator[str]:
    """`a.b.c` gives `a`, `a.b` and `a.b.c`."""
    return accumulate(re.findall(STEP, path))


def aligned(own: Mapping[str, int], rows_at: str, like: str) -> dict[str, int]:
    """These paths with their rows moved to where the other payload keeps its own: `[].id` meets `issues[].id`."""
    moved: Counter[str] = Counter()
    for path, tokens in own.items():
        inside = path == rows_at or path.startswith(f"{rows_at}.")
        moved[like + path[len(rows_at) :] if inside else path] += tokens
    for above in _from_the_top(like):
        moved[above] += 0
    return dict(moved)
