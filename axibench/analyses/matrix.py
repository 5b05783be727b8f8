"""Payloads × formats × tokenizers: the counts that compare, profile and session stand on."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from axibench.formats import AS_GIVEN
from axibench.formats.base import Document, Format
from axibench.model.errors import Unsupported
from axibench.model.payload import Payload
from axibench.tokenizers.base import Tokenizer

COMMENTS = "comments"  # what every format loses of a text that has them
TAGS = "tags"
_BATCH = 2**20  # characters held before they are counted
_LARGE = 10_000  # nodes, from which it pays to render in other processes


class Verdict(NamedTuple):
    fidelity: str  # lossless, lossy, unsupported or unchecked
    loses: str = ""  # what is lost, or why it is unsupported
    names_fields: bool | None = None
    states_count: bool | None = None

    @property
    def states(self) -> str | None:
        """The last two in a word: what lets a reader tell that a field or a row was cut."""
        said = ["keys"] * bool(self.names_fields) + ["count"] * bool(self.states_count)
        return None if self.names_fields is None else "+".join(said) or "neither"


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
        return form.name, None, Verdict("unsupported", error.cause)
    losses = form.losses(document, text) if form.losses else ()
    if document.census.has_tags and not form.keeps_tags:
        losses += (TAGS,)
    if has_comments:
        losses += (COMMENTS,)
    fidelity = "lossy" if losses else "unchecked" if form.losses is None else "lossless"
    return form.name, text, Verdict(fidelity, ", ".join(losses), form.names_fields, form.states_count(document))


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
            if text is not None:
                waiting.append((text, cells[name]))
                held += len(text)
            if held > _BATCH:
                count_waiting()
                held = 0
    count_waiting()
    return results


def _renderings(
    payload: Payload, formats: Sequence[Format], tokenizers: Sequence[Tokenizer], spread: Spread
) -> Iterable[Rendering]:
    document = Document(payload.value, payload.census)
    formats = sorted(formats, key=lambda form: form.name not in ("toml", "yaml"))  # the slowest start first
    rendered = (spread if document.census.nodes > _LARGE else map)(
        lambda form: render(document, form, payload.has_comments), formats
    )
    for tokenizer in tokenizers:  # only now, so that it loads while the other processes render
        tokenizer.expect(len(formats) * max(len(payload.text or "") // 2, 12 * document.census.nodes))
    if payload.text is not None:
        states_count = payload.syntax == "toon" and list in document.census.types
        yield AS_GIVEN, payload.text, Verdict("lossless", "", True, states_count)
    yield from rendered
