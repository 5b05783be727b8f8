"""Text -> count. `registry` lists the tokenizers."""

from axibench.tokenizers.registry import DEFAULT, REGISTRY, TokenizerSpec, for_family, for_model, is_built_in, resolve

__all__ = ["DEFAULT", "REGISTRY", "TokenizerSpec", "for_family", "for_model", "is_built_in", "resolve"]
