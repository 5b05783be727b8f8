"""The option `through`: the user's own filter for tool results."""

import shlex
from collections.abc import Callable, Sequence
from typing import NamedTuple

from axibench.analyses.session.through import Through
from axibench.api import options
from axibench.execution.filters import CommandFilter, FunctionFilter
from axibench.model.errors import UsageError
from axibench.model.secrets import mask_words

FilterSpec = str | Sequence[str] | Callable[[str], str]
_SHELL_OPERATORS = ("|", "||", "&&", ";", "<", ">", ">>", "2>&1")


class UserFilter(NamedTuple):
    name: str  # fit to be shown
    through: Through


def resolve_filter(given: FilterSpec, timeout: float) -> UserFilter:
    if callable(given):
        return UserFilter(getattr(given, "__name__", type(given).__name__), Through(FunctionFilter(given).filter_all))
    argv = _words(given)
    return UserFilter(shlex.join(mask_words(argv)), Through(CommandFilter(argv, options.seconds(timeout)).filter_all))


def _words(given: object) -> tuple[str, ...]:
    from axibench.readers.config import split

    words: tuple[str, ...] = ()
    if isinstance(given, str):
        words = split(given)
        if operator := next((word for word in words if word in _SHELL_OPERATORS and word in given.split()), None):
            raise UsageError(f"--through is run without a shell, so {operator} has no meaning", "Use sh -c '...'")
    elif isinstance(given, list | tuple):
        words = tuple(map(str, given))
    if not words:
        raise UsageError("--through needs a command", "Give one that filters standard input, such as 'tail -n 50'")
    return words
