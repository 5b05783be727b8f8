"""Finds a tokenizer from its name, a model's name, a file or a callable."""

import os
import re
from collections.abc import Callable, Sequence, Sized
from functools import cache
from importlib import import_module
from operator import index

from axibench.model.errors import UsageError
from axibench.tokenizers.base import Tokenizer

TokenizerSpec = str | os.PathLike[str] | Callable[[str], int | Sized] | Tokenizer

# name -> the module whose `load(name)` gives it
REGISTRY = {"o200k": "openai", "cl100k": "openai", "claude": "claude", "claude-legacy": "claude"}
DEFAULT = "o200k"

_ASSUMED = "assumed, as the model is not in our tables"
_CLAUDE_LINE = "(?:opus|sonnet|haiku|fable|mythos)"
_OLDEST_CLAUDE, _CURRENT_CLAUDE, _NEWEST_CLAUDE = (3, 0), (4, 7), (5, 0)  # as ctok's documentation divides them
_OPENAI_FAMILY = r"(?:^|[.:])(?:(?:chat)?gpt-(?:[4-9]|[12]\d|oss)|o[1-9]\d?(?:$|[-.]))"


def resolve(spec: TokenizerSpec) -> Tokenizer:
    if isinstance(spec, Tokenizer):
        return spec
    if callable(spec):
        return _from_callable(spec)
    spec = os.fspath(spec)
    if not is_built_in(spec):
        from axibench.tokenizers import huggingface

        return huggingface.load(spec)
    name = spec if spec in REGISTRY else for_model(spec)
    if name:
        return _load(name)
    family = for_family(spec)
    if family is None:
        raise UsageError(
            f"unknown tokenizer or model '{spec}'",
            f"Choose from: {', '.join(REGISTRY)}, hf:REPO, the path of a tokenizer.json, "
            "or a model such as gpt-5 or claude-sonnet-4-6",
        )
    return _load(family)._replace(accuracy=_ASSUMED)


def is_built_in(spec: TokenizerSpec) -> bool:
    """Whether it is a name, of one of ours or of a model, and not a file, a repository or a function."""
    return isinstance(spec, str) and not spec.startswith("hf:") and not spec.lower().endswith(".json")


@cache
def _load(name: str) -> Tokenizer:
    tokenizer: Tokenizer = import_module(f"{__package__}.{REGISTRY[name]}").load(name)
    return tokenizer


@cache
def for_model(model: str) -> str | None:
    """The name of a model's tokenizer. Providers' prefixes and dates are allowed: `us.anthropic.claude-…-v1:0`."""
    model = model.lower().rpartition("/")[2]
    if version := _claude_version(model):
        if not _OLDEST_CLAUDE <= version <= _NEWEST_CLAUDE or not re.search(_CLAUDE_LINE, model):
            return None
        return "claude" if version >= _CURRENT_CLAUDE else "claude-legacy"
    if model.startswith("codex-"):
        return "o200k"
    from tiktoken import encoding_name_for_model

    try:
        name = (model if model.endswith("k_base") else encoding_name_for_model(model)).partition("_")[0]
    except KeyError:
        return None
    return name if name in REGISTRY else None


def for_family(model: str) -> str | None:
    """The newest tokenizer of a model's family, for a model that `for_model` does not know."""
    model = model.lower().rpartition("/")[2]
    if version := _claude_version(model):
        return "claude" if version >= _OLDEST_CLAUDE else None
    if re.search(rf"claude-(?:{_CLAUDE_LINE}|[a-z]+-\d)", model):
        return "claude"
    return "o200k" if re.search(_OPENAI_FAMILY, model) else None


def _claude_version(model: str) -> tuple[int, int] | None:
    found = re.search(rf"(?:claude-|\b{_CLAUDE_LINE}-)(\d\d?)(?:[-.](\d\d?))?(?![\d.])", model)
    return (int(found[1]), int(found[2] or 0)) if found else None


def _from_callable(function: Callable[[str], int | Sized]) -> Tokenizer:
    def count_all(texts: Sequence[str]) -> list[int]:
        return [len(found) if isinstance(found, Sized) else index(found) for found in map(function, texts)]

    return Tokenizer(getattr(function, "__name__", "custom").strip("<>"), "user-supplied", "a callable", count_all)
