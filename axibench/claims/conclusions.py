"""The statements that are tested on real output: whose each is, and what counts as a win for it."""

from collections.abc import Callable, Iterator
from enum import Enum, StrEnum, auto
from functools import partial
from itertools import combinations
from typing import NamedTuple

from axibench.analyses.cost import ASSUMED_ROUND_TRIP
from axibench.claims.captured import Shape
from axibench.claims.evidence import MOST_TOUCHED, RANKED, Costs, Evidence, saving

TIE = 0.01  # counts this close are a tie: a change of wording moves them by more
_NEAR_FORTY = 35  # per cent; the least that we take for "about 40%"
_NEAR_A_DOZEN = 10  # the least that we take for "about a dozen"
_PRINTED_AS_DATA = ("json", "jsonl", "yaml", "toml", "toon", "csv", "xml")


class Source(StrEnum):
    POST = "The post"
    AXI = "AXI"
    OURS = "Our question"


class Outcome(Enum):
    WIN = auto()  # for the statement
    TIE = auto()
    LOSS = auto()


class Case(NamedTuple):
    shape: str
    outcome: Outcome


class Conclusion(NamedTuple):
    source: Source
    statement: str
    test: str  # what the cases are, and which is a win
    cases: Callable[[Evidence, Evidence], Iterator[Case]]  # from the evidence on a tokenizer, and that on o200k
    allows_losses: bool = True
    is_about_claude: bool = False  # if so, o200k is its yardstick, and cannot also be its judge


def cheaper(tokens: float, other: float) -> Outcome:
    if abs(tokens - other) <= TIE * max(tokens, other):
        return Outcome.TIE
    return Outcome.WIN if tokens < other else Outcome.LOSS


def _won_if(is_true: bool) -> Outcome:
    return Outcome.WIN if is_true else Outcome.LOSS


def _beats(form: str, other: str, shapes: tuple[Shape, ...], evidence: Evidence, _: Evidence) -> Iterator[Case]:
    for output in evidence.shaped(*shapes):
        yield Case(output.shape, cheaper(output.tokens[form], output.tokens[other]))


def _quotes_explain_the_gap(evidence: Evidence, _: Evidence) -> Iterator[Case]:
    for output in evidence.outputs:
        gap = output.tokens["toon"] - output.tokens["json"]
        if output.quotes is not None and gap > 0:
            yield Case(output.shape, cheaper(gap - output.quotes, output.quotes))


def _order_transfers(evidence: Evidence, o200k: Evidence) -> Iterator[Case]:
    for here, there in zip(evidence.shaped(*Shape), o200k.shaped(*Shape), strict=True):
        pairs = combinations([form for form in RANKED if form in here.tokens], 2)
        outcomes = [{cheaper(each.tokens[one], each.tokens[other]) for each in (here, there)} for one, other in pairs]
        yield Case(here.shape, _won_if({Outcome.WIN, Outcome.LOSS} not in outcomes))


def _slices_win(evidence: Evidence, _: Evidence) -> Iterator[Case]:
    for surface in evidence.surfaces:
        for lookup in surface.shown:
            yield Case("text alone", cheaper(lookup.sliced, lookup.whole))
        for lookup in surface.with_trips:
            yield Case("text and round trips", cheaper(lookup.sliced, lookup.whole))


def _fold_pays(evidence: Evidence, _: Evidence) -> Iterator[Case]:
    for surface in evidence.surfaces:
        if surface.fold_visits is not None:
            yield Case("surface", _won_if(surface.fold_visits >= _NEAR_A_DOZEN))


def _saves_forty(against: str, evidence: Evidence, _: Evidence) -> Iterator[Case]:
    for output in evidence.shaped(*Shape):
        yield Case(output.shape, _won_if(saving(output.tokens["toon"], output.tokens[against]) >= _NEAR_FORTY))


def _format_saves_more(evidence: Evidence, _: Evidence) -> Iterator[Case]:
    for output in evidence.wide_lists:
        yield Case(output.shape, cheaper(output.saved_by_cuts, output.saved_by_format))


def keeps_its_cheapest(here: Costs, there: Costs) -> bool:
    """Whether the lossless format that is cheapest there is also the cheapest here, or ties with it."""
    choice = min(there.lossless, key=there.lossless.__getitem__)
    return cheaper(here.lossless[choice], min(here.lossless.values())) is Outcome.TIE


