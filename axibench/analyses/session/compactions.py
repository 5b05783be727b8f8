"""Tells where a context was compacted."""

from axibench.model.session import Request

_COMPACTED_TO = 0.5  # a context that falls below this part of its size was compacted, whether or not the log says so


def follows_a_compaction(before: Request, request: Request) -> bool:
    if request.epoch != before.epoch:
        return True
    if before.usage is None or request.usage is None:
        return False
    return 0 < request.usage.context < before.usage.context * _COMPACTED_TO
