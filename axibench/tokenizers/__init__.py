"""Text -> count. `registry` lists the tokenizers."""

from axibench.tokenizers.registry import DEFAULT, REGISTRY, TokenizerSpec, for_family, for_model, resolve

__all__ = ["DEFAULT", "REGISTRY", "TokenizerSpec", "for_family", "for_model", "resolve"]
