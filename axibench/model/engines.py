"""Which libraries really did the work of a call. A faster one may stand in for a reference, depending on the input."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple

_NOT_INSTALLED_APART = ("axibench", "json", "user-supplied")  # so they have no version of their own


class Use(NamedTuple):
    library: str  # as pip names it
    subject: str  # the format that it wrote or the tokenizer that it counted for; empty for other work
    is_alternative: bool = False  # it, or another with equal output, did the work


_uses: ContextVar[set[Use] | None] = ContextVar("uses", default=None)
_captured: ContextVar[set[Use] | None] = ContextVar("captured", default=None)
_subject = ContextVar("subject", default="")
_tell_parent: Callable[[Use], None] | None = None
_told: set[Use] = set()


def ran(library: str, subject: str = "") -> None:
    _note(Use(library, subject or _subject.get()))


def ran_all(uses: Iterable[Use]) -> None:
    """For work that was `captured`, on another machine or on an earlier day."""
    for use in uses:
        _note(use)


def _note(use: Use) -> None:
    if (held := _captured.get()) is not None:
        held.add(use)
    elif _tell_parent is None:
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


@contextmanager
def captured() -> Iterator[set[Use]]:
    """Holds back what runs in the block, so that it can be kept with the work that it did."""
    held: set[Use] = set()
    token = _captured.set(held)
    try:
        yield held
    finally:
        _captured.reset(token)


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
        own = [use for use in uses if use.subject == subject]
        conjunction = " or " if all(use.is_alternative for use in own) else " and "
        return conjunction.join(sorted({use.library for use in own}))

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
