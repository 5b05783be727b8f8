"""Fits what the log shows into the billed size of each request's context."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from enum import IntEnum, auto
from typing import NamedTuple

from axibench.analyses.session.bill.arrivals import Arrival, Tokens, scaled_to
from axibench.analyses.session.steps import Step
from axibench.model.findings.bill import Detail


class Layer(IntEnum):  # as a key, a plain Enum is several times slower
    """Tokens that leave the context together."""

    START_UP = auto()  # outlasts a compaction
    REASONING = auto()  # may be dropped at the user's next turn
    HISTORY = auto()


LAYER_OF = dict.fromkeys(Detail, Layer.HISTORY) | {
    Detail.SYSTEM: Layer.START_UP,
    Detail.FIRST_LISTINGS: Layer.START_UP,
    Detail.REASONING: Layer.REASONING,
}
ALL_STAYED = dict.fromkeys(Layer, 1.0)  # the usual case. Fills share it, so it is never changed.
_OWN_AT_START = (Detail.TYPED, Detail.IMAGES, Detail.SKILLS, Detail.SUMMARIES)  # not sent with every session


class Fill(NamedTuple):
    """How one request's context came from the one before."""

    entered: Tokens
    size: float  # their sum
    stayed: Mapping[Layer, float]  # the fraction of each layer that is still there
    results_read: float  # the fraction of the new results' tokens that entered
    is_compacted: bool = False


def fills(steps: Sequence[Step], arrivals: Sequence[Arrival]) -> list[Fill]:
    """What stayed and what entered add up to each step's context. A step with no usage has an empty fill."""
    window = _Window()
    found = []
    waiting: list[Arrival] = []
    is_compacted, model = False, ""
    for step, arrived in zip(steps, arrivals, strict=False):
        waiting.append(arrived)
        is_compacted = is_compacted or step.is_compacted
        context = step.context
        if not context:
            found.append(Fill({}, 0.0, ALL_STAYED, results_read=0.0))
            continue
        arrival = _together(waiting)
        if not window.size:
            fill = _opening(arrival, context)
        elif is_compacted:
            fill = window.after_compaction(arrival, context)
        elif step.request.model != model:
            fill = window.recounted(arrival, context)
        else:
            fill = window.grown(arrival, context)
        window.apply(fill, context)
        found.append(fill)
        waiting, is_compacted, model = [], False, step.request.model
    return found


class _Window:
    """The context of the latest request."""

    def __init__(self) -> None:
        self.size = 0
        self._held = dict.fromkeys(Layer, 0.0)

    def apply(self, fill: Fill, context: int) -> None:
        self.size = context
        if fill.stayed != ALL_STAYED:
            for layer, fraction in fill.stayed.items():
                self._held[layer] *= fraction
        for detail, tokens in fill.entered.items():
            self._held[LAYER_OF[detail]] += tokens

    def after_compaction(self, arrival: Arrival, context: int) -> Fill:
        """What remains above the start-up is the summary, which is no smaller than the text that the log shows."""
        shown = min(arrival.added.get(Detail.SUMMARIES, 0), context)
        start_up = min(self._held[Layer.START_UP], context - shown)
        stayed = dict.fromkeys(Layer, 0.0) | {Layer.START_UP: _fraction(start_up, self._held[Layer.START_UP])}
        summary = context - start_up
        return Fill({Detail.SUMMARIES: summary}, summary, stayed, results_read=0.0, is_compacted=True)

    def recounted(self, arrival: Arrival, context: int) -> Fill:
        """Another model has its own tokenizer and system prompt, so the old context takes whatever size is left."""
        room = min(_size(arrival), context)
        return _fitted(arrival, room, dict.fromkeys(Layer, (context - room) / self.size))

    def grown(self, arrival: Arrival, context: int) -> Fill:
        """Where more arrived than the context grew by, reasoning is taken to have been dropped first."""
        room: float = context - self.size
        stayed = ALL_STAYED
        if (excess := _size(arrival) - room) > 0:
            reasoning = arrival.output.get(Detail.REASONING, 0.0)
            if unsent := min(reasoning, excess):
                arrival = arrival._replace(output=arrival.output | {Detail.REASONING: reasoning - unsent})
            if Detail.TYPED in arrival.added or not arrival.results:  # the user's turn
                held = self._held[Layer.REASONING]
                dropped = min(held, excess - unsent)
                stayed = ALL_STAYED | {Layer.REASONING: _fraction(held - dropped, held)}
                room += dropped
        if room < 0:
            return self._shrunk(arrival, context, stayed[Layer.REASONING])
        return _fitted(arrival, room, stayed)

    def _shrunk(self, arrival: Arrival, context: int, reasoning_left: float) -> Fill:
        """The harness cleared something, and the log does not say what. All but the start-up shrinks alike."""
        start_up = min(self._held[Layer.START_UP], context)
        room = min(_size(arrival), context - start_up)
        rest = self._held[Layer.HISTORY] + self._held[Layer.REASONING] * reasoning_left
        left = _fraction(context - start_up - room, rest)
        stayed = {
            Layer.START_UP: _fraction(start_up, self._held[Layer.START_UP]),
            Layer.REASONING: left * reasoning_left,
            Layer.HISTORY: left,
        }
        return _fitted(arrival, room, stayed)


def _opening(arrival: Arrival, context: int) -> Fill:
    """The first context is the start-up, but for what the log shows to belong to this session alone."""
    added = {detail: tokens for detail, tokens in arrival.added.items() if detail in _OWN_AT_START}
    added[Detail.FIRST_LISTINGS] = arrival.added.get(Detail.LISTINGS, 0)
    return _fitted(arrival._replace(added=added), context, dict.fromkeys(Layer, 0.0), rest=Detail.SYSTEM)


def _fitted(arrival: Arrival, room: float, stayed: Mapping[Layer, float], rest: Detail = Detail.GROWTH) -> Fill:
    """Each kind takes what it needs of the room that is left, the most surely counted first."""
    results = sum(arrival.results.values())
    if results > room:
        return Fill(scaled_to(arrival.results, room), room, stayed, results_read=room / results)
    left = room - results
    others = arrival.output | arrival.added
    needed = sum(others.values())
    if needed > left:
        return Fill(arrival.results | scaled_to(others, left), room, stayed, 1.0)
    framing = min(arrival.framing, left - needed)
    return Fill(
        {**arrival.results, **others, Detail.FRAMING: framing, rest: left - needed - framing}, room, stayed, 1.0
    )


def _together(arrivals: Sequence[Arrival]) -> Arrival:
    if len(arrivals) == 1:
        return arrivals[0]
    return Arrival(
        results=_summed([each.results for each in arrivals]),
        output=_summed([each.output for each in arrivals]),
        added=_summed([each.added for each in arrivals]),
        framing=sum(each.framing for each in arrivals),
    )


def _summed(groups: Sequence[Tokens]) -> Tokens:
    total: Tokens = defaultdict(float)
    for group in groups:
        for detail, tokens in group.items():
            total[detail] += tokens
    return dict(total)


def _size(arrival: Arrival) -> float:
    return sum(arrival.results.values()) + sum(arrival.output.values()) + sum(arrival.added.values())


def _fraction(part: float, whole: float) -> float:
    return part / whole if whole else 1.0
