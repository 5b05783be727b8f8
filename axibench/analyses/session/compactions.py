"""Tells where a context was compacted."""

from collections.abc import Sequence
from itertools import pairwise

from axibench.model.session import Request

_COMPACTED_TO = 0.5  # a context that falls below this part of its size was compacted, whether or not the log says so


def are_after_compactions(requests: Sequence[Request]) -> list[bool]:
    """For each request, whether a compaction came just before it."""
    sizes = [request.usage.context if request.usage else 0 for request in requests]
    later = [
        request.epoch != before.epoch or 0 < size < size_before * _COMPACTED_TO
        for (before, size_before), (request, size) in pairwise(zip(requests, sizes, strict=True))
    ]
    return [False, *later] if requests else []
