"""What a quiz would cost, and what it found."""

from enum import StrEnum
from typing import NamedTuple

from axibench.model.columns import Change, Share, Usd
from axibench.model.findings.paired import Verdict
from axibench.model.questions import Question


class Grade(StrEnum):
    """What came of one question in one format."""

    CORRECT = "correct"
    WRONG = "wrong"
    UNPARSED = "unparsed"
    CUT_OFF = "cut off"  # unparsed too: the start of an answer may read as another answer
    ERROR = "error"  # the request got no reply, so it is in no score


class Attempt(NamedTuple):
    format: str
    number: int  # of the question, from 1
    kind: str
    reply: str  # or the cause of an error
    grade: Grade
    billed_tokens: int | None  # input and output; None if the server did not say
    usd: Usd | None


class Accuracy(NamedTuple):
    format: str
    kind: str | None  # None for all questions together
    asked: int  # and replied to: correct, wrong and unparsed
    correct: int
    wrong: int
    unparsed: int
    cut_off: int  # of the unparsed
    errors: int
    accuracy: Share | None
    low: Share | None
    high: Share | None
    tokens: int  # of the payload, as `compare` counts it
    billed_tokens: int | None
    usd: Usd | None
    tokens_per_correct: float | None
    usd_per_correct: Usd | None


class Gap(NamedTuple):
    """A format's accuracy minus the baseline's, in points, on the questions that both replied to."""

    condition: str
    kind: str | None
    measure: str
    pairs: int
    difference: float
    low: float | None
    high: float | None
    verdict: Verdict


class Choice(NamedTuple):
    """The cheapest format that is not shown to be worse than the baseline."""

    format: str
    tokens: int
    change: Change | None  # against the baseline's tokens
    possible_loss: float | None  # points; None for the baseline itself
    worse: list[str]  # cheaper formats that are shown to be worse
    untested: list[str]  # cheaper formats that have no pair


class QuizFindings(NamedTuple):
    attempts: list[Attempt]
    accuracy: list[Accuracy]
    accuracy_by_kind: list[Accuracy]
    differences: list[Gap]
    differences_by_kind: list[Gap]
    choice: Choice | None  # None if nothing can be compared, or if no reply was right


class FormatPlan(NamedTuple):
    format: str
    tokens: int  # of the payload
    requests: int  # still to send
    input_tokens: int
    output_tokens: int
    usd: Usd | None


class Plan(NamedTuple):
    """What a run would send."""

    formats: list[FormatPlan]
    saved: int  # requests that have an answer already
    usd: float | None  # None if the price is unknown
    most_usd: float | None  # if every reply ran to its limit
    detectable: float | None  # points; None if there are too few questions to show any difference

    @property
    def requests(self) -> int:
        return sum(each.requests for each in self.formats)


class Sheet(NamedTuple):
    """The questions of a quiz, and the formats that they are asked in."""

    questions: list[Question]  # those that are asked
    unanswerable: list[Question]  # after the cuts
    shortfall: int  # questions that were wanted, and that the payload does not have
    tokens: dict[str, int]  # of the payload, by format
    baseline: str
    unsupported: dict[str, str]  # formats that cannot hold the payload, each with the cause
