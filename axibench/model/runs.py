"""Paid work: its jobs, the limits that it runs under, and what came of it."""

import json
from collections.abc import Callable, Mapping
from enum import Enum, StrEnum, auto
from hashlib import sha256
from types import MappingProxyType
from typing import NamedTuple

Fact = str | int | float | bool | None

RUNS_SCHEMA = 1
# Every line of a runs file starts so, which is how one that a kill cut short is told from somebody else's text.
LINE_START = '{"axibench":'
OWN_NAMES = frozenset({"axibench", "schema", "key", "usd", "error"})


class Remedy(Enum):
    """What follows an error."""

    RETRY = auto()  # trying again could help
    SKIP = auto()  # this job would fail again, but others may not
    STOP = auto()  # every job would fail, as with a wrong key


class Outcome(NamedTuple):
    """What came of one attempt at a job: an answer, right or wrong, or else an error."""

    facts: Mapping[str, Fact] = MappingProxyType({})  # saved as they are, under any names but `OWN_NAMES`
    usd: float | None = None  # what it cost, if that is known
    error: str | None = None
    remedy: Remedy = Remedy.SKIP  # of an error; it is not saved


class Job(NamedTuple):
    key: str  # see `digest`
    work: Callable[[], Outcome]  # called in a thread. An exception is a fault: it ends the run, and is raised again.
    most_usd: float = 0.0  # the most it should cost, which is held back from the budget while it is in flight


class Limits(NamedTuple):
    concurrency: int = 1
    usd: float | None = None
    requests: int | None = None  # the most attempts, for work that has no price
    retries: int = 0  # further attempts at a job whose error has `Remedy.RETRY`


class Ending(StrEnum):
    FINISHED = "finished"
    BUDGET = "budget"
    REQUESTS = "requests"
    FATAL_ERROR = "fatal error"
    MANY_ERRORS = "many errors"
    INTERRUPTED = "interrupted"


class RunSummary(NamedTuple):
    ending: Ending
    answered: int
    failed: int  # jobs whose last attempt was an error
    left: int  # jobs not started, or abandoned in flight
    requests: int  # attempts started
    usd: float  # spent; an answer of unknown cost counts as its job's `most_usd`
    error: str | None  # the one that stopped the run, or else the latest


def digest(*causes: object) -> str:
    """The key of a job, from JSON values that hold everything that determines its outcome. Order counts."""
    return sha256(json.dumps(causes).encode()).hexdigest()[:32]  # 128 bits: no two will collide


def line_of(kind: str, key: str, outcome: Outcome) -> bytes:
    """A flat JSON object in ASCII, so that a cut cannot fall inside a character."""
    if taken := OWN_NAMES.intersection(outcome.facts):
        raise ValueError(f"a runs file keeps these names for itself: {sorted(taken)}")
    line = {"axibench": kind, "schema": RUNS_SCHEMA, "key": key, **outcome.facts, "usd": outcome.usd}
    if outcome.error is not None:
        line["error"] = outcome.error
    return json.dumps(line, separators=(",", ":"), allow_nan=False).encode()