def _choice_transfers(evidence: Evidence, o200k: Evidence) -> Iterator[Case]:
    for here, there in zip(evidence.shaped(*Shape), o200k.shaped(*Shape), strict=True):
        yield Case(here.shape, _won_if(keeps_its_cheapest(here, there)))


def _toon_beats_text(evidence: Evidence, _: Evidence) -> Iterator[Case]:
    for output in evidence.shaped(*Shape):
        if output.syntax not in _PRINTED_AS_DATA:
            yield Case(output.shape, cheaper(output.tokens["toon"], output.printed))


CONCLUSIONS = [
    Conclusion(
        Source.POST,
        "On a table, TOON is cheaper than compact JSON",
        "The post measures a saving of 25 to 38% on its own tables. A win is a flat table that is cheaper in TOON.",
        partial(_beats, "toon", "json", (Shape.TABLE,)),
    ),
    Conclusion(
        Source.POST,
        "Where there is no table, compact JSON often wins",
        "A win is an output that is cheaper in compact JSON than in TOON. We take “often” as more than half.",
        partial(_beats, "json", "toon", (Shape.NESTED, Shape.OBJECT, Shape.ERROR)),
    ),
    Conclusion(
        Source.POST,
        "The order of formats should transfer to Claude",
        f"A win is an output on which no two formats change places between o200k and Claude. The formats are the "
        f"post's: {', '.join(RANKED)}. This is a strict reading, and one of our own questions tries a looser one.",
        _order_transfers,
        is_about_claude=True,
    ),
    Conclusion(
        Source.POST,
        "Slicing a surface has no losing case",
        "On its own surface, the post finds that slices cost as much as the whole only at 11 of 12. "
        f"Here each case is one tool and a task that touches 1 to {MOST_TOUCHED} of its resources. "
        "A win is a case where the slices cost less than the whole surface. "
        "It is counted once for the text alone, as the post counts it, "
        f"and once with the {ASSUMED_ROUND_TRIP} tokens that the post assumes for a round trip. One loss refutes it.",
        _slices_win,
        allows_losses=False,
    ),
    Conclusion(
        Source.POST,
        "A fold pays for about a dozen visits",
        "A *fold* lists a resource's commands in its ordinary output. Every visit to the resource pays for that list, "
        "and it saves one help page and one round trip. The cases are the tools that have nested commands. "
        f"A win is one where a fold of names and required arguments pays for {_NEAR_A_DOZEN} visits or more.",
        _fold_pays,
    ),
    Conclusion(
        Source.POST,
        "Quotes are most of TOON's gap on the detail view",
        "The post says this of its own example, a single task, and we ask whether it carries over. The cases are "
        "the real single objects that cost more in TOON than in compact JSON. A win is one where TOON's "
        "quotes cost more than half of the difference.",
        _quotes_explain_the_gap,
    ),
    Conclusion(
        Source.AXI,
        "TOON saves about 40%, taken against compact JSON",
        f"A win is an output on which TOON saves {_NEAR_FORTY}% or more.",
        partial(_saves_forty, "json"),
    ),
    Conclusion(
        Source.AXI,
        "TOON saves about 40%, taken against indented JSON",
        "The same test, against the baseline that is kinder to TOON.",
        partial(_saves_forty, "json-pretty"),
    ),
    Conclusion(
        Source.OURS,
        "Does a change of format save more than cutting fields?",
        "The post does not say so: it ranks format last of five. The cases are the lists for which `axibench profile` "
        "suggests fewer fields. A win is one where the cheapest lossless format saves more than the cuts that follow.",
        _format_saves_more,
    ),
    Conclusion(
        Source.OURS,
        "Is o200k's cheapest lossless format also Claude's?",
        "A win is an output where the format chosen with o200k is the cheapest on Claude too, or ties with it.",
        _choice_transfers,
        is_about_claude=True,
    ),
    Conclusion(
        Source.OURS,
        "Is TOON cheaper than the plain text that a tool prints?",
        "The cases are aligned columns, diagnostics and `key: value` lines. A win is one that is cheaper in TOON.",
        _toon_beats_text,
    ),
    Conclusion(
        Source.OURS,
        "Is TOON cheaper than YAML on a single object?",
        "The post measures 85 tokens against 89 on its own example, where YAML wraps long lines at 80 columns. A win "
        "is a single object that is cheaper in TOON than in YAML that is not wrapped.",
        partial(_beats, "toon", "yaml", (Shape.OBJECT,)),
    ),
]
