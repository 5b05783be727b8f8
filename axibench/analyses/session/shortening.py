"""What each result would have cost under the policies that apply to any text: a cap, pointers, steps and a filter."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

from axibench.analyses.session.counting import Counting
from axibench.analyses.session.rereads import POINTER_TOKENS, rereads
from axibench.analyses.session.text_steps import stepped
from axibench.analyses.session.through import Passed, Through
from axibench.model.findings.session import TextPolicy
from axibench.model.session import Call, Session
from axibench.tokenizers.base import Tokenizer


class Shortened(NamedTuple):
    """One result under these policies."""

    tokens: int  # of what the tool printed, without the harness's wrapper
    cap: int
    added: Mapping[str, int]  # tokens, by policy. One that changes nothing is left out.
    is_filtered: bool = False
    failure: str = ""  # of the user's filter

    def scaled(self, scale: float) -> "Shortened":
        """The cap is in billed tokens, so it is applied again."""
        tokens = round(self.tokens * scale)
        added = {policy: round(each * scale) for policy, each in self.added.items() if policy != TextPolicy.CAP}
        return self._replace(tokens=tokens, added=added | _capped(tokens, self.cap))


class Shortener:
    """Applies these policies to the results of one context."""

    def __init__(
        self, session: Session, counting: Counting, cap: int, through: Through | None, is_wanted: Callable[[Call], bool]
    ) -> None:
        self._calls = session.calls
        self._counting = counting
        self._cap = cap
        # Where the harness cut a result, a shorter text would only have let more of it in.
        self._whole = {at for at, call in enumerate(session.calls) if call.body and not call.cut and is_wanted(call)}
        self._rereads = list(rereads(session)) if self._whole else []
        self._passed = self._pass(through, sorted(self._whole)) if through else {}

    def apply(self, at: int, output_tokens: int, is_data: bool) -> Shortened | None:
        """For the call at this index, whose output as the model saw it has been counted. None if it is empty."""
        call = self._calls[at]
        if not call.body or call.output is None:
            return None
        tokenizer = self._tokenizer(at)
        tokens = output_tokens - _wrapper_tokens(call.output, call.body, output_tokens, tokenizer)
        added = _capped(tokens, self._cap)
        if at in self._whole:
            if saved := _saved_by_pointers(self._rereads[at], call.body, tokens, tokenizer):
                added[TextPolicy.REREADS.value] = -min(saved, tokens)
            if not is_data:
                added |= _added_by_steps(call, tokens, tokenizer)
        passed = self._passed.get(at)
        if passed is None:
            return Shortened(tokens, self._cap, added)
        added[TextPolicy.THROUGH.value] = max(passed.added, -tokens)
        return Shortened(tokens, self._cap, added, is_filtered=True, failure=passed.failure)

    def _tokenizer(self, at: int) -> Tokenizer:
        return self._counting.at(self._calls[at].request + 1)

    def _pass(self, through: Through, places: Sequence[int]) -> dict[int, Passed]:
        by_tokenizer = defaultdict(list)
        for at in places:
            by_tokenizer[self._tokenizer(at)].append(at)
        passed: dict[int, Passed] = {}
        for tokenizer, own in by_tokenizer.items():
            passed.update(zip(own, through.measure([self._calls[at].body for at in own], tokenizer), strict=True))
        return passed


def _wrapper_tokens(output: str, body: str, output_tokens: int, tokenizer: Tokenizer) -> int:
    if output == body:
        return 0
    before, found, after = output.partition(body)
    if found:
        return sum(tokenizer.count_all([before, after]))
    return max(0, output_tokens - tokenizer.count(body))  # the wrapper escaped it, as JSON does


def _capped(tokens: int, cap: int) -> dict[str, int]:
    return {TextPolicy.CAP.value: cap - tokens} if tokens > cap else {}


def _saved_by_pointers(runs: Sequence[str], body: str, tokens: int, tokenizer: Tokenizer) -> int:
    if not runs or tokens <= POINTER_TOKENS:
        return 0
    counts = [tokens] if runs == [body] else tokenizer.count_all(runs)
    return sum(max(count - POINTER_TOKENS, 0) for count in counts)


def _added_by_steps(call: Call, tokens: int, tokenizer: Tokenizer) -> dict[str, int]:
    """Steps are taken only where they pay."""
    texts = stepped(call, tokens)
    lossless = tokens
    if texts.lossless != call.body:
        lossless = min(tokens, tokenizer.count(texts.lossless))
    lossy = lossless
    if texts.lossy != texts.lossless:
        lossy = min(lossless, tokenizer.count(texts.lossy))
    after = {TextPolicy.STEPS.value: lossless, TextPolicy.LOSSY_STEPS.value: lossy}
    return {policy: left - tokens for policy, left in after.items() if left < tokens}
