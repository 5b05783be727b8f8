"""Which libraries really did the work of a call. A faster one may stand in for a reference, depending on the input."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

_NOT_INSTALLED_APART = ("axibench", "json", "user-supplied")  # so they have no version of their own


class Use(NamedTuple):
    library: str  # as pip names it
    subject: str  # the format that it wrote or the tokenizer that it counted for; empty for other work


_uses: ContextVar[set[Use] | None] = ContextVar("uses", default=None)
_subject = ContextVar("subject", default="")
_tell_parent: Callable[[Use], None] | None = None
_told: set[Use] = set()


def ran(library: str, subject: str = "") -> None:
    use = Use(library, subject or _subject.get())
    if _tell_parent is None:
        if (uses := _uses.get()) is not None:
            uses.add(use)
    elif use not in _told:
        _told.add(use)
        _tell_parent(use)


@contextmanager
def recording() -> Iterator[None]:
    """Around one call by a user."""
    token = _uses.set(set())
    try:
        yield
    finally:
        _uses.reset(token)


def working_for(subject: str, function: Callable[[Any], str]) -> Callable[[Any], str]:
    """The function, with what runs inside it put down to this subject."""

    def attributed(argument: Any) -> str:
        token = _subject.set(subject)
        try:
            return function(argument)
        finally:
            _subject.reset(token)

    return attributed


def become_worker(tell_parent: Callable[[Use], None]) -> None:
    global _tell_parent
    _tell_parent = tell_parent


def is_worker() -> bool:
    return _tell_parent is not None


def named_in(provenance: dict[str, Any]) -> dict[str, Any]:
    """The provenance with the engines that have run in this call. Each library's version is left to be looked up."""
    uses = _uses.get()
    if uses is None:
        return provenance

    def engines_of(subject: str) -> str:
        return " and ".join(sorted(use.library for use in uses if use.subject == subject))

    named = dict(provenance)
    named["tokenizers"] = {
        name: {**about, "engine": engines_of(name) or None} for name, about in provenance.get("tokenizers", {}).items()
    }
    named["encoders"] = {}
    for name, reference in provenance.get("encoders", {}).items():
        without_a_library = reference if reference in _NOT_INSTALLED_APART else "axibench"
        named["encoders"][name] = engines_of(name) or without_a_library
    named["libraries"] = dict.fromkeys(sorted({use.library for use in uses}.difference(_NOT_INSTALLED_APART)))
    return named
