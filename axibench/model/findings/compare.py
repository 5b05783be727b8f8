"""What `compare` finds. The rows that only some comparisons have are in `compare_across`."""

from typing import TYPE_CHECKING, NamedTuple

from axibench.model.fidelity import Verdict

if TYPE_CHECKING:
    from axibench.model.findings.compare_across import CutSaving, OrderChange, Pair, Sweep, TextSaving, Totals
else:  # a small run does without that module, and a quoted annotation would start the compiler
    CutSaving = OrderChange = Pair = Sweep = TextSaving = Totals = object


class Difference(NamedTuple):
    """One format's tokens against another's, in percent of the other's. Unknown unless both hold the payload."""

    change: float | None = None
    low: float | None = None  # the ends of its 95% interval, where there are several draws
    high: float | None = None

    @property
    def is_tie(self) -> bool:
        if self.low is None or self.high is None:
            return self.change == 0
        return self.low <= 0 <= self.high


class FormatCost(NamedTuple):
    format: str
    tokens: float | None  # the mean of the draws; None if the format cannot hold them all
    verdict: Verdict  # the worst of the draws
    against_baseline: Difference
    toon_change: float | None  # TOON against this format


class Ranking(NamedTuple):
    """One payload, or one dataset at one size, on one tokenizer."""

    payload: str
    rows: int | None  # the size that a dataset was drawn at
    tokenizer: str
    costs: list[FormatCost]  # cheapest first
    cheapest_lossless: FormatCost | None
    tied: list[str]  # the other lossless formats that cannot be told from it
    cheaper: list[FormatCost]  # those that beat it by giving something up
    cheapest_if_lossy: FormatCost | None  # the cheapest of all, if it gives something up
    reference: str  # what a saving is stated against: the input as given if there is one, else the baseline
    reference_tokens: float | None


class Comparison(NamedTuple):
    baseline: str
    rankings: list[Ranking]  # for each payload, one for each tokenizer
    payloads: int  # each size of a dataset counts as one
    tokenizers: int
    values: int  # the payloads that are not plain text
    is_generated: bool
    baseline_holds_all: bool
    pairs: list[Pair] | None = None  # with several draws
    order_changes: list[OrderChange] | None = None  # with several tokenizers
    totals: Totals | None = None  # with several of the user's payloads
    sweep: Sweep | None = None  # with several sizes of a dataset
    cuts: list[CutSaving] | None = None  # where fields or rows were selected or cut
    texts: list[TextSaving] | None = None  # where a payload is plain text, or a cap was asked for

    @property
    def is_repeated(self) -> bool:
        return self.pairs is not None
