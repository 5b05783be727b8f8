"""What each result would have cost under the policies that apply to any text: a cap, pointers, steps and a filter."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from axibench.analyses.session.counting import Counts
from axibench.analyses.session.rereads import POINTER_TOKENS, rereads
from axibench.analyses.session.text_steps import Stepped, stepped
from axibench.analyses.session.through import Passed, Through
from axibench.model.findings.session import TextPolicy
from axibench.model.session import Call, Session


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


class ToolResult(NamedTuple):
    call: Call
    counts: Counts  # by the tokenizer of the model that reads it
    is_selected: bool
    is_data: bool

    @property
    def can_be_shortened(self) -> bool:
        """Where the harness cut a result, a shorter text would only have let more of it in."""
        return self.is_selected and bool(self.call.body) and not self.call.cut


class _Variants(NamedTuple):
    """The texts that have to be counted, to know what the policies save on one result."""

    tokens: int  # of what the tool printed
    runs: Sequence[str]  # of lines that the context already held
    stepped: Stepped | None


def shortened(
    session: Session, results: Sequence[ToolResult], cap: int, through: Through | None
) -> list[Shortened | None]:
    """For each result of one context, or None where it is empty. All variants are made before any is counted."""
    is_any = any(result.can_be_shortened for result in results)
    held = rereads(session) if is_any else [[] for _ in results]
    variants = list(map(_variants, results, _printed_tokens(results), held))
    passed = _passed(results, through) if through else {}
    return [
        _shortened(result, own, cap, passed.get(at)) if result.call.body and result.call.output is not None else None
        for at, (result, own) in enumerate(zip(results, variants, strict=True))
    ]


def _printed_tokens(results: Sequence[ToolResult]) -> list[int]:
    """Of each result, without the harness's wrapper."""
    wrappers = [_wrapper(result.call) for result in results]
    for result, wrapper in zip(results, wrappers, strict=True):
        result.counts.queue([result.call.body] if wrapper is None else wrapper)
    printed = []
    for result, wrapper in zip(results, wrappers, strict=True):
        call, counts = result.call, result.counts
        whole = counts[call.output or ""]
        if wrapper is None:
            printed.append(min(whole, counts[call.body]))
        else:
            printed.append(whole - sum(map(counts.__getitem__, wrapper)))
    return printed


def _wrapper(call: Call) -> tuple[str, ...] | None:
    """What stands before and after the tool's text. None if the wrapper escaped that text, as JSON does."""
    if not call.body or call.output is None or call.output == call.body:
        return ()
    before, found, after = call.output.partition(call.body)
    return (before, after) if found else None


def _variants(result: ToolResult, tokens: int, runs: Sequence[str]) -> _Variants:
    if not result.can_be_shortened or result.call.output is None:
        return _Variants(tokens, (), None)
    variants = _Variants(
        tokens, runs if tokens > POINTER_TOKENS else (), None if result.is_data else stepped(result.call, tokens)
    )
    result.counts.queue(filter(result.call.body.__ne__, (*variants.runs, *(variants.stepped or ()))))
    return variants


def _shortened(result: ToolResult, variants: _Variants, cap: int, passed: Passed | None) -> Shortened:
    tokens, body, counts = variants.tokens, result.call.body, result.counts
    added = _capped(tokens, cap)
    if variants.runs:
        sizes = (tokens if run == body else counts[run] for run in variants.runs)
        if saved := sum(max(size - POINTER_TOKENS, 0) for size in sizes):
            added[TextPolicy.REREADS.value] = -min(saved, tokens)
    if variants.stepped:
        added |= _added_by_steps(body, variants.stepped, tokens, counts)
    if passed is None:
        return Shortened(tokens, cap, added)
    added[TextPolicy.THROUGH.value] = max(passed.added, -tokens)
    return Shortened(tokens, cap, added, is_filtered=True, failure=passed.failure)


def _passed(results: Sequence[ToolResult], through: Through) -> dict[int, Passed]:
    """By the index of the result."""
    by_tokenizer = defaultdict(list)
    for at, result in enumerate(results):
        if result.can_be_shortened:
            by_tokenizer[result.counts.tokenizer].append(at)
    passed: dict[int, Passed] = {}
    for tokenizer, own in by_tokenizer.items():
        passed.update(zip(own, through.measure([results[at].call.body for at in own], tokenizer), strict=True))
    return passed


def _capped(tokens: int, cap: int) -> dict[str, int]:
    return {TextPolicy.CAP.value: cap - tokens} if tokens > cap else {}


def _added_by_steps(body: str, texts: Stepped, tokens: int, counts: Counts) -> dict[str, int]:
    """Steps are taken only where they pay."""
    lossless = tokens if texts.lossless == body else min(tokens, counts[texts.lossless])
    lossy = lossless if texts.lossy == texts.lossless else min(lossless, counts[texts.lossy])
    added = {}
    if lossless < tokens:
        added[TextPolicy.STEPS.value] = lossless - tokens
    if lossy < tokens:
        added[TextPolicy.LOSSY_STEPS.value] = lossy - tokens
    return added
