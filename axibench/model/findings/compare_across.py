"""What `compare` finds across draws, tokenizers, payloads, sizes and cuts. A plain comparison loads none of it."""

from typing import NamedTuple

from axibench.model.columns import Change, Share
from axibench.model.findings.profile import Stage


class TextSaving(NamedTuple):
    payload: str
    tokenizer: str
    stages: list[Stage]  # the start, then each step on top of those before it


class Pair(NamedTuple):
    """A format against a dearer one, over several draws."""

    payload: str
    rows: int | None
    tokenizer: str
    format: str
    against: str
    change: Change | None
    low: Change | None  # the ends of the 95% interval
    high: Change | None
    tie: bool


class PairTokens(NamedTuple):
    """What the two formats of an OrderChange cost on one tokenizer."""

    tokenizer: str
    format_tokens: float
    rival_tokens: float


class OrderChange(NamedTuple):
    """A format that beats its rival on one tokenizer, and loses to it on another."""

    payload: str
    rows: int | None
    format: str
    rival: str
    wins_on: PairTokens
    loses_on: PairTokens


class Total(NamedTuple):
    """A format against the baseline, over the payloads that both can hold."""

    format: str
    tokenizer: str
    payloads: int
    tokens: int | None
    change: Change | None
    wins: int  # payloads on which it is cheaper than the baseline
    ties: int
    losses: int
    lossless: int  # payloads of which it loses nothing


class Totals(NamedTuple):
    rows: list[Total]  # for each tokenizer, cheapest first
    cheapest_lossless: str | None  # on the first tokenizer, of the formats that keep every payload whole


class HeaderShare(NamedTuple):
    """The line in which TOON names a list's fields."""

    rows: int | None
    tokenizer: str
    tokens: int
    share: Share | None  # of the whole TOON text


class Crossover(NamedTuple):
    tokenizer: str
    cheaper_below: str
    cheaper_from: str
    rows: int  # a size at which the second takes over


class Sweep(NamedTuple):
    crossovers: list[Crossover]
    toon_headers: list[HeaderShare] | None  # None if TOON was not compared


class CutSaving(NamedTuple):
    """Measured as compact JSON throughout, so that no format takes the credit."""

    payload: str
    tokenizer: str
    as_given: int | None
    whole: int | None
    kept: int | None
    change: Change | None
