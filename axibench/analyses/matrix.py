"""Payloads × formats × tokenizers: the counts that compare, profile and session stand on."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from axibench.formats import AS_GIVEN, READ, reader_named
from axibench.formats.base import Document, Format, Losses, TooLargeToDecode
from axibench.formats.budget import Budget, budget_for
from axibench.model.errors import RunTooLong, Unsupported
from axibench.model.fidelity import Fidelity, Verdict
from axibench.model.losses import Loss
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer

_BATCH = 2**20  # characters held before they are counted
_LARGE = 10_000  # nodes, from which it pays to render in other processes


class Cell(NamedTuple):
    verdict: Verdict
    tokens: dict[str, int]  # by tokenizer; empty if unsupported


Rendering = tuple[str, str | None, Verdict]  # the format's name, its text, and what it loses
# Like `map`, in any order. The API passes one that uses other processes.
Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]


def render(document: Document, form: Format, has_comments: bool = False) -> Rendering:
    try:
        text = form.encode(document)
    except Unsupported as error:
        return form.name, None, Verdict(Fidelity.UNSUPPORTED, cause=error.cause)
    losses = _losses(document, form, text)
    if document.census.has_tags and not form.keeps_tags:
        losses += (Loss.TAGS,)
    if has_comments:
        losses += (Loss.COMMENTS,)
    fidelity = Fidelity.LOSSY if losses else Fidelity.UNCHECKED if form.losses is None else Fidelity.LOSSLESS
    return form.name, text, Verdict(fidelity, losses, "", form.names_fields, form.states_count(document))


def _losses(document: Document, form: Format, text: str) -> Losses:
    if form.losses is None:
        return ()
    try:
        return form.losses(document, text)
    except TooLargeToDecode:
        from axibench.formats.pieces import pieces

        parts = (Document(piece.value) for piece in pieces(document.value))
        return tuple(dict.fromkeys(loss for part in parts for loss in form.losses(part, form.encode(part))))


def _render_within(budget: Budget, form: Format, has_comments: bool) -> Rendering:
    try:
        budget.require(form)
        return render(budget.document, form, has_comments)
    except Unsupported as error:
        return form.name, None, Verdict(Fidelity.UNSUPPORTED, cause=error.cause)
    except MemoryError:
        return form.name, None, Verdict(Fidelity.UNSUPPORTED, cause="the memory ran out")


def _counted(text: str, verdict: Verdict, tokenizers: Sequence[Tokenizer]) -> Cell:
    try:
        return Cell(verdict, {tokenizer.name: tokenizer.count(text) for tokenizer in tokenizers})
    except RunTooLong as error:
        return Cell(Verdict(Fidelity.UNSUPPORTED, cause=error.cause), {})


def measure(
    payloads: Sequence[Payload], formats: Sequence[Format], tokenizers: Sequence[Tokenizer], spread: Spread = map
) -> list[dict[str, Cell]]:
    """For each payload, a cell for each format, and one for the text as given if there is one."""
    results: list[dict[str, Cell]] = []
    waiting: list[tuple[str, Cell]] = []
    held = 0

    def count_waiting() -> None:
        for tokenizer in tokenizers:
            for (_, cell), tokens in zip(waiting, tokenizer.count_all([text for text, _ in waiting]), strict=True):
                cell.tokens[tokenizer.name] = tokens
        waiting.clear()

    for payload in payloads:
        results.append(cells := {})
        for name, text, verdict in _renderings(payload, formats, tokenizers, spread):
            cells[name] = Cell(verdict, {})
            if text is not None and len(text) > _BATCH:
                cells[name] = _counted(text, verdict, tokenizers)
            elif text is not None:
                waiting.append((text, cells[name]))
                held += len(text)
            if held > _BATCH:
                count_waiting()
                held = 0
            del text  # or it is held while the next one is written
    count_waiting()
    return results


def _renderings(
    payload: Payload, formats: Sequence[Format], tokenizers: Sequence[Tokenizer], spread: Spread
) -> Iterable[Rendering]:
    document = Document(payload.value, payload.census)
    formats = sorted(formats, key=lambda form: not form.is_slow)  # the slowest start first
    budget = budget_for(document, payload.text)
    if budget is None:
        each = spread if document.census.nodes > _LARGE else map
        rendered = each(lambda form: render(document, form, payload.has_comments), formats)
    else:
        shared = document.census.nodes > _LARGE and budget.can_share(formats)
        document.room = budget.room(shared)
        rendered = (spread if shared else map)(lambda form: _render_within(budget, form, payload.has_comments), formats)
    for tokenizer in tokenizers:  # only now, so that it loads while the other processes render
        tokenizer.expect(len(formats) * max(len(payload.text or "") // 2, 12 * document.census.nodes))
    if payload.text is not None:
        states_count = payload.syntax in READ and reader_named(payload.syntax).states_count(document)
        yield AS_GIVEN, payload.text, Verdict(Fidelity.LOSSLESS, names_fields=True, states_count=states_count)
    yield from rendered
