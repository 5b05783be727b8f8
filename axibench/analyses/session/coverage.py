"""How much of a log a period covers, and what need not be counted because of that."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from axibench.analyses.session.scope import Selection
from axibench.analyses.session.tally import Tally, dated
from axibench.model.session import Session, maker_of


class Extent(Enum):
    WHOLE = auto()
    PART = auto()
    NONE = auto()


class Coverage(NamedTuple):
    """Two periods that cover a log alike give the same figures for it, as `7d` does from one hour to the next."""

    extent: Extent
    times: range = range(0)  # for a part, the indexes of those that are covered


class Times(NamedTuple):
    """When a log's requests were made."""

    ascending: list[str]
    has_undated: bool  # a context with no time at all, which every period keeps

    def covered_by(self, selection: Selection) -> Coverage:
        start = bisect_left(self.ascending, selection.since)
        end = bisect_right(self.ascending, selection.until) if selection.until else len(self.ascending)
        if end - start == len(self.ascending):
            return Coverage(Extent.WHOLE)
        if start == end and not self.has_undated:
            return Coverage(Extent.NONE)
        return Coverage(Extent.PART, range(start, end))


def times_of(sessions: Sequence[Session]) -> Times:
    each_session = [{request.time for request in session.requests if request.time} for session in sessions]
    return Times(sorted(set[str]().union(*each_session)), has_undated=not all(each_session))


def uncounted(context: Session | Tally) -> Tally:
    """Of a context outside the period, only what settles which log pays for a request."""
    return Tally(
        id=context.id,
        harness=context.harness,
        tokenizers=set(),
        is_chosen=False,
        requests=context.requests,
        calls=[],
        stated_usd=None,
        written={},
        total=context.total,
        knows_requests=context.knows_requests,
    )


def without_unread_results(session: Session, selection: Selection) -> Session:
    """Empties the results that no request of the period read: a compaction came between, or they came after it."""
    if not selection.is_dated or not any(request.usage for request in session.requests):
        return session  # without usage, the size of every context is worked out from the results
    requests = dated(session.requests)
    kept = [index for index, request in enumerate(requests) if selection.keeps_request(request)]
    first_epoch = min(requests[index].epoch for index in kept)
    calls = []
    for call in session.calls:
        reader = requests[maker_of(call.request + 1, len(requests))]
        is_unread = call.request > kept[-1] or (call.request < kept[0] and reader.epoch < first_epoch)
        calls.append(call._replace(output="", body="") if call.output and is_unread else call)
    return session._replace(calls=calls)
