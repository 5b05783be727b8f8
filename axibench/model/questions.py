"""A question about a payload, with its one right answer, and the prompt that asks it."""

from collections.abc import Sequence
from enum import StrEnum
from itertools import islice
from typing import Any, NamedTuple

Path = tuple[str | int, ...]  # keys and list indexes, from the root of a payload

# The same for every format: it describes none, so that none gets help that the others lack.
_PROMPT = """\
Answer the question from the data alone.

<data>
{data}
</data>

Question: {question}

Reply with the answer and nothing else. Copy text exactly, and separate several values with commas."""


class Kind(StrEnum):
    LOOKUP = "lookup"
    FIND = "find"
    COUNT = "count"
    FILTER = "filter"
    AGGREGATE = "aggregate"  # a total or an extreme
    CUT_OFF = "cut-off"
    USER = "user"


class Mark(StrEnum):
    RIGHT = "right"
    WRONG = "wrong"
    UNPARSED = "unparsed"  # the reply holds no value of the answer's type


class Cells(NamedTuple):
    """Values that a reader must see to know an answer."""

    at: Path  # to a list or a map
    rows: Sequence[str | int]  # its indexes or keys
    field: Path  # within each of those rows


class Version(NamedTuple):
    """The payload with only the first rows of one list or map."""

    at: Path
    rows: int

    def of(self, value: Any) -> Any:
        if self.at:
            step, rest = self.at[0], self.at[1:]
            copy = value.copy()
            copy[step] = Version(rest, self.rows).of(value[step])
            return copy
        if type(value) is list:
            return value[: self.rows]
        return dict(islice(value.items(), self.rows))


class Question(NamedTuple):
    kind: Kind
    text: str  # the two versions of a cut-off question share it, so it does not identify a question
    answer: Any  # a number, text, a boolean, None, or a list of those in any order
    cells: tuple[Cells, ...] = ()
    every_row_of: Path | None = None  # a list or map that must have lost no row
    version: Version | None = None  # what to show in place of the whole payload

    def shown(self, value: Any) -> Any:
        """The value to encode for this question, given the payload after any cuts."""
        return self.version.of(value) if self.version else value


def prompt(data: str, question: Question) -> str:
    """The whole request, as one user message. `data` is `question.shown(value)` in some format."""
    return _PROMPT.format(data=data, question=question.text)
