"""Which questions `--fields`, `--truncate` or `--limit` leave no way to answer. It takes no model."""

from collections.abc import Iterator, Sequence
from typing import Any

from axibench.cuts import Cuts, limit
from axibench.model.questions import Kind, Path, Question

_GONE = object()


def unanswerable(questions: Sequence[Question], value: Any, cuts: Cuts) -> list[Question]:
    """The questions about the whole `value` that need something that the cuts take away."""
    if not cuts.steps():
        return []
    cut = _in_place(value, cuts)
    lost: set[str] = set()
    if any(question.kind is Kind.USER for question in questions):
        lost = set(_texts(value)) - set(_texts(cut))
    return [question for question in questions if _lacks(question, value, cut, lost)]


def _in_place(value: Any, cuts: Cuts) -> Any:
    """The cut value with its rows where they were: `limit` moves those at the root under `items`."""
    narrowed = cuts._replace(limit=None).apply(value)
    if cuts.limit is None:
        return narrowed
    limited = limit(narrowed, cuts.limit)
    if limited is narrowed:
        return narrowed
    was_moved = type(narrowed) is list or not narrowed.keys() <= limited.keys()
    return limited["items"] if was_moved else limited


def _lacks(question: Question, whole: Any, cut: Any, lost: set[str]) -> bool:
    if question.kind is Kind.USER:  # what it needs is unknown, but for text that it has as its answer
        return not lost.isdisjoint(_texts(question.answer))
    if question.every_row_of is not None:
        rows = _at(cut, question.every_row_of)
        if rows is _GONE or len(rows) != len(_at(whole, question.every_row_of)):
            return True
    for cells in question.cells:
        before, after = _at(whole, cells.at), _at(cut, cells.at)
        if any(_at(before, (row, *cells.field)) != _at(after, (row, *cells.field)) for row in cells.rows):
            return True
    return False


def _at(value: Any, path: Path) -> Any:
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return _GONE
    return value


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value.casefold()
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)
