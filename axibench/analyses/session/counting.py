"""Chooses the tokenizer for each request of a session."""

from collections.abc import Sequence
from typing import NamedTuple

from axibench import tokenizers
from axibench.model.findings.session import TokenizerUse
from axibench.model.session import GENERATED
from axibench.tokenizers import claude
from axibench.tokenizers.base import Tokenizer
from axibench.tokenizers.memory import with_memory


class _Choice(NamedTuple):
    tokenizer: Tokenizer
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
        self._choices: dict[str, _Choice] = {}
        self._models = []
        latest = next(filter(None, models), "")
        for model in models:
            latest = model or latest
            self._models.append(latest)

    def at(self, request: int) -> Tokenizer:
        return self.of_model(self.model_at(request))

    def of_model(self, model: str) -> Tokenizer:
        return self._choice(model).tokenizer

    def stands_in_for(self, request: int) -> str:
        return self._choice(self.model_at(request)).stands_in_for

    def use_at(self, request: int) -> TokenizerUse:
        return self._choice(self.model_at(request)).use

    def model_at(self, request: int) -> str:
        return self._models[max(0, min(request, len(self._models) - 1))]

    def _choice(self, model: str) -> _Choice:
        if model not in self._choices:
            self._choices[model] = self._choose(model)
        return self._choices[model]

    def _choose(self, model: str) -> _Choice:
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
        return _Choice(with_memory(tokenizer), stands_in_for, use)

    def _assumed(self, model: str) -> str | None:
        """None for a model whose family's tokenizer we lack."""
        if model:
            return tokenizers.for_family(model)
        return "claude" if self._harness.startswith(("Claude", "Anthropic")) else tokenizers.DEFAULT
