"""Chooses the tokenizer for each request of a session."""

from collections.abc import Sequence

from axibench import tokenizers
from axibench.model.findings.session import TokenizerUse
from axibench.model.session import GENERATED
from axibench.tokenizers import claude
from axibench.tokenizers.base import Tokenizer


class Counting:
    """Each request's own model decides, unless the user chose a tokenizer."""

    def __init__(self, models: Sequence[str], harness: str, chosen: Tokenizer | None) -> None:
        """`models` has the model of each request, and at least one entry. An unknown model is empty."""
        self._chosen = chosen
        self._names = [_tokenizer_name(model, harness) for model in models]
        self._is_claude = self._names[-1] in claude.VERSIONS
        self._models = set(models) - {""}
        self._harness = harness
        self.is_estimate = self._is_claude and chosen is None and not claude.available()

    def at(self, request: int) -> Tokenizer:
        """For the request at this index, or the nearest one."""
        if self._chosen:
            return self._chosen
        if self.is_estimate:
            return tokenizers.resolve(tokenizers.DEFAULT)
        return tokenizers.resolve(self._names[max(0, min(request, len(self._names) - 1))])

    @property
    def last(self) -> Tokenizer:
        return self.at(len(self._names) - 1)

    @property
    def is_foreign(self) -> bool:
        """Whether a Claude session is counted with a tokenizer that is not Claude's."""
        return self._is_claude and self.last.name not in claude.VERSIONS

    def use_of(self, tokenizer: Tokenizer) -> TokenizerUse:
        is_known = self._chosen or self._harness == GENERATED or any(map(tokenizers.for_model, self._models))
        return TokenizerUse(tokenizer.name, tokenizer.accuracy, tokenizer.source, self.is_estimate, not is_known)


def _tokenizer_name(model: str, harness: str) -> str:
    if model:
        is_claude = "claude" in model.lower()
        if known := tokenizers.for_model(model):
            return known
    else:
        is_claude = harness.startswith(("Claude", "Anthropic"))
    return "claude" if is_claude else tokenizers.DEFAULT
