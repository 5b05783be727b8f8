"""Chooses the tokenizer for each request of a session, and counts its texts in few batches."""

from collections.abc import Iterable, Sequence
from itertools import filterfalse
from typing import NamedTuple

from axibench import tokenizers
from axibench.model.findings.session import TokenizerUse
from axibench.model.session import GENERATED, maker_of
from axibench.tokenizers import claude
from axibench.tokenizers.base import Tokenizer
from axibench.tokenizers.memory import with_memory


class Counts(dict[str, int]):
    """The tokens of any text. Those that were queued are counted together, since a batch has a cost to start."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        super().__init__({"": 0})
        self.tokenizer = tokenizer
        self._queued: list[str] = []

    def queue(self, texts: Iterable[str]) -> None:
        self._queued += texts

    def __missing__(self, text: str) -> int:
        batch, self._queued = [text, *self._queued], []
        self.update(self.tokenizer.by_text(filterfalse(self.__contains__, batch)))
        return self[text]


class Choice(NamedTuple):
    model: str
    counts: Counts
    stands_in_for: str  # the Claude tokenizer or the model whose own counts these are not, or else empty
    use: TokenizerUse


class Counting:
    """Each request's own model decides, unless the user chose a tokenizer.

    A request is given by its index. One outside the log means the nearest.
    """

    def __init__(self, models: Sequence[str], harness: str, chosen: Tokenizer | None) -> None:
        """`models` has the model of each request, and at least one entry. An unknown model is empty."""
        self._harness = harness
        self._chosen = chosen
        self._choices: dict[str, Choice] = {}
        self._models = []
        latest = next(filter(None, models), "")
        for model in models:
            latest = model or latest
            self._models.append(latest)

    def at(self, request: int) -> Choice:
        model = self._models[maker_of(request, len(self._models))]
        if model not in self._choices:
            self._choices[model] = self._choose(model)
        return self._choices[model]

    def _choose(self, model: str) -> Choice:
        known = tokenizers.for_model(model) if model else None
        own = known or self._assumed(model)
        if self._chosen:
            tokenizer = self._chosen
        elif own is None or (own in claude.VERSIONS and not claude.available()):
            tokenizer = tokenizers.resolve(tokenizers.DEFAULT)
        else:
            tokenizer = tokenizers.resolve(own)

        stands_in_for = ""
        if own is None:
            stands_in_for = model
        elif own in claude.VERSIONS and tokenizer.name not in claude.VERSIONS:
            stands_in_for = own
        is_scaled = bool(stands_in_for) and not self._chosen
        is_assumed = not (known or self._chosen or is_scaled or self._harness == GENERATED)
        use = TokenizerUse(tokenizer.name, tokenizer.accuracy, tokenizer.source, is_scaled, is_assumed)
        return Choice(model, Counts(with_memory(tokenizer)), stands_in_for, use)

    def _assumed(self, model: str) -> str | None:
        """None for a model whose family's tokenizer we lack."""
        if model:
            return tokenizers.for_family(model)
        return "claude" if self._harness.startswith(("Claude", "Anthropic")) else tokenizers.DEFAULT
