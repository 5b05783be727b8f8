"""Follows what an agent logs while it runs, so that its turns and dollars are known before it ends."""

import json
import os
from contextlib import suppress
from typing import Any

from axibench.execution.agents.interface import Price
from axibench.execution.endpoints.protocol import MALFORMED
from axibench.model.session import Usage
from axibench.model.trial import Caps, Halt

Event = dict[str, Any]


class Lines:
    """JSON Lines that arrive in pieces. A line that is no object, such as a warning, is passed over."""

    def __init__(self) -> None:
        self._unfinished = bytearray()

    def events(self, piece: bytes) -> list[Event]:
        ending, newline, rest = piece.rpartition(b"\n")
        if not newline:
            self._unfinished += piece
            return []
        finished, self._unfinished = self._unfinished + ending, bytearray(rest)
        events = []
        for line in finished.splitlines():
            with suppress(*MALFORMED):
                if isinstance(event := json.loads(line), dict):
                    events.append(event)
        return events


class GrowingFile:
    """A file of JSON Lines that an agent appends to."""

    def __init__(self, path: str) -> None:
        self.events: list[Event] = []
        self._path, self._position, self._lines = path, 0, Lines()

    def new_events(self) -> list[Event]:
        if os.path.islink(self._path) or not os.path.isfile(self._path):  # we read it unconfined
            return []
        with open(self._path, "rb") as file:
            file.seek(self._position)
            piece = file.read()
        self._position += len(piece)
        events = self._lines.events(piece)
        self.events += events
        return events


class Meter:
    """The requests that an agent has made so far."""

    def __init__(self, price: Price) -> None:
        self.requests: dict[str, Usage | None] = {}  # by id; None where the log has no usage
        self.goes_on = False  # the last reply called a tool, so another request will follow
        self._price = price
        self._usd: dict[str, float | None] = {}

    def count(self, id: str, usage: Usage | None) -> None:
        """A later count of the same request replaces the earlier one."""
        if id not in self.requests or self.requests[id] != usage:
            self.requests[id] = usage
            self._usd[id] = None if usage is None else self._price(usage)

    @property
    def turns(self) -> int | None:
        return len(self.requests) or None

    @property
    def usage(self) -> Usage | None:
        known = [usage for usage in self.requests.values() if usage is not None]
        return Usage(*map(sum, zip(*known, strict=True))) if known else None

    @property
    def usd(self) -> float | None:
        known = [usd for usd in self._usd.values() if usd is not None]
        return sum(known) if known else None

    def reached(self, caps: Caps) -> Halt | None:
        """An answer that comes with the last request allowed still counts."""
        turns = len(self.requests)
        if turns > caps.turns or (self.goes_on and turns == caps.turns):
            return Halt.TURNS
        costs = [usd or 0.0 for usd in self._usd.values()]
        followed_by_another = costs if self.goes_on else costs[:-1]
        return Halt.USD if followed_by_another and sum(followed_by_another) >= caps.usd else None


def as_lines(events: list[Event]) -> str:
    return "".join(json.dumps(event) + "\n" for event in events)
