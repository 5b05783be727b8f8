"""Payloads × formats × tokenizers: the counts that compare, profile and session stand on."""

from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from axibench import formats as registry
from axibench.formats import AS_GIVEN, READ, reader_named
from axibench.formats.base import Document, Format, Losses, TooLargeToDecode
from axibench.model.errors import RunTooLong, Unsupported
from axibench.model.fidelity import Fidelity, Verdict
from axibench.model.losses import Loss
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer

if TYPE_CHECKING:
    from axibench.formats.budget import Budget

_BATCH = 2**20  # characters held before they are counted
_LARGE = 10_000  # nodes, from which it pays to render in other processes
_CHARACTERS_A_NODE = 12  # about, in a format's text. It only guides how a tokenizer prepares.
_REPEATS_ARE_CHEAPER, _NEW_TEXT_IS_DEARER = 5, 3  # times, than ordinary text. They guide the same choice.


class Cell(NamedTuple):
    verdict: Verdict
    tokens: dict[str, int]  # by tokenizer; empty if unsupported


class Rendering(NamedTuple):
    format: str
    text: str | None  # None if unsupported
    verdict: Verdict


# Like `map`, in any order. The API passes one that uses other processes.
Spread = Callable[[Callable[[Any], Any], Sequence[Any]], Iterable[Any]]


def render(document: Document, form: Format, has_comments: bool = False) -> Rendering:
    try:
        text = form.encode(document)
    except Unsupported as error:
        return _unsupported(form, error.cause)
    losses = _losses(document, form, text)
    if document.census.has_tags and not form.keeps_tags:
        losses += (Loss.TAGS,)
    if has_comments:
        losses += (Loss.COMMENTS,)
    if losses:
        fidelity = Fidelity.LOSSY
    elif form.losses is None:
        fidelity = Fidelity.UNCHECKED
    else:
        fidelity = Fidelity.LOSSLESS
    verdict = Verdict(fidelity, losses, names_fields=form.names_fields, states_count=form.states_count(document))
    return Rendering(form.name, text, verdict)


def _unsupported(form: Format, cause: str) -> Rendering:
    return Rendering(form.name, None, Verdict(Fidelity.UNSUPPORTED, cause=cause))


def _losses(document: Document, form: Format, text: str) -> Losses:
    if form.losses is None:
        return ()
    try:
        return form.losses(document, text)
    except TooLargeToDecode:
        from axibench.formats.pieces import pieces

        parts = (Document(piece.value) for piece in pieces(document.value))
        return tuple(dict.fromkeys(loss for part in parts for loss in form.losses(part, form.encode(part))))


class _Job:
    """One value, to be written in several formats. It can be pickled, for a worker that is not forked."""

    def __init__(self, document: Document, has_comments: bool, budget: "Budget | None") -> None:
        self.document, self.has_comments = document, has_comments
        self.budget = budget  # None if the value is too small to come near a limit on memory

    def render(self, form: Format) -> Rendering:
        try:
            if self.budget is not None:
                self.budget.require(form)
            return render(self.document, form, self.has_comments)
        except Unsupported as error:
            return _unsupported(form, error.cause)
        except MemoryError:
            return _unsupported(form, "the memory ran out")

    def render_named(self, name: str) -> Rendering:
        """A format holds functions that cannot be pickled, so a worker is sent its name."""
        return self.render(registry.resolve(name))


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
    batch = _Batch(tokenizers)
    for payload in payloads:
        cells = {}
        for rendering in _renderings(payload, formats, tokenizers, spread):
            cells[rendering.format] = batch.add(rendering)
            del rendering  # or its text is held while the next one is written
        results.append(cells)
    batch.count()
    return results


class _Batch:
    """Short texts are counted together, since each call of a tokenizer has a fixed cost."""

    def __init__(self, tokenizers: Sequence[Tokenizer]) -> None:
        self._tokenizers = tokenizers
        self._texts: list[str] = []
        self._cells: list[Cell] = []
        self._characters = 0

    def add(self, rendering: Rendering) -> Cell:
        """The cell's tokens may be filled in as late as the next `count`."""
        if rendering.text is None:
            return Cell(rendering.verdict, {})
        if len(rendering.text) > _BATCH:
            return _counted(rendering.text, rendering.verdict, self._tokenizers)
        cell = Cell(rendering.verdict, {})
        self._texts.append(rendering.text)
        self._cells.append(cell)
        self._characters += len(rendering.text)
        if self._characters > _BATCH:
            self.count()
        return cell

    def count(self) -> None:
        for tokenizer in self._tokenizers:
            for cell, tokens in zip(self._cells, tokenizer.count_all(self._texts), strict=True):
                cell.tokens[tokenizer.name] = tokens
        self._texts, self._cells, self._characters = [], [], 0


def _renderings(
    payload: Payload, formats: Sequence[Format], tokenizers: Sequence[Tokenizer], spread: Spread
) -> Iterable[Rendering]:
    if payload.syntax == "text":  # it holds no value for a format to write
        formats = []
    document = Document(payload.value, payload.census)
    budget = None
    if not document.is_small(payload.text):
        from axibench.formats.budget import budget_for

        budget = budget_for(document, payload.text)
    is_shared = document.census.nodes > _LARGE and (budget is None or budget.can_share(formats))
    if budget is not None:
        document.room = budget.room(is_shared)
    job = _Job(document, payload.has_comments, budget)

    formats = sorted(formats, key=lambda form: not form.is_slow)  # so that the workers finish together
    sent = [form.name for form in formats if is_shared and _is_built_in(form)]  # a user's own code runs here
    from_workers = spread(job.render_named, sent)

    for tokenizer in tokenizers:  # only now, so that it loads while the workers render
        tokenizer.expect(len(formats) * _effort(document, payload.text))
    if payload.text is not None:
        states_count = payload.syntax in READ and reader_named(payload.syntax).states_count(document)
        verdict = Verdict(Fidelity.LOSSLESS, names_fields=True, states_count=states_count)
        yield Rendering(AS_GIVEN, payload.text, verdict)
    yield from (job.render(form) for form in formats if form.name not in sent)
    yield from from_workers


def _effort(document: Document, given: str | None) -> int:
    """The characters of ordinary text that take as long to count as one format of this value."""
    # Half the input's length, since the input may be indented and most formats are not.
    characters = max(len(given or "") // 2, _CHARACTERS_A_NODE * document.census.nodes)
    return min(characters, characters // _REPEATS_ARE_CHEAPER + _NEW_TEXT_IS_DEARER * len(document.letters))


def _is_built_in(form: Format) -> bool:
    return form.name in registry.WRITTEN and registry.resolve(form.name) is form
