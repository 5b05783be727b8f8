"""Where the measured data came from."""

from collections.abc import Mapping
from typing import NamedTuple


class SourceRead(NamedTuple):
    """One payload of the user's."""

    name: str
    syntax: str | None  # what it was read as; None for a Python value
    notes: tuple[str, ...]  # what the user must be told about how it was read


class Given(NamedTuple):
    """The user's own data."""

    sources: list[SourceRead]
    skipped: Mapping[str, str]  # the files of a folder that hold no payload, each with the cause


class Generated(NamedTuple):
    """Built-in data."""

    dataset: str | None  # None for the standard suite
    seed: int = 0  # the first, if there are several draws
    draws: int = 1
    domain: str | None = None
    language: str | None = None


Origin = Given | Generated
