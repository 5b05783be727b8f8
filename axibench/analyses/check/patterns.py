"""The line patterns of a plain output as a snapshot keeps them, and which of them grew.

A pattern quotes the output, so a snapshot keeps only its digest. One that grew is in today's output, which names it.
"""

from collections.abc import Mapping, Sequence
from hashlib import sha256

from axibench.model.findings.check import PatternGrowth
from axibench.model.findings.patterns import PatternCost

_KEPT = 30  # patterns of one output, which keeps a snapshot small however many lines are unique
_DIGEST_LENGTH = 8  # hexadecimal digits: enough to tell so few apart
_REST = "rest"  # the tokens of the patterns that are not kept


def digests(costs: Sequence[PatternCost]) -> dict[str, int]:
    """The tokens of the costliest patterns, by digest."""
    listed = [each for each in costs if each.is_pattern]
    kept = {_digest(each.pattern): each.tokens for each in listed[:_KEPT]}
    if len(listed) > _KEPT:
        kept[_REST] = sum(each.tokens for each in costs) - sum(kept.values())
    return kept


def growth(old: Mapping[str, int], costs: Sequence[PatternCost]) -> list[PatternGrowth]:
    """The largest first. A pattern that the snapshot left out may have cost as much as the cheapest that it kept."""
    is_complete = _REST not in old
    at_most = 0 if is_complete else min(old.values())
    grown = []
    for each in costs:
        digest = _digest(each.pattern)
        delta = each.tokens - old.get(digest, at_most)
        if each.is_pattern and delta > 0:
            is_known = digest in old
            is_new, is_exact = is_complete and not is_known, is_complete or is_known
            grown.append(PatternGrowth(each.pattern, each.lines, delta, is_new, is_exact))
    return sorted(grown, key=lambda each: -each.tokens)


def _digest(pattern: str) -> str:
    return sha256(pattern.encode()).hexdigest()[:_DIGEST_LENGTH]
