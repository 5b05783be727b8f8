"""A Session -> a Tally: its figures and command names, and none of its text. Tallies are what workers send back."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axibench.analyses.session.bill import texts as bill_texts
from axibench.analyses.session.counting import Counting
from axibench.analyses.session.detours import detours
from axibench.analyses.session.hints import Uptake, hint_blocks, uptake
from axibench.analyses.session.listings import UnusedListing, unused_listings
from axibench.analyses.session.policies import Policies, Rewritten
from axibench.analyses.session.scope import Selection
from axibench.analyses.session.shortening import Shortened, Shortener
from axibench.analyses.session.written import written_tokens
from axibench.model.findings.session import Detour, TokenizerUse
from axibench.model.session import Call, Request, Session, SessionTotal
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
    timed = dated(requests)
    made_by = defaultdict(list)
    for call in session.calls:
        made_by[call.request].append(call)
    injected = defaultdict(list)  # by the call that caused it, such as a skill's text
    for passage in session.passages:
        if passage.call:
            injected[passage.call].append(passage.text)

    images = bill_texts.result_images(session, counting)

    tokens_by_model = _results_and_arguments(session.calls, counting)
    calls, used = [], set()
    shortener = Shortener(
        session, counting, policies.cap, policies.through, lambda call: _is_selected(call, timed, selection)
    )
    for at, (call, detour) in enumerate(zip(session.calls, detours(session), strict=True)):
        reader = call.request + 1  # the request that first reads the result
        tokenizer = counting.at(reader)
        used.add(counting.use_at(reader))
        rewritten = policies.apply(call, tokenizer, _is_selected(call, timed, selection))
        tokens = tokens_by_model[counting.model_at(reader)]
        counted = _tally_call(call, counting, tokens, detour, rewritten, made_by[reader])
        counted = counted._replace(shortened=shortener.apply(at, counted.tokens, is_data=rewritten is not None))
        if texts := injected.pop(call.id, None):
            counted = counted._replace(tokens=counted.tokens + sum(tokenizer.count_all(texts)))
        if call.id in images:
            counted = counted._replace(tokens=counted.tokens + images[call.id], image_tokens=images[call.id])
        calls.append(counted)
    return Tally(
        id=session.id,
        harness=session.harness,
        tokenizers=used or {counting.use_at(len(requests))},
        is_chosen=chosen is not None,
        requests=requests,
        calls=calls,
        stated_usd=session.stated_usd,
        written=written_tokens(session, counting),
        total=session.total,
        knows_requests=session.knows_requests,
        texts=bill_texts.measure(session, counting, selection.keeps_request),
        unused_listings=unused_listings(session, counting),
    )


def dated(requests: Sequence[Request]) -> list[Request]:
    """A stream's first request comes before any timestamp, and is given the first that there is."""
    first = next((request.time for request in requests if request.time), "")
    return [request if request.time else request._replace(time=first) for request in requests]


def maker_of(request: int, requests: int) -> int:
    """The index of the request that answers for a call. An orphan's own may lie outside the log."""
    return max(0, min(request, requests - 1))


def _is_selected(call: Call, requests: Sequence[Request], selection: Selection) -> bool:
    if requests and not selection.keeps_request(requests[maker_of(call.request, len(requests))]):
        return False
    return selection.keeps_command(call.invocation.name)


def _results_and_arguments(calls: Sequence[Call], counting: Counting) -> dict[str, dict[str, int]]:
    """The tokens of each, by the model that reads it. They are counted in one batch, which spares a small log time."""
    texts: dict[str, list[str]] = defaultdict(list)
    for call in calls:
        texts[counting.model_at(call.request + 1)] += (call.output or "", *call.arguments)
    return {model: counting.of_model(model).by_text(own) for model, own in texts.items()}


def _tally_call(
    call: Call,
    counting: Counting,
    tokens: Mapping[str, int],
    detour: Detour | None,
    rewritten: Rewritten | None,
    next_calls: Sequence[Call],
) -> CallTally:
    reader = call.request + 1
    hints = hint_blocks(call)
    return CallTally(
        id=call.id,
        key=call.key,
        command=call.invocation.name,
        request=call.request,
        tokens=tokens[call.output or ""],
        argument_tokens=sum(map(tokens.__getitem__, call.arguments)),
        piped=call.invocation.piped,
        several=call.invocation.several,
        failed=call.failed,
        orphan=call.orphan,
        has_result=call.output is not None,
        detour=detour,
        rewritten=rewritten,
        hint_tokens=counting.at(reader).count(hints) if hints else 0,
        uptake=uptake(hints, next_calls),
        stands_in_for=counting.stands_in_for(reader),
    )
