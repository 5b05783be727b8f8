"""A Session -> a Tally: its figures and command names, and none of its text. Tallies are what workers send back."""

import re
from collections import defaultdict
from typing import NamedTuple

from axibench import tokenizers
from axibench.analyses.session import patterns
from axibench.analyses.session.policies import Policies
from axibench.model.session import GENERATED, Call, Request, Session
from axibench.tokenizers import claude
from axibench.tokenizers.base import Tokenizer

_ESTIMATE = "an estimate for Claude, scaled to the billed context growth"


class CallTally(NamedTuple):
    id: str
    key: str
    command: str
    request: int
    tokens: int  # of its result
    argument_tokens: int
    piped: bool
    several: bool
    failed: bool
    orphan: bool
    avoidable: str
    parsed: int  # tokens that the policies could re-encode
    changes: tuple[int, ...]  # what each policy would add
    hint_tokens: int
    followed: bool | None  # None if it gave no hints
    follower_failed: bool


class Tally(NamedTuple):
    id: str
    harness: str
    tokenizers: tuple[tuple[str, str, str], ...]  # name, accuracy, source
    foreign: bool  # a Claude session counted with another tokenizer, whose counts must be scaled to be priced
    estimated: bool  # and not by choice, so that its counts are scaled too
    requests: list[Request]
    calls: list[CallTally]
    stated_usd: float | None


def tally(session: Session, policies: Policies, chosen: Tokenizer | None, model: str | None) -> Tally:
    """Counted with the tokenizer of the session's own model, unless one is `chosen`. `model` stands in for none."""
    # A local model is named by its path, and one on Bedrock by an ARN with the account's number.
    requests = [each._replace(model=re.split(r"[/\\]", each.model or model or "")[-1]) for each in session.requests]
    own = [_tokenizer_name(name, session.harness) for name in [each.model for each in requests] or [model or ""]]
    is_claude = own[-1] in claude.VERSIONS
    estimated = is_claude and chosen is None and not claude.available()

    def tokenizer_at(index: int) -> Tokenizer:
        return chosen or tokenizers.resolve(tokenizers.DEFAULT if estimated else own[max(0, min(index, len(own) - 1))])

    by_request = defaultdict(list)
    for call in session.calls:
        by_request[call.request].append(call)
    calls = [
        _tally_call(call, kind, by_request[call.request + 1], policies, tokenizer_at(call.request + 1))
        for call, kind in zip(session.calls, patterns.avoidable(session), strict=True)
    ]
    used = dict.fromkeys([tokenizer_at(call.request + 1) for call in session.calls] or [tokenizer_at(len(own))])
    known = (
        chosen
        or session.harness == GENERATED
        or any(tokenizers.for_model(name) for name in {each.model for each in requests} - {""})
    )
    caveat = "" if known else "; assumed, as the model is unknown"
    labels = tuple((each.name, (_ESTIMATE if estimated else each.accuracy) + caveat, each.source) for each in used)
    foreign = is_claude and tokenizer_at(len(own)).name not in claude.VERSIONS
    return Tally(session.id, session.harness, labels, foreign, estimated, requests, calls, session.stated_usd)


def _tokenizer_name(model: str, harness: str) -> str:
    known = tokenizers.for_model(model) if model else None
    claude_like = "claude" in model.lower() or (not model and harness.startswith(("Claude", "Anthropic")))
    return known or ("claude" if claude_like else tokenizers.DEFAULT)


def _tally_call(
    call: Call, avoidable: str, next_calls: list[Call], policies: Policies, tokenizer: Tokenizer
) -> CallTally:
    hints, ran = patterns.hint_blocks(call), call.invocation
    parsed, changes = policies.changes(call, tokenizer) or (0, ())
    counted = parsed and call.output == call.body and not call.body.endswith("\n")
    tokens, hint_tokens, *arguments = tokenizer.count_all(
        ["" if counted else call.output or "", hints, *call.arguments]
    )
    follower = patterns.follower(hints, next_calls)
    return CallTally(
        call.id,
        call.key,
        ran.name,
        call.request,
        parsed if counted else tokens,
        sum(arguments),
        ran.piped,
        ran.several,
        call.failed,
        call.orphan,
        avoidable,
        parsed,
        changes,
        hint_tokens,
        bool(follower) if hints else None,
        bool(follower and follower.failed),
    )
