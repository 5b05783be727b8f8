"""Whether a format keeps a value whole, and if not, what goes."""

from enum import StrEnum
from typing import NamedTuple

from axibench.model.losses import Loss


class Fidelity(StrEnum):
    """From the best to the worst."""

    LOSSLESS = "lossless"  # the text decodes to an equal value
    UNCHECKED = "unchecked"  # a user's format with no decoder
    LOSSY = "lossy"
    UNSUPPORTED = "unsupported"  # the format cannot hold the value


class Verdict(NamedTuple):
    """How well one format holds one value."""

    fidelity: Fidelity
    losses: tuple[str, ...] = ()  # the kinds of thing that a lossy format gives up
    cause: str = ""  # why a format is unsupported
    names_fields: bool | None = None  # whether a reader could tell that a field was cut; None if unknown
    states_count: bool | None = None  # the same, for a row

    @property
    def is_lossless(self) -> bool:
        return self.fidelity is Fidelity.LOSSLESS

    @property
    def keeps_value(self) -> bool:
        """Lossless but for comments, which are no part of the value, and which no format keeps."""
        return self.is_lossless or self.losses == (Loss.COMMENTS,)
