"""Finds the logs that must be priced together, because they share a session, a request or a call."""

from array import array
from collections.abc import Sequence
from hashlib import blake2b

from axibench.model.session import Session

_MARK_TYPE, _MARK_SIZE = "Q", 8  # two ids with the same mark only cause their logs to be priced together


def marks_of(sessions: Sequence[Session]) -> "array[int]":
    """A number for each id in a log. They are much quicker to load than its tallies."""
    ids = set()
    for session in sessions:
        ids.add(f"session {session.id}")
        ids.update(f"request {id}" for request in session.requests for id in (request.id, request.original) if id)
        ids.update(f"call {call.key}" for call in session.calls)
    digests = (blake2b(id.encode("utf-8", "surrogatepass"), digest_size=_MARK_SIZE).digest() for id in sorted(ids))
    return array(_MARK_TYPE, b"".join(digests))


def linked(logs: Sequence[Sequence[int]]) -> list[list[int]]:
    """From the marks of each log, the indexes of each set of logs that overlap, directly or not. All are in order."""
    leaders = list(range(len(logs)))

    def leader(index: int) -> int:
        while leaders[index] != index:
            leaders[index] = leaders[leaders[index]]
            index = leaders[index]
        return index

    holders: dict[int, int] = {}
    for index, marks in enumerate(logs):
        own = dict.fromkeys(marks, index)
        for other in {holders[mark] for mark in own.keys() & holders.keys()}:
            leaders[leader(other)] = leader(index)
        holders |= own

    sets: dict[int, list[int]] = {}
    for index in range(len(logs)):
        sets.setdefault(leader(index), []).append(index)
    return list(sets.values())
