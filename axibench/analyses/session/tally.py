"""A Session -> a Tally: its figures and command names, and none of its text. Tallies are what workers send back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axibench.analyses.session.bill import texts as bill_texts
from axibench.analyses.session.counting import Choice, Counting
from axibench.analyses.session.detours import detours
from axibench.analyses.session.hints import Uptake, hint_blocks, uptake
from axibench.analyses.session.listings import UnusedListing, unused_listings
from axibench.analyses.session.policies import Policies, Rewritten
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.shortening import Shortened, ToolResult, shortened
from axibench.analyses.session.written import written_tokens
from axibench.model.findings.session import Detour, TokenizerUse
from axibench.model.session import Call, Request, Session, SessionTotal, maker_of
from axibench.tokenizers.base import Tokenizer


class CallTally(NamedTuple):
    id: str
    key: str  # the same in every log that repeats this call
    command: str
    request: int  # the index of the request that made it
    tokens: int  # of its result with its images, and of any text that it had the harness inject
    argument_tokens: int
    piped: bool
    several: bool
    failed: bool
    orphan: bool
    has_result: bool
    detour: Detour | None
    rewritten: Rewritten | None  # None if its result is not data
    hint_tokens: int
    uptake: Uptake
    stands_in_for: str  # the tokenizer or model that billed its result, if it was counted with another
    shortened: Shortened | None = None  # None if its result is empty
    image_tokens: int = 0  # the part of `tokens` that no tokenizer counted

    @property
    def added(self) -> Mapping[str, int]:
        """The tokens that each policy adds to its result, for those that apply to it."""
        added = self.shortened.added if self.shortened else {}
        return {**self.rewritten.added, **added} if self.rewritten else added


class Tally(NamedTuple):
    id: str
    harness: str
    tokenizers: set[TokenizerUse]
    is_chosen: bool  # whether the user chose the tokenizer, so that counts are scaled only to be priced
    requests: list[Request]
    calls: list[CallTally]
    stated_usd: float | None
    written: dict[str, int]  # by request id, the output that its text proves, where the logged count is in doubt
    total: SessionTotal | None
    knows_requests: bool
    misses_calls: bool = False
    unused_listings: tuple[UnusedListing, ...] = ()
    texts: bill_texts.Texts = bill_texts.NO_TEXTS


def tally(session: Session, policies: Policies, selection: Selection, chosen: Tokenizer | None, model: str) -> Tally:
    """Counted with the tokenizer of the session's own model, unless one is `chosen`. `model` stands in for none."""
    requests = [each if each.model else each._replace(model=model) for each in session.requests]
    counting = Counting([each.model for each in requests] or [model], session.harness, chosen)
    readers = [counting.at(call.request + 1) for call in session.calls]  # of the request that first reads each result
    for call, reader in zip(session.calls, readers, strict=True):
        reader.counts.queue((call.output or "", *call.arguments))
    texts = bill_texts.measure(session, counting, selection.keeps_request)  # early, to share that batch

    are_selected = _are_selected(session.calls, dated(requests), selection)
    results, rewritten = [], []
    for call, reader, is_selected in zip(session.calls, readers, are_selected, strict=True):
        as_data = policies.apply(call, reader.counts.tokenizer, is_selected)
        rewritten.append(as_data)
        results.append(ToolResult(call, reader.counts, is_selected, is_data=as_data is not None))
    short = shortened(session, results, policies.cap, policies.through)
    tallier = _Tallier(session, counting)
    calls = list(map(tallier.tally, session.calls, readers, detours(session), rewritten, short))
    return Tally(
        id=session.id,
        harness=session.harness,
        tokenizers={reader.use for reader in readers} or {counting.at(len(requests)).use},
        is_chosen=chosen is not None,
        requests=requests,
        calls=calls,
        stated_usd=session.stated_usd,
        written=written_tokens(session, counting),
        total=session.total,
        knows_requests=session.knows_requests,
        texts=texts,
        unused_listings=unused_listings(session, counting),
    )


def dated(requests: Sequence[Request]) -> list[Request]:
    """A stream's first request comes before any timestamp, and is given the first that there is."""
    first = next((request.time for request in requests if request.time), "")
    return [request if request.time else request._replace(time=first) for request in requests]


def _are_selected(calls: Sequence[Call], requests: Sequence[Request], selection: Selection) -> list[bool]:
    by_command = [selection.keeps_command(call.invocation.name) for call in calls]
    if not (requests and selection.is_dated):
        return by_command
    makers = (requests[maker_of(call.request, len(requests))] for call in calls)
    return [is_kept and selection.keeps_request(maker) for is_kept, maker in zip(by_command, makers, strict=True)]


class _Tallier:
    """Tallies the calls of one context, each with what stands beside its result."""

    def __init__(self, session: Session, counting: Counting) -> None:
        self._images = bill_texts.result_images(session, counting)
        self._made_by: dict[int, list[Call]] = defaultdict(list)
        for call in session.calls:
            self._made_by[call.request].append(call)
        self._injected: dict[str, list[str]] = defaultdict(list)  # by the call that caused it, such as a skill's text
        for passage in session.passages:
            if passage.call:
                self._injected[passage.call].append(passage.text)

    def tally(
        self, call: Call, reader: Choice, detour: Detour | None, rewritten: Rewritten | None, short: Shortened | None
    ) -> CallTally:
        counts, ran, hints = reader.counts, call.invocation, hint_blocks(call)
        image_tokens = self._images.get(call.id, 0)
        tokens = counts[call.output or ""] + image_tokens
        for text in self._injected.pop(call.id, ()):
            tokens += counts[text]
        return CallTally(
            id=call.id,
            key=call.key,
            command=ran.name,
            request=call.request,
            tokens=tokens,
            argument_tokens=sum(map(counts.__getitem__, call.arguments)),
            piped=ran.piped,
            several=ran.several,
            failed=call.failed,
            orphan=call.orphan,
            has_result=call.output is not None,
            detour=detour,
            rewritten=rewritten,
            hint_tokens=counts[hints],
            uptake=uptake(hints, self._made_by[call.request + 1]),
            stands_in_for=reader.stands_in_for,
            shortened=short,
            image_tokens=image_tokens,
        )
